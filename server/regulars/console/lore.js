// Lore that is not one NPC's notes: the game's, a circle's, a template's, and what a player must earn.

import { get, path, send } from "./api.js";
import { askToRemove, edit } from "./dialogs.js";
import { h } from "./dom.js";
import { conditionInWords, editEarned } from "./earned.js";
import { count } from "./format.js";
import { field, select } from "./forms.js";
import { SELDOM_MS, live } from "./live.js";
import { badge, button, link, prose, section, toast } from "./widgets.js";

const CAST_TITLE = "(cast file)";

export async function knownLore(npc) {
  const load = () => get(path`admin/npcs/${npc.id}/lore`);
  const isOwn = (item) => item.npc_id === npc.id;
  const fold = (items) => {
    const [{ npc_id, title }] = items;
    if (!isOwn(items[0])) return loreTitle(items, npc_id ? `From the template ${npc_id}` : sharedBy(items[0]));
    const change = button("Change", () => editEarned(npc, items), { symbol: "edit", "data-key": `change ${title}` });
    return loreTitle(items, `Only ${npc.name}`, [change, removal(items, path`admin/npcs/${npc.id}/lore/${title}`)]);
  };
  const draw = ({ lore }) => {
    const titles = Map.groupBy(lore, (item) => JSON.stringify([item.title, item.npc_id, item.circle]));
    const none =
      "None. Earned lore waits for a player's standing, a quest or a value. Other NPCs know shared lore too.";
    return titles.size ? [...titles.values()].map(fold) : h("small", none);
  };
  const add = async () => {
    const taken = (await load()).lore.filter(isOwn).map((item) => item.title);
    await editEarned(npc, [], taken);
  };
  const tools = [
    button("Add earned lore", add, { symbol: "plus" }),
    link("a.button", { view: "world" }, {}, "Change shared lore"),
  ];
  return section("Earned and shared lore", tools, await live(h("div.card.stack.lore"), SELDOM_MS, load, draw));
}

export async function sharedLore() {
  const load = async () => {
    const [{ lore }, { circles }] = await Promise.all([get("admin/lore"), get("admin/circles")]);
    const everyones = lore
      .filter(({ circle }) => !circle)
      .map(({ title, passages }) => passages.map((text) => ({ title, text })));
    return [...everyones, ...circles.flatMap(({ lore }) => [...Map.groupBy(lore, (item) => item.title).values()])];
  };
  const fold = (items) => loreTitle(items, sharedBy(items[0]), removal(items, path`admin/lore/${items[0].title}`));
  const draw = (titles) => (titles.length ? titles.map(fold) : h("small", "None. Any NPC that knows it may tell it."));
  const tools = button("Add lore", addLore, { symbol: "plus" });
  return section("Shared lore", tools, await live(h("div.card.stack.lore"), SELDOM_MS, load, draw));
}

const sharedBy = ({ circle }) => (circle ? `Circle ${circle}` : "Every NPC");

function removal(items, route) {
  const { title, circle } = items[0];
  const effect = h("p", `${count(items.length, "passage")} will be deleted for good.`);
  const remove = () => askToRemove(`Remove “${title}”?`, effect, () => send("DELETE", route, { query: { circle } }));
  return button("Remove this lore", remove, { symbol: "trash", kind: "risky", "data-key": `lore ${circle} ${title}` });
}

function loreTitle(items, source, tools) {
  const row = ({ text, when, always, keywords }) =>
    h(
      "li",
      h("span.said", text),
      when && badge(`When ${conditionInWords(when)}`, "secret", "lock"),
      always && badge("Always told", "accent", "pin"),
      keywords?.length > 0 && badge(`Keywords: ${keywords.join(", ")}`),
    );
  // The next `regulars apply` would undo a change to the file's lore.
  const isFromFile = items[0].title === CAST_TITLE;
  const title = isFromFile ? "From the cast file" : items[0].title || "Untitled";
  return h(
    "details",
    { "data-fold": `${source} ${title}` },
    h("summary", h("bdi", title), " ", badge(source), " ", h("small", count(items.length, "passage"))),
    h("ul.rows", items.map(row)),
    isFromFile ? h("small", prose("To change it, edit the file and run `regulars apply`.")) : h("div.marks", tools),
  );
}

async function addLore() {
  const { circles } = await get("admin/circles");
  const title = h("input", { name: "title", required: true, placeholder: "The harbour" });
  const text = h("textarea", { name: "text", rows: 6, required: true, placeholder: "The old mill burned down." });
  const circle = select([["", "Every NPC"], ...circles.map(({ name }) => [name, `The circle ${name}`])]);
  const body = () => ({ title: title.value.trim(), text: text.value, circle: circle.value || null });
  const taught = await edit({
    title: "Add lore",
    content: [
      field("Title", title),
      field("Text", text, "Each paragraph is a passage."),
      field("Who knows it", circle),
    ],
    action: "Add",
    work: () => send("POST", "admin/teach", { body: body() }),
  });
  if (taught) toast(`Added ${count(taught.added, "passage")}.${taught.known ? ` ${taught.known} were known.` : ""}`);
}
