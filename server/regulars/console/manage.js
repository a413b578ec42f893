// Creating, renaming, merging and deleting an NPC.

import { findSettings, path, send } from "./api.js";
import { confirm } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { number, plainId } from "./format.js";
import { checkbox, field, select, typedId } from "./forms.js";
import { go } from "./route.js";
import { listNpcs } from "./sidebar.js";
import { bullets, button, insetStats, prose, toast } from "./widgets.js";

const UPDATE_THE_GAME = "Change the id in your game too, or the old one comes back as a new NPC.";

export async function createNpc() {
  const id = h("input", { name: "npc_id", required: true, autocomplete: "off", placeholder: "brom" });
  const name = h("input", { name: "name", autocomplete: "off", placeholder: "Brom" });
  const persona = h("textarea", { name: "persona", rows: 3, placeholder: "A gruff smith who is kind to beginners." });
  const { npcs } = await listNpcs();
  const templates = npcs.filter((npc) => !npc.template).map((npc) => [npc.id, npc.id]);
  const template = select([["", "None"], ...templates], "", { name: "template" });
  const work = async () => {
    const wanted = id.value.trim();
    if (!wanted) throw new Error("npc_id should have more than spaces.");
    if (await findSettings(wanted)) throw new Error("npc_id belongs to an NPC already. Choose another.");
    const twin = npcs.find((npc) => plainId(npc.id) === plainId(wanted));
    if (twin) throw new Error(`npc_id is too like that of the NPC “${twin.id}”. Choose another.`);
    const body = Object.fromEntries([name, persona, template].map((each) => [each.name, each.value.trim() || null]));
    return send("PATCH", path`admin/npcs/${wanted}`, { body, creates: true });
  };
  const content = [
    field("Id", id, "What your game calls it: the attribute `NpcId` in Studio."),
    field("Name", name, "What players call it."),
    field("Persona", persona),
    templates.length > 0 && field("Template", template, "It follows that NPC's settings and lore."),
  ];
  const done = await confirm({ title: "A new NPC", content, action: "Create", work });
  if (done) arrive("The NPC is created.", { npc: id.value.trim(), view: "settings" });
}

export function manageCard(npc) {
  const action = (label, work, options) => button(label, () => work(npc.id), options);
  return h(
    "section.card.heading.manage",
    h("div", h("h2", "This NPC"), h("small", "Your game knows it as ", h("code", npc.id), ".")),
    h(
      "div.tools",
      action("Change its id", rename, { symbol: "edit" }),
      action("Merge into another", mergeIntoAny, { symbol: "relationships" }),
      action("Delete", remove, { symbol: "trash", kind: "risky" }),
    ),
  );
}

/** For ids that differ only by case or spaces, which is nearly always a typo in the game. */
export function typoWarning(ids, npcs) {
  const linesOf = (id) => npcs.find((npc) => npc.id === id)?.turns ?? 0;
  const [main, ...typos] = ids.toSorted((a, b) => linesOf(b) - linesOf(a));
  return h(
    "div.card.heading.warning",
    h("p.said", ids.map((id) => `“${id}”`).join(" and "), " differ only by case or spaces, but are separate NPCs."),
    h(
      "div.tools",
      typos.map((id) => button(`Merge “${id}” into “${main}”`, () => merge(id, [main]))),
    ),
  );
}

async function rename(id) {
  const to = h("input", { name: "to", required: true, value: id });
  const done = await confirm({
    title: `Change the id “${id}”`,
    content: field("New id", to, `It keeps all that it remembers. ${UPDATE_THE_GAME}`),
    action: "Change",
    work: () => send("POST", path`admin/npcs/${id}/rename`, { body: { to: to.value.trim() } }),
  });
  if (done) arrive("The id is changed.", { npc: to.value.trim(), view: "settings" });
}

async function mergeIntoAny(id) {
  const others = (await listNpcs()).npcs.map((npc) => npc.id).filter((other) => other !== id);
  if (!others.length) throw new Error("This game has no other NPC.");
  await merge(id, others);
}

async function merge(id, others) {
  const choices = [["", "Choose an NPC"], ...others.map((other) => [other, other])];
  const into = select(choices, "", { required: true, onchange: () => showConflicts() });
  const overwrite = h("input", { type: "checkbox", required: true });
  const conflicts = h("div.stack.conflicts", { role: "status" });
  const typed = typedId(id, "That is not its id. Nothing was merged.");
  const request = (more) => send("POST", path`admin/npcs/${id}/merge`, { body: { into: into.value, ...more } });
  const showConflicts = async () => {
    const target = into.value;
    fill(conflicts);
    overwrite.checked = false;
    const draw = (plan) =>
      plan.conflicts.length > 0 && [
        h("b", "Their records differ"),
        bullets(plan.conflicts.map(prose)),
        checkbox("Keep the newest value of each", overwrite),
      ];
    const found = target && (await request({ dry_run: true }).then(draw, (error) => h("p.bad", prose(error.message))));
    if (into.value === target) fill(conflicts, found || null);
  };
  const done = await confirm({
    title: `Merge “${id}”?`,
    content: [
      h("p", "All this moves to the other NPC, which keeps its own settings. It cannot be undone."),
      await holdings(id),
      field("Into", into, UPDATE_THE_GAME),
      conflicts,
      typed.field,
    ],
    action: "Merge",
    kind: "danger",
    work: () => typed.check() && request({ overwrite: overwrite.checked }),
  });
  if (done) arrive("They are one NPC now.", { npc: into.value });
}

async function remove(id) {
  const typed = typedId(id, "That is not its id. Nothing was deleted.");
  const work = () => typed.check() && send("DELETE", path`admin/npcs/${id}`);
  const done = await confirm({
    title: `Delete “${id}”?`,
    content: [
      h("p", "All this goes, and cannot be brought back. If your game sends this id again, the NPC starts afresh."),
      await holdings(id),
      typed.field,
    ],
    action: "Delete",
    kind: "danger",
    work,
  });
  if (done) arrive("The NPC is deleted.", {});
}

async function holdings(id) {
  const { entries, notes, people, records } = await send("DELETE", path`admin/npcs/${id}`, {
    query: { dry_run: true },
  });
  return insetStats({
    "Journal entries": number(entries),
    Notes: number(notes),
    "People met": number(people),
    Records: number(records),
  });
}

function arrive(message, route) {
  toast(message);
  go(route);
}
