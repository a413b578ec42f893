// One NPC's heading and tabs.

import { get, path } from "./api.js";
import { askView } from "./ask.js";
import { chartsView } from "./charts.js";
import { h } from "./dom.js";
import { graphView } from "./graph.js";
import { icon } from "./icons.js";
import { notesView } from "./notes.js";
import { playersView } from "./players.js";
import { runsView } from "./runs.js";
import { settingsView } from "./settings.js";
import { timelineView } from "./timeline.js";
import { avatar, badge, link } from "./widgets.js";

const TABS = [
  ["timeline", "Timeline", timelineView],
  ["players", "Players", playersView],
  ["notes", "Notes", notesView],
  ["relationships", "Relationships", graphView],
  ["ask", "Ask", askView],
  ["runs", "Runs", runsView],
  ["activity", "Activity", chartsView],
  ["settings", "Settings", settingsView],
];

export async function npcPage(route) {
  const [chosen, , view] = TABS.find(([id]) => id === route.view) ?? TABS[0];
  const settings = await get(path`admin/npcs/${route.npc}`);
  const npc = { id: route.npc, name: settings.name || route.npc, settings };
  const tab = ([id, label], index) => {
    const attributes = { "aria-current": id === chosen && "page", "aria-keyshortcuts": index + 1 };
    return link("a", { npc: npc.id, view: id }, attributes, icon(id), label);
  };
  return h(
    "div.page",
    h(
      "header.masthead",
      avatar(`npc:${npc.id}`, npc.name, "large"),
      h("div", h("h1", npc.name), h("p.muted.clipped", h("code", npc.id), " ", settings.persona)),
      h("div.tools", badge(`Discretion: ${settings.discretion}`), badge(`Memory: ${settings.memory_span}`)),
    ),
    h("nav.tabs", { "aria-label": "Views", "data-arrows": true }, TABS.map(tab)),
    h("div.view", await view({ ...route, view: chosen }, npc)),
  );
}
