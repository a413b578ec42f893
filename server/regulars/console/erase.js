// Erasing a player: a dry run, a typed confirmation, and the receipt.

import { get, orNull, path, send } from "./api.js";
import { confirm, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { count, listOf, number, words } from "./format.js";
import { typedId } from "./forms.js";
import { entryRoute, go, playerRoute } from "./route.js";
import { bullets, button, link, prose, stat } from "./widgets.js";

export async function erase({ id, name }, nextRoute) {
  const route = path`admin/players/${id}`;
  const plan = await send("DELETE", route, { query: { dry_run: true } });
  const typed = typedId(id, `That is not their UserId, ${id}. Nothing was erased.`);
  const scope = `Every NPC of this game forgets them: ${listOf(plan.npcs, 6)}. This cannot be undone.`;
  const pets = plan.npcs_deleted.length > 0 && `The NPCs that they own are deleted: ${listOf(plan.npcs_deleted, 6)}.`;
  const receipt = await confirm({
    title: `Erase ${name}?`,
    content: [h("p", scope), pets && h("p", pets), removed(plan), typed.field],
    action: "Erase",
    kind: "danger",
    work: () => typed.check() && send("DELETE", route),
  });
  if (receipt) showReceipt(receipt, nextRoute);
}

function removed(receipt) {
  const figures = Object.entries(receipt.removed).map(([what, many]) => stat(words(what), number(many)));
  return h("dl.stats.inset", figures);
}

function showReceipt(receipt, nextRoute) {
  // `stillNamed` takes the place of the remark about that field.
  const remains = receipt.remains.filter((each) => !each.includes("`still_named`"));
  const dialog = openDialog(
    "modal",
    "Erased",
    h("p", `Player ${receipt.player_id} is gone from the memory of ${count(receipt.npcs.length, "NPC")}.`),
    removed(receipt),
    h("section", h("h3", "What remains"), bullets(remains.map(prose))),
    stillNamed(receipt.still_named),
    h(
      "div.buttons",
      button("Save the receipt", () => save(receipt), { symbol: "download" }),
    ),
  );
  dialog.addEventListener("close", () => go(nextRoute));
}

function stillNamed(places) {
  const row = (place) => {
    const [what, route, readText] = describe(place);
    const text = h("p.said");
    readText?.().then(
      (found) => (text.textContent = found ?? ""),
      (error) => (text.textContent = error.message),
    );
    // In a new tab, which `opener` lets have the key, so that the receipt stays open.
    const attributes = { target: "_blank", rel: "opener" };
    return [link("a.link", route, attributes, `${place.npc_id || "Shared"}: ${what}`), text];
  };
  const advice = h("p.muted", "Change those that mean this player.");
  return places.length > 0 && h("section", h("h3", "Where they are still named"), advice, bullets(places.map(row)));
}

/** What to call a place, where it is in the console, and how to read its text. */
function describe({ npc_id: npc, kind, id }) {
  const read = (route, query) => orNull(get(path`admin/npcs/${npc}` + route, query));
  if (kind === "entry") {
    const readLine = async () => (await read("/journal", { after: id - 1, limit: 1 }))?.entries[0]?.text;
    return ["a journal entry", entryRoute(npc, id), readLine];
  }
  if (kind === "record") return [`the records of ${id}`, playerRoute(npc, id)];
  if (kind === "npc") return ["its name or id", { npc, view: "settings" }];
  if (kind === "persona") return ["its persona", { npc, view: "settings" }, async () => (await read(""))?.persona];
  if (npc && /^\d+$/.test(id)) {
    const readNote = async () => (await read(`/notes/${id}`))?.note.text;
    return [kind === "lore" ? "lore" : "a note", { npc, view: "notes", note: id }, readNote];
  }
  return [`the lore “${id}”`, npc ? { npc, view: "notes" } : { view: "world" }];
}

function save(receipt) {
  const url = URL.createObjectURL(new Blob([JSON.stringify(receipt, null, 2)], { type: "application/json" }));
  h("a", { href: url, download: `erasure-${receipt.player_id}.json` }).click();
  URL.revokeObjectURL(url);
}
