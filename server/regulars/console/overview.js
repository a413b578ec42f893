// The game at a glance.

import { get } from "./api.js";
import { chartsView } from "./charts.js";
import { costSection } from "./cost.js";
import { openDialog } from "./dialogs.js";
import { diskSection } from "./disk.js";
import { h } from "./dom.js";
import { count, nameOfNpc, number } from "./format.js";
import { OFTEN_MS, live, waitingFor } from "./live.js";
import { createNpc, typoWarning } from "./manage.js";
import { newsSection } from "./news.js";
import { listNpcs } from "./sidebar.js";
import { DEMO_GAME, demoButton, firstSteps } from "./welcome.js";
import { avatar, badge, button, heading, link, page, prose, stat, when } from "./widgets.js";

const [MOST_CARDS, MOST_SPAWNED] = [24, 200];

export async function overviewPage(route, game) {
  const hasNpcs = async () => (await get("admin/npcs", { limit: 1 })).npcs.length > 0;
  const isNew = !(await hasNpcs());
  const content = await Promise.all(
    isNew
      ? [waitingFor(hasNpcs, [h("h2", "No NPCs yet. Start here"), firstSteps(game)])]
      : [
          live(h("div.stack"), OFTEN_MS, loadNpcs, drawNpcs),
          newsSection(null),
          diskSection(),
          chartsView(route),
          costSection(route),
        ],
  );
  const tools = [
    !isNew && demoButton(game),
    !isNew &&
      game.id !== DEMO_GAME &&
      button("First steps", () => openDialog("drawer", "First steps", firstSteps(game))),
    button("Create an NPC", createNpc, { symbol: "plus" }),
    button("Check health", showChecks, { symbol: "check" }),
  ];
  return page("Overview", ["Game ", h("code", game.id)], tools, content);
}

async function loadNpcs() {
  const [own, spawned] = await Promise.all([listNpcs(), get("admin/npcs", { spawned: true, limit: MOST_SPAWNED })]);
  return {
    npcs: [...own.npcs, ...spawned.npcs],
    similar_ids: own.similar_ids,
    isCut: Boolean(own.next ?? spawned.next),
  };
}

function drawNpcs({ npcs, similar_ids, isCut }) {
  const sum = (figure) => number(npcs.reduce((total, npc) => total + npc[figure], 0));
  const busiest = npcs.toSorted((a, b) => b.present - a.present || b.changed - a.changed).slice(0, MOST_CARDS);
  return [
    similar_ids.map((ids) => typoWarning(ids, npcs)),
    h(
      "dl.card.stats",
      stat("NPCs", number(npcs.length)),
      stat("Live groups", sum("live_groups")),
      stat("Nearby now", sum("present")),
      stat("Lines heard", sum("turns")),
      stat("Lines to compact", sum("pending_turns")),
    ),
    isCut && h("small", `The game has more NPCs. These figures are of ${number(npcs.length)} of them.`),
    npcs.length > MOST_CARDS && heading("Busiest NPCs"),
    h("div.npc-cards", { "data-arrows": true }, busiest.map(npcCard)),
  ];
}

function npcCard(npc) {
  const name = nameOfNpc(npc);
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
