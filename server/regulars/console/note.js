// One note: in a list, and in a drawer with its source lines and history.

import { get, path, send } from "./api.js";
import { closeDialogs, confirm, openDialog } from "./dialogs.js";
import { fill, h, keepingFocus } from "./dom.js";
import { DAY_S, capital, count, day, moment } from "./format.js";
import { countedField, field, select } from "./forms.js";
import { updateAll } from "./live.js";
import { distinctName } from "./namesakes.js";
import { findPlayers } from "./people.js";
import { lineRoute } from "./route.js";
import { badge, button, drawerSection, named, privateBadge, sourceLine, stateBadge, toast, when } from "./widgets.js";

export const LONGEST_NOTE = 2000;
const MOST_RECEIVERS = 200;
export const KINDS = {
  participant: "Fact",
  quest: "Quest",
  item: "Item",
  ability: "Ability",
  relationship: "Relationship",
  deed: "Deed",
  milestone: "Milestone",
  scene: "Scene",
  summary: "Summary",
  self: "Self",
  place: "Place",
  lore: "Lore",
};
const QUEST_STATES = ["open", "done", "failed"].map((state) => [state, capital(state)]);

export const kindBadge = ({ kind, is_promise }) => badge(is_promise ? "Promise" : (KINDS[kind] ?? kind), kind);

/** With `open`, which is called with the chosen note's id, the list is inside a drawer and has no buttons. */
export function noteList(npc, notes, open = null) {
  const row = (note) =>
    h(
      note.ended ? "button.note.ended" : "button.note",
      { type: "button", "data-key": `note ${note.id}`, onclick: () => (open ? open(note.id) : openNote(npc, note.id)) },
      kindBadge(note),
      h("div.marks", statement(note), marks(note)),
      when(note.edited ?? note.at),
    );
  return h(
    "ul.notes",
    { "data-arrows": true },
    notes.map((note) => h("li", row(note), !open && nextStep(npc, note, updateAll))),
  );
}

export async function openNote(npc, id) {
  const body = h("div.stack.roomy");
  const show = async (id) => {
    const story = await get(path`admin/npcs/${npc.id}/notes/${id}`);
    keepingFocus(() => fill(body, drawStory(npc, story, show, changed)));
    if (body.isConnected && !body.closest("dialog").contains(document.activeElement)) body.querySelector("h3").focus();
  };
  let stale = false;
  const changed = (note) => {
    stale = true;
    return show(note.id);
  };
  try {
    await show(id);
  } catch (error) {
    return toast(error.message, "bad");
  }
  closeDialogs();
  openDialog("drawer", "Note", body).addEventListener("close", () => stale && updateAll());
}

const statement = (note) => h("p.said", note.about && [named(note.about), ": "], note.wording);

const isOpen = (note) => note.state === "open" && !note.ended;

/** `due` is the end of the last day. */
const dueBadge = (due) => (due * 1000 < Date.now() ? badge("Overdue", "bad") : badge(`Due ${day(due - DAY_S / 2)}`));

/** The button that a note most often needs, if any. */
function nextStep(npc, note, changed) {
  if (note.ended) return null;
  const route = path`admin/npcs/${npc.id}/notes/${note.id}`;
  const step = (label, work) => button(label, work, { "data-key": `step ${note.id}` });
  const setState = (state) => async () => changed(await send("PATCH", route, { body: { state } }));
  if (note.state) return isOpen(note) ? step("Mark done", setState("done")) : step("Reopen", setState("open"));
  if (note.kind !== "self" || note.canon || note.told_by) return null;
  return step("Approve as canon", async () => {
    const text = h("textarea", { name: "text", rows: 3, required: true }, note.text);
    const hint = `${note.private ? "This was said in private. " : ""}${npc.name} will hold to it with every player.`;
    let isWarned = note.private;
    // The service tells everyone what was meant for a few only if it is given the text.
    const work = () =>
      send("POST", `${route}/approve`, {
        body: { text: text.value === note.text && !isWarned ? null : text.value },
      }).catch((error) => {
        if (error.code !== "private_note") throw error;
        isWarned = true;
        throw new Error("Not every player may hear this yet: it may rest on earned lore. To tell all, approve again.");
      });
    const approved = await confirm({
      title: "Make this canon?",
      content: field("Text", text, hint),
      action: "Approve",
      work,
    });
    if (approved) await changed(approved);
  });
}

function marks(note) {
  return [
    note.ended && badge(capital(note.ended)),
    note.canon && badge("Canon", "good", "check"),
    note.pinned && !note.canon && badge("Pinned", "accent", "pin"),
    note.private && privateBadge(),
    note.state && stateBadge(note.state),
    isOpen(note) && note.due && dueBadge(note.due),
    note.receiver && badge(`To ${distinctName(note.receiver)}`),
    note.told_by && badge(`Hearsay from ${distinctName(note.told_by)}`),
    note.run === null && badge(note.inherits.length ? "Corrected" : "By an admin"),
  ];
}

function origin({ id, at, edited, ended, run, sources }) {
  const edit = edited && `${ended === "retired" ? "retired" : "corrected"} ${moment(edited)}`;
  const parts = [`Note ${id}`, `${sources.length ? "said" : "written"} ${moment(at)}`, run && `run ${run}`, edit];
  return parts.filter(Boolean).join(" · ");
}

function drawStory(npc, { note, lines, history, originals }, show, changed) {
  const open = (id) => show(id).catch((error) => toast(error.message, "bad"));
  const others = originals.filter(({ id }) => !history.some((each) => each.id === id));
  const source = ({ who, text, at, server_id, turn }) =>
    sourceLine({ who, text, at }, lineRoute(npc.id, server_id, turn), { title: "Show in the timeline" });
  const pruned = note.sources.length - lines.length;
  return [
    h(
      "section.stack.statement",
      h("div.marks", kindBadge(note), marks(note)),
      statement(note),
      h("small", origin(note)),
      !note.ended && h("div.marks", actions(npc, note, changed)),
    ),
    drawerSection("Source lines", [
      lines.length > 0 && h("ul.sources", { "data-arrows": true }, lines.map(source)),
      pruned > 0 && h("p.muted", `${count(pruned, "line")} no longer kept.`),
      !note.sources.length && h("p.muted", "It cites no lines."),
    ]),
    drawerSection(
      "History",
      history.length ? noteList(npc, history, open) : h("p.muted", "No other note is on this matter."),
    ),
    others.length > 0 && drawerSection("Made from", noteList(npc, others, open)),
  ];
}

const arrow = ({ source, target }) =>
  `On the arrow from ${source.name} to ${target.name}. If you leave it as it is, it follows the new wording.`;

/** When a promise is due, and to whom it was made. */
async function promiseFields(npc, note) {
  const lastDay = note.due ? new Date((note.due - DAY_S / 2) * 1000).toLocaleDateString("sv") : ""; // YYYY-MM-DD
  const due = h("input", { name: "due", type: "date", value: lastDay });
  const people = [
    note.receiver,
    { id: `npc:${npc.id}`, name: npc.name },
    ...(await findPlayers(npc, "", MOST_RECEIVERS)),
  ];
  const offered = new Map(people.map((who) => [who.id, distinctName(who)]));
  const receiver = select([...offered], note.receiver.id, { name: "receiver" });
  const endOfDay = () => due.value && new Date(`${due.value}T24:00`).getTime() / 1000;
  return {
    fields: [field("Due", due, "If you leave it as it is, it follows the new wording."), field("Made to", receiver)],
    changes: () => ({ due: due.value === lastDay ? null : endOfDay(), receiver: receiver.value }),
  };
}

function actions(npc, note, changed) {
  const route = path`admin/npcs/${npc.id}/notes/${note.id}`;
  const pin = async () => changed(await send("PATCH", route, { body: { pinned: !note.pinned } }));
  const asking = (question) => async () => {
    const outcome = await confirm(await question());
    if (outcome) await changed(outcome);
  };
  const correct = async () => {
    const text = h("textarea", { name: "text", rows: 4, required: true }, note.text);
    const state = note.state && select(QUEST_STATES, note.state);
    const ends = note.relationship;
    const relation = ends && h("input", { name: "relation", required: true, value: ends.relation });
    const promise = note.is_promise && (await promiseFields(npc, note));
    const body = () => ({
      ...(promise && promise.changes()),
      text: text.value,
      state: state?.value,
      relation: relation?.value === ends?.relation ? null : relation.value,
    });
    return {
      title: "Correct this note",
      content: [
        countedField("Text", text, "The old wording stays in the history.", LONGEST_NOTE),
        state && field("State", state),
        promise && promise.fields,
        ends && field("Label in the graph", relation, arrow(ends)),
      ],
      action: "Save",
      work: () => send("PATCH", route, { body: body() }),
    };
  };
  const retire = () => ({
    title: "Retire this note?",
    content: h("p", `${npc.name} will no longer be told it. It stays in the history, and its lines stay searchable.`),
    action: "Retire",
    kind: "danger",
    work: () => send("DELETE", route),
  });
  return [
    nextStep(npc, note, changed),
    button("Correct", asking(correct), { symbol: "edit" }),
    button(note.pinned ? "Unpin" : "Pin", pin, { symbol: "pin", "data-key": "pin" }),
    button("Retire", asking(retire), { symbol: "trash", kind: "risky" }),
  ];
}
