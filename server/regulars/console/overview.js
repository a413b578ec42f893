// The game at a glance.

import { get } from "./api.js";
import { chartsView } from "./charts.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { SELDOM_MS, live } from "./live.js";
import { listNpcs } from "./sidebar.js";
import { avatar, badge, button, empty, heading, link, prose, stat, when } from "./widgets.js";

const MOST_CARDS = 24;

export async function overviewPage(route, game) {
  const [npcs, charts] = await Promise.all([live(h("div.stack"), SELDOM_MS, listNpcs, drawNpcs), chartsView(route)]);
  const title = h("div", h("h1", "Overview"), h("p.muted", "Game ", h("code", game.id)));
  const tools = h("div.tools", button("Check health", showChecks, { symbol: "check" }));
  return h("div.page", h("header.masthead", title, tools), h("div.view.stack.roomy", npcs, charts));
}

function drawNpcs({ npcs }) {
  if (!npcs.length) {
    const advice = "An NPC appears here at its first event. To look around first, run `regulars serve --demo`.";
    return h("div.card", empty("No NPCs yet", advice));
  }
  const sum = (figure) => number(npcs.reduce((total, npc) => total + npc[figure], 0));
  const busiest = npcs.toSorted((a, b) => b.present - a.present || b.changed - a.changed).slice(0, MOST_CARDS);
  return [
    h(
      "dl.card.stats",
      stat("NPCs", number(npcs.length)),
      stat("Live groups", sum("live_groups")),
      stat("Nearby now", sum("present")),
      stat("Lines heard", sum("turns")),
      stat("Lines to compact", sum("pending_turns")),
    ),
    npcs.length > MOST_CARDS && heading("Busiest NPCs"),
    h("div.npc-cards", { "data-arrows": true }, busiest.map(npcCard)),
  ];
}

function npcCard(npc) {
  const name = npc.name || npc.id;
  const state = npc.live_groups
    ? h("span.present", `${number(npc.present)} nearby in ${count(npc.live_groups, "group")}`)
    : h("small", npc.changed ? ["Last active ", when(npc.changed)] : "Has met nobody");
  return link(
    "a.card",
    { npc: npc.id, view: "timeline" },
    {},
    avatar(`npc:${npc.id}`, name, "large"),
    h(
      "div",
      h("b.clipped", name),
      state,
      npc.known > 0 && h("small", `${number(npc.known)} met · ${count(npc.turns, "line")}`),
    ),
  );
}

async function showChecks() {
  const { checks } = await get("admin/doctor", { quick: true });
  const row = ({ name, ok, finding, fix }) =>
    h(
      "li",
      ok ? badge("OK", "good", "check") : badge("Fault", "bad", "close"),
      h("div", h("b", name), h("p.muted", prose(finding)), !ok && fix && h("p", prose(fix))),
    );
  openDialog(
    "modal",
    "Health",
    h("ul.checks", checks.map(row)),
    h("small", prose("`regulars doctor` also tries the model and Letta.")),
  );
}
