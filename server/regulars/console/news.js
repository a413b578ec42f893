// News: what one NPC, or every NPC, may tell anyone for a while.

import { get, path, send } from "./api.js";
import { askToRemove, edit } from "./dialogs.js";
import { h } from "./dom.js";
import { DAY_S, moment } from "./format.js";
import { countedField, field, select } from "./forms.js";
import { OFTEN_MS, live } from "./live.js";
import { badge, button, iconButton, section } from "./widgets.js";

const LONGEST_TOLD = 400; // A context of the usual size shortens longer news.
const LENGTHS = [
  [3600, "An hour"],
  [DAY_S, "A day"],
  [7 * DAY_S, "A week"],
  [30 * DAY_S, "30 days"],
];

/** What this NPC knows, or with no NPC all the game's news. */
export async function newsSection(npc) {
  const card = h("div.card.news");
  const row = (item) =>
    h(
      "li",
      h("span.said", item.text),
      badge(item.npc_id ? `Only ${npc?.name ?? item.npc_id}` : item.circle ? `Circle ${item.circle}` : "Every NPC"),
      isTooLong(item.text) && badge("Too long to be told whole", "accent"),
      h("small", `until ${moment(item.until)}`),
      iconButton("Remove this news", "trash", () => remove(item)),
    );
  const none = h(
    "small",
    "None just now. News is something that an NPC may tell anyone, on every server, until it ends.",
  );
  const load = () => get("admin/news", { npc_id: npc?.id });
  const tools = button("Add news", async () => edit(addition(npc, await get("admin/circles"))), { symbol: "plus" });
  return section(
    "News",
    tools,
    await live(card, OFTEN_MS, load, ({ news }) => (news.length ? h("ul.rows", news.map(row)) : none)),
  );
}

const isTooLong = (text) => [...text.trim()].length > LONGEST_TOLD;

function addition(npc, { circles }) {
  const text = h("textarea", {
    name: "text",
    rows: 3,
    required: true,
    placeholder: "The bridge is closed for repairs.",
  });
  const audiences = [
    ...(npc ? [[{ npc_id: npc.id }, `Only ${npc.name}`]] : []),
    [{}, "Every NPC"],
    ...circles.map(({ name }) => [{ circle: name }, `The circle ${name}`]),
  ];
  const audience = select(audiences.map(([, label], index) => [index, label]));
  const length = select(LENGTHS, 7 * DAY_S);
  const work = () => {
    if (isTooLong(text.value)) throw new Error("text is too long to be told whole. Shorten it, or add it as lore.");
    const body = { text: text.value, for_s: Number(length.value), ...audiences[audience.value][0] };
    return send("POST", "admin/news", { body });
  };
  const content = [
    countedField("Text", text, null, LONGEST_TOLD),
    field("Who knows it", audience),
    field("For how long", length),
  ];
  return { title: "Add news", content, action: "Add", work };
}

function remove({ id, text, npc_id, circle }) {
  const title = !npc_id && !circle ? "Remove this news from every NPC?" : "Remove this news?";
  return askToRemove(title, h("p.said", text), () => send("DELETE", path`admin/news/${id}`));
}
