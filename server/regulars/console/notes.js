// Lists of notes, and writing a new one.

import { get, path, send } from "./api.js";
import { confirm } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { count } from "./format.js";
import { checkbox, countedField, field, searchBox, select } from "./forms.js";
import { livePages, showOutage, updateAll } from "./live.js";
import { knownLore } from "./lore.js";
import { newsSection } from "./news.js";
import { KINDS, LONGEST_NOTE, noteList } from "./note.js";
import { href, remember } from "./route.js";
import { button, choices, empty, section, toast } from "./widgets.js";

const AGES = [
  ["", "Current"],
  ["1", "With history"],
];

export async function notesView(route, npc) {
  return h("div.stack.roomy", await Promise.all([newsSection(npc), notesSection(route, npc, null), knownLore(npc)]));
}

/** All of an NPC's notes, or those about `person`. */
export async function notesSection(route, npc, person) {
  const inOrder = steadyOrder();
  const find = (text) => {
    route.text = text;
    if (results.isConnected) remember(route);
    const query = { participant: person?.id, kind: route.kind, history: Boolean(route.history), text };
    const load = (before) => get(path`admin/npcs/${npc.id}/notes`, { ...query, before });
    const none =
      text || route.kind
        ? empty("No note matches", "Try fewer words, or all kinds.")
        : empty("No notes here", "Notes are made when lines are compacted. You can also write one.");
    return livePages("notes", load, (notes) =>
      notes.length ? noteList(npc, route.history ? notes : inOrder(notes)) : none,
    );
  };
  const results = h("div.card.flush");
  const search = searchBox("Search notes", route.text, results, find);
  const showKind = async () => {
    route.kind = kind.value;
    fill(results, await find(search.value.trim()));
  };
  const kinds = [["", "All kinds"], ...Object.entries(KINDS)];
  const kind = select(kinds, route.kind, { "aria-label": "Kind", onchange: () => showKind().catch(showOutage) });
  const add = async () => {
    const added = await addNote(npc, person);
    if (!added) return;
    toast(added.message);
    if (!search.value && ["", added.kind].includes(kind.value)) return updateAll();
    [search.value, kind.value] = ["", ""]; // Or the filter would hide the new note.
    await showKind();
  };
  const ages = choices("Which notes", AGES, route.history ?? "", (history) => ({ ...route, history }));
  // The filters change without a new page, so these links take them as they are at the click.
  ages.addEventListener("click", ({ target }) => {
    if (target.hash) target.hash = href({ ...route, history: new URLSearchParams(target.hash).get("history") });
  });
  fill(results, await find(route.text ?? ""));
  return section("Notes", [search, kind, ages, button("Add a note", add, { symbol: "plus" })], results);
}

/** Gives a function that sorts notes newest first, but leaves a corrected note where its old wording was shown. */
function steadyOrder() {
  const ranks = new Map();
  return (notes) => {
    for (const { id, run, inherits } of notes) {
      if (!ranks.has(id)) ranks.set(id, (run === null && ranks.get(inherits[0])) || id);
    }
    return notes.toSorted((a, b) => ranks.get(b.id) - ranks.get(a.id));
  };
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
      const body = { text: text.value, pinned: pinned.checked };
      const { added, known } = await send("POST", path`admin/npcs/${npc.id}/teach`, { body });
      return `Added as ${count(added, "note")}.${known ? ` ${npc.name} knew ${known} more already.` : ""}`;
    }
    const body = { kind: kind.value, text: text.value, participant: person?.id, pinned: pinned.checked };
    await send("POST", path`admin/npcs/${npc.id}/notes`, { body });
    return "Note added.";
  };
  const message = await confirm({
    title: person ? `A note about ${person.name}` : `A note for ${npc.name}`,
    content: [
      person ? countedField("Text", text, hint, LONGEST_NOTE) : field("Text", text, hint),
      field("Kind", kind),
      checkbox("Pin it, so that only an admin can supersede it", pinned),
    ],
    action: "Add",
    work,
  });
  return message && { message, kind: kind.value };
}
