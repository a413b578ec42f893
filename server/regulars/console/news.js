// News: what one NPC, or every NPC, may tell anyone for a while.

import { get, path, send } from "./api.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { moment } from "./format.js";
import { field, select } from "./forms.js";
import { OFTEN_MS, live, updateNow } from "./live.js";
import { badge, button, heading, iconButton } from "./widgets.js";

const DAY_S = 86_400;
const LENGTHS = [
  [3600, "An hour"],
  [DAY_S, "A day"],
  [7 * DAY_S, "A week"],
  [30 * DAY_S, "30 days"],
];

/** What this NPC knows, or with no NPC all the game's news. */
export async function newsSection(npc) {
  const card = h("div.card.news");
  const ask = async (question) => (await confirm(question)) && updateNow(card);
  const row = (item) =>
    h(
      "li",
      h("span.said", item.text),
      badge(item.npc_id === null ? "Every NPC" : `Only ${npc?.name ?? item.npc_id}`),
      h("small", `until ${moment(item.until)}`),
      iconButton("Remove this news", "trash", () => ask(removal(item))),
    );
  const none = h(
    "small",
    "None just now. News is something that an NPC may tell anyone, on every server, until it ends.",
  );
  const load = () => get("admin/news", { npc_id: npc?.id });
  return h(
    "section.stack",
    heading(
      "News",
      button("Add news", () => ask(addition(npc)), { symbol: "plus" }),
    ),
    await live(card, OFTEN_MS, load, ({ news }) => (news.length ? h("ul.rows", news.map(row)) : none)),
  );
}

function addition(npc) {
  const text = h("textarea", {
    name: "text",
    rows: 3,
    required: true,
    placeholder: "The bridge is closed for repairs.",
  });
  const audience =
    npc &&
    select([
      [npc.id, `Only ${npc.name}`],
      ["", "Every NPC"],
    ]);
  const length = select(LENGTHS, 7 * DAY_S);
  const body = () => ({ text: text.value, npc_id: audience?.value, for_s: Number(length.value) });
  return {
    title: npc ? "Add news" : "News for every NPC",
    content: [field("Text", text), audience && field("Who knows it", audience), field("For how long", length)],
    action: "Add",
    work: () => send("POST", "admin/news", { body: body() }),
  };
}

function removal({ id, text, npc_id }) {
  return {
    title: npc_id === null ? "Remove this news from every NPC?" : "Remove this news?",
    content: h("p.said", text),
    action: "Remove",
    kind: "danger",
    work: () => send("DELETE", path`admin/news/${id}`),
  };
}
