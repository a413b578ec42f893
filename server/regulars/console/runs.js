// An NPC's compactions and reflections, newest first.

import { get, path, send } from "./api.js";
import { h } from "./dom.js";
import { count, duration, number } from "./format.js";
import { livePages, updateAll } from "./live.js";
import { openRun, statusBadges } from "./run.js";
import { button, choices, empty, section, toast, when } from "./widgets.js";

const FILTERS = [
  ["", "All"],
  ["failed", "Failed"],
];
const COLUMNS = [
  ["Status", statusBadges],
  ["When", (run) => when(run.started)],
  ["Summarizer", (run) => run.summarizer],
  ["Lines", (run) => number(run.lines)],
  ["Notes", (run) => number(run.notes_added)],
  ["Characters", (run) => `${number(run.chars_before)} → ${number(run.chars_after)}`],
  ["Tokens", (run) => number(run.tokens)],
  ["Took", (run) => duration(run.duration_ms / 1000)],
];

export async function runsView(route, npc) {
  const load = (before) => get("admin/runs", { npc_id: npc.id, status: route.status, before });
  const none = empty("No runs here", "A run turns a few lines into notes. The worker starts one every few turns.");
  const tools = [
    choices("Which runs", FILTERS, route.status ?? "", (status) => ({ ...route, status })),
    button("Compact now", () => compact(npc), { symbol: "runs" }),
  ];
  return section(
    "Runs",
    tools,
    h("div.card.flush", await livePages("runs", load, (runs) => (runs.length ? table(npc, runs) : none))),
  );
}

function table(npc, runs) {
  const row = (run) =>
    h(
      "tr",
      { onclick: () => openRun(npc, run.id) },
      h("th", { scope: "row" }, h("button", { "data-key": `run ${run.id}` }, `Run ${run.id} `, h("small", run.kind))),
      COLUMNS.map(([, cell]) => h("td", cell(run))),
    );
  const titles = ["Run", ...COLUMNS.map(([title]) => title)].map((title) => h("th", { scope: "col" }, title));
  return h(
    "div.wide",
    h("table.runs", h("thead", h("tr", titles)), h("tbody", { "data-arrows": true }, runs.map(row))),
  );
}

async function compact(npc) {
  const { error, lines, notes_added } = await send("POST", path`admin/npcs/${npc.id}/compact`);
  if (error) toast(error, "bad");
  else toast(lines ? `${count(lines, "line")} became ${count(notes_added, "note")}.` : "No lines were waiting.");
  await updateAll();
}
