import { get, signOut } from "./api.js";
import { mayLeave } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { fold, nameOfNpc } from "./format.js";
import { noMatch } from "./forms.js";
import { icon } from "./icons.js";
import { showHelp } from "./keyboard.js";
import { OFTEN_MS, live, showOutage, updateNow } from "./live.js";
import { createNpc } from "./manage.js";
import { concernCount } from "./moderation.js";
import { currentRoute, href } from "./route.js";
import { switchTheme } from "./theme.js";
import { avatar, iconButton, link } from "./widgets.js";

const MOST_NPCS = 1000;

/** Without those that the game spawned, of which there may be thousands. They are listed under their template. */
export const listNpcs = () => get("admin/npcs", { limit: MOST_NPCS, spawned: false });

export async function sidebar(game) {
  const list = h("div.npcs", { "data-arrows": true });
  const label = "Find an NPC";
  const filter = h("input", { type: "search", placeholder: label, "aria-label": label });
  const none = h("div");
  const narrow = () => {
    const [wanted, items] = [filter.value.trim(), [...list.querySelectorAll("a")]];
    for (const item of items) item.hidden = !fold(item.title).includes(fold(wanted));
    fill(none, wanted && items.every((item) => item.hidden) ? noMatch("NPC", wanted) : null);
  };
  filter.addEventListener("input", narrow);
  filter.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && list.querySelector("a:not([hidden])")?.click(),
  );
  list.addEventListener("drawn", narrow);
  list.addEventListener("drawn", markCurrentNpc);
  await live(list, OFTEN_MS, listNpcs, ({ npcs, next }) => [
    npcLinks(npcs),
    none,
    next != null && h("small", `The first ${MOST_NPCS}. Open another as #npc=ID.`),
  ]);
  return h(
    "nav.sidebar",
    { "aria-label": "Game" },
    h("div.brand", h("img", { src: "console/mark.svg", alt: "" }), h("div", h("b", "Regulars"), h("small", game.id))),
    link("a.item", {}, { "aria-keyshortcuts": "0" }, icon("overview"), "Overview"),
    link("a.item", { view: "concerns" }, {}, icon("concerns"), "Concerns", await concernCount()),
    link("a.item", { view: "world" }, {}, icon("world"), "World"),
    h("div.row.npc-tools", filter, iconButton("New NPC", "plus", createNpc)),
    list,
    h(
      "footer",
      iconButton("Switch between light and dark", "theme", switchTheme),
      iconButton("Keyboard shortcuts", "keyboard", showHelp),
      iconButton("Sign out", "left", async () => (await mayLeave()) && signOut()),
    ),
  );
}

/** For a new page, which may follow a change to an NPC. */
export function updateSidebar() {
  markCurrentNpc();
  const list = document.querySelector(".npcs");
  if (list) updateNow(list).catch(showOutage);
}

function markCurrentNpc() {
  const { npc, view } = currentRoute();
  const here = href(npc ? { npc } : { view });
  for (const item of document.querySelectorAll(".sidebar a")) {
    item.ariaCurrent = item.getAttribute("href") === here ? "page" : null;
  }
}

function npcLinks(npcs) {
  const byName = Map.groupBy(npcs, nameOfNpc);
  return npcs.map((npc) => npcLink(npc, byName.get(nameOfNpc(npc)).length > 1));
}

function npcLink(npc, hasNamesake) {
  const [{ id, present }, name] = [npc, nameOfNpc(npc)];
  const nearby = present > 0 && h("span.present", present, h("span.unseen", " nearby"));
  const title = name === id ? id : `${name} (${id})`;
  const label = h("bdi", hasNamesake ? title : name);
  return link("a.item", { npc: id }, { title }, avatar(`npc:${id}`, name, "small"), label, nearby);
}
