import { get, signOut } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { showHelp } from "./keyboard.js";
import { SELDOM_MS, live } from "./live.js";
import { currentRoute, href } from "./route.js";
import { switchTheme } from "./theme.js";
import { avatar, iconButton, link } from "./widgets.js";

const MOST_NPCS = 1000;

export const listNpcs = () => get("admin/npcs", { limit: MOST_NPCS });

export async function sidebar(game) {
  const list = h("div.npcs", { "data-arrows": true });
  const label = "Find an NPC";
  const filter = h("input", { type: "search", placeholder: label, "aria-label": label });
  const narrow = () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const item of list.querySelectorAll("a")) item.hidden = !item.title.toLowerCase().includes(wanted);
  };
  filter.addEventListener("input", narrow);
  filter.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && list.querySelector("a:not([hidden])")?.click(),
  );
  list.addEventListener("drawn", narrow);
  list.addEventListener("drawn", markCurrentNpc);
  await live(list, SELDOM_MS, listNpcs, ({ npcs, next }) => [
    npcs.map(npcLink),
    next != null && h("small", `The first ${MOST_NPCS}. Open another as #npc=ID.`),
  ]);
  return h(
    "nav.sidebar",
    { "aria-label": "Game" },
    h("div.brand", h("img", { src: "console/mark.svg", alt: "" }), h("div", h("b", "Regulars"), h("small", game.id))),
    link("a.item", {}, { "aria-keyshortcuts": "0" }, icon("overview"), "Overview"),
    filter,
    list,
    h(
      "footer",
      iconButton("Switch between light and dark", "theme", switchTheme),
      iconButton("Keyboard shortcuts", "keyboard", showHelp),
      iconButton("Sign out", "left", () => signOut()),
    ),
  );
}

export function markCurrentNpc() {
  const here = href({ npc: currentRoute().npc });
  for (const item of document.querySelectorAll(".sidebar a")) {
    item.ariaCurrent = item.getAttribute("href") === here ? "page" : null;
  }
}

function npcLink({ id, name, present }) {
  const nearby = present > 0 && h("span.present", present, h("span.unseen", " nearby"));
  const title = name ? `${name} (${id})` : id;
  return link("a.item", { npc: id }, { title }, avatar(`npc:${id}`, name || id, "small"), h("bdi", name || id), nearby);
}
