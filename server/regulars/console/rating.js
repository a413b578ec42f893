// Talk and Ask show what an NPC is told, which depends on the game's age rating. Only the game's script knows that.

import { field, select } from "./forms.js";

const STORED_TALK = "regulars.talk";
const RATINGS = [
  ["session", "All ages: this session's talk"],
  ["lasting", "Restricted (18+): all talk"],
];

/** The `talk` of a request. It starts as in the bridge, and this browser keeps the reader's choice. */
export const chosenTalk = () => localStorage.getItem(STORED_TALK) ?? "session";

export function ratingField(changed) {
  const onchange = ({ target }) => {
    localStorage.setItem(STORED_TALK, target.value);
    changed();
  };
  return field("Your game's rating", select(RATINGS, chosenTalk(), { onchange }));
}
