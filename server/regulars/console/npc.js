// One NPC's heading and tabs.

import { findSettings } from "./api.js";
import { askView } from "./ask.js";
import { chartsView } from "./charts.js";
import { costSection } from "./cost.js";
import { h } from "./dom.js";
import { nameOfNpc, plainId } from "./format.js";
import { graphView } from "./graph.js";
import { icon } from "./icons.js";
import { waitingFor } from "./live.js";
import { notesView } from "./notes.js";
import { playersView } from "./players.js";
import { repliesView } from "./replies.js";
import { runsView } from "./runs.js";
import { settingsView } from "./settings.js";
import { listNpcs } from "./sidebar.js";
import { talkView } from "./talk.js";
import { timelineView } from "./timeline.js";
import { avatar, badge, empty, link } from "./widgets.js";

const TABS = [
  ["timeline", "Timeline", timelineView],
  ["players", "Players", playersView],
  ["notes", "Notes", notesView],
  ["relationships", "Relationships", graphView],
  ["talk", "Talk", talkView],
  ["replies", "Replies", repliesView],
  ["ask", "Ask", askView],
  ["runs", "Runs", runsView],
  ["activity", "Activity", activityView],
  ["settings", "Settings", settingsView],
];

async function activityView(route) {
  return h("div.stack.roomy", await Promise.all([chartsView(route), costSection(route)]));
}

/** A view writes what it chose by default into `route`, so that drawing the page again shows the same. */
export async function npcPage(route) {
  const [chosen, , view] = TABS.find(([id]) => id === route.view) ?? TABS[0];
  const settings = await findSettings(route.npc);
  if (!settings) return unknownNpc(route.npc);
  const npc = { id: route.npc, name: nameOfNpc({ id: route.npc, name: settings.name }), settings };
  const tab = ([id, label], index) => {
    const attributes = { "aria-current": id === chosen && "page", "aria-keyshortcuts": index < 9 && index + 1 };
    return link("a", { npc: npc.id, view: id }, attributes, icon(id), label);
  };
  return h(
    "div.page",
    h(
      "header.masthead",
      avatar(`npc:${npc.id}`, npc.name, "large"),
      h("div", h("h1", npc.name), h("p.muted.clipped", h("code", npc.id), " ", settings.persona)),
      h(
        "div.tools",
        settings.template && link("a.link", { npc: settings.template }, {}, `Follows ${settings.template}`),
        badge(`Discretion: ${settings.discretion}`),
        badge(`Memory: ${settings.memory_span}`),
      ),
    ),
    h("nav.tabs", { "aria-label": "Views", "data-arrows": true }, TABS.map(tab)),
    h("div.view", await view(Object.assign(route, { view: chosen }), npc)),
  );
}

async function unknownNpc(id) {
  const alike = (await listNpcs()).npcs.filter((npc) => [npc.id, nameOfNpc(npc)].map(plainId).includes(plainId(id)));
  const content = [
    empty("No such NPC", `This game has no NPC with the id “${id}”. An NPC appears at its first event.`),
    h(
      "div.marks",
      alike.map((npc) => link("a.button.primary", { npc: npc.id }, {}, `Open ${npc.id}`)),
      link("a.button", {}, {}, "See all NPCs"),
    ),
  ];
  return h("div.page.unknown", await waitingFor(async () => Boolean(await findSettings(id)), content));
}
