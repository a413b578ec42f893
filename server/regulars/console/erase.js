// Erasing a player: a dry run, a typed confirmation, and the receipt.

import { path, send } from "./api.js";
import { confirm, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { count, listOf, number, words } from "./format.js";
import { field } from "./forms.js";
import { go } from "./route.js";
import { button, prose, stat } from "./widgets.js";

export async function erase({ id, name }, nextRoute) {
  const route = path`admin/players/${id}`;
  const plan = await send("DELETE", route, { query: { dry_run: true } });
  const typed = h("input", { required: true, autocomplete: "off" });
  const work = () => {
    if (typed.value.trim() !== id) throw new Error(`That is not their UserId, ${id}. Nothing was erased.`);
    return send("DELETE", route);
  };
  const scope = `Every NPC of this game forgets them: ${listOf(plan.npcs, 6)}. This cannot be undone.`;
  const receipt = await confirm({
    title: `Erase ${name}?`,
    content: [h("p", scope), removed(plan), field(`Type ${id} to confirm`, typed)],
    action: "Erase",
    kind: "danger",
    work,
  });
  if (receipt) showReceipt(receipt, nextRoute);
}

function removed(receipt) {
  const figures = Object.entries(receipt.removed).map(([what, many]) => stat(words(what), number(many)));
  return h("dl.stats.inset", figures);
}

function showReceipt(receipt, nextRoute) {
  const dialog = openDialog(
    "modal",
    "Erased",
    h("p", `Player ${receipt.player_id} is gone from the memory of ${count(receipt.npcs.length, "NPC")}.`),
    removed(receipt),
    h(
      "section",
      h("h3", "What remains"),
      h(
        "ul.bullets",
        receipt.remains.map((each) => h("li", prose(each))),
      ),
    ),
    stillNamed(receipt.still_named),
    h(
      "div.buttons",
      button("Save the receipt", () => save(receipt), { symbol: "download" }),
    ),
  );
  dialog.addEventListener("close", () => go(nextRoute));
}

function stillNamed(places) {
  const row = ({ npc_id, kind, id }) => h("li", `${npc_id || "Every NPC"}: ${words(kind)} ${id}`);
  return places.length > 0 && h("section", h("h3", "Where they are still named"), h("ul.bullets", places.map(row)));
}

function save(receipt) {
  const url = URL.createObjectURL(new Blob([JSON.stringify(receipt, null, 2)], { type: "application/json" }));
  h("a", { href: url, download: `erasure-${receipt.player_id}.json` }).click();
  URL.revokeObjectURL(url);
}
