// Lists of notes, and writing a new one.

import { get, path, send } from "./api.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { checkbox, countedField, field, select } from "./forms.js";
import { livePages } from "./live.js";
import { newsSection } from "./news.js";
import { KINDS, LONGEST_NOTE, noteList } from "./note.js";
import { refresh, remember } from "./route.js";
import { button, choices, empty, heading, toast } from "./widgets.js";

const AGES = [
  ["", "Current"],
  ["1", "With history"],
];

export async function notesView(route, npc) {
  return h("div.stack.roomy", await Promise.all([newsSection(npc), notesSection(route, npc, null), gameLore()]));
}

async function gameLore() {
  const { lore } = await get("admin/lore");
  const title = ({ title, passages }) =>
    h(
      "details",
      h("summary", h("bdi", title), " ", h("small", count(passages.length, "passage"))),
      h(
        "ul.rows",
        passages.map((passage) => h("li", h("span.said", passage))),
      ),
    );
  return (
    lore.length > 0 && h("section.stack", heading("Lore that every NPC knows"), h("div.card.stack", lore.map(title)))
  );
}

/** All of an NPC's notes, or those about `person`. */
export async function notesSection(route, npc, person) {
  const query = { participant: person?.id, kind: route.kind, history: Boolean(route.history) };
  const load = async (before) => {
    const { notes, next } = await get(path`admin/npcs/${npc.id}/notes`, { ...query, before });
    return { items: notes, next };
  };
  const none = empty("No notes here", "Notes are made when lines are compacted. You can also write one.");
  const onchange = (event) => {
    remember({ ...route, kind: event.target.value });
    refresh();
  };
  const kinds = [["", "All kinds"], ...Object.entries(KINDS)];
  return h(
    "section.stack",
    heading(
      "Notes",
      select(kinds, route.kind, { "aria-label": "Kind", "data-key": "kind", onchange }),
      choices("Which notes", AGES, route.history ?? "", (history) => ({ ...route, history })),
      button("Add a note", () => addNote(npc, person), { symbol: "plus" }),
    ),
    h("div.card.flush", await livePages(load, (notes) => (notes.length ? noteList(npc, notes) : none))),
  );
}

async function addNote(npc, person) {
  const kinds = person ? ["participant", "quest", "item", "ability"] : ["lore", "self", "place"];
  const kind = select(kinds.map((each) => [each, KINDS[each]]));
  const placeholder = person ? "is afraid of the dark" : "The old mill burned down last winter.";
  const text = h("textarea", { name: "text", rows: 4, required: true, placeholder });
  const pinned = h("input", { type: "checkbox" });
  const hint = person
    ? "Leave out their name. It is used while they are present."
    : `It may be told to anyone. Lore of over ${count(LONGEST_NOTE, "character")} is kept whole, as several notes.`;
  const work = async () => {
    if (kind.value === "lore" && [...text.value].length > LONGEST_NOTE) {
      const { added, known } = await send("POST", path`admin/npcs/${npc.id}/teach`, { body: { text: text.value } });
      return `Added as ${count(added, "note")}.${known ? ` ${npc.name} knew ${known} more already.` : ""}`;
    }
    const body = { kind: kind.value, text: text.value, participant: person?.id, pinned: pinned.checked };
    await send("POST", path`admin/npcs/${npc.id}/notes`, { body });
    return "Note added.";
  };
  const outcome = await confirm({
    title: person ? `A note about ${person.name}` : `A note for ${npc.name}`,
    content: [
      person ? countedField("Text", text, hint, LONGEST_NOTE) : field("Text", text, hint),
      field("Kind", kind),
      checkbox("Pin it, so that only an admin can supersede it", pinned),
    ],
    action: "Add",
    work,
  });
  if (!outcome) return;
  toast(outcome);
  refresh();
}
