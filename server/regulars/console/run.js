// One run in a drawer: its figures, notes and model calls, and rolling it back.

import { get, path, send } from "./api.js";
import { closeDialogs, confirm, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { count, duration, moment, number } from "./format.js";
import { updateAll } from "./live.js";
import { noteList, openNote } from "./note.js";
import { lineRoute } from "./route.js";
import { badge, button, drawerSection, insetStats, link, named, toast } from "./widgets.js";

const STATUSES = { done: ["Done", "good"], failed: ["Failed", "bad"], rolled_back: ["Rolled back", "plain"] };

export const statusBadges = (run) => [badge(...STATUSES[run.status]), run.fallback && badge("Fell back", "accent")];

export function openRun(npc, id) {
  return get(path`admin/runs/${id}`).then(
    (story) => openDialog("drawer", `Run ${id}`, drawRun(npc, story)),
    (error) => toast(error.message, "bad"),
  );
}

function drawRun(npc, { run, notes, trace }) {
  const call = (each, index) =>
    h("details", h("summary", `Call ${index + 1}`), h("pre", JSON.stringify(each, null, 2)));
  return [
    h(
      "section.stack",
      h("div.marks", statusBadges(run), h("small", `${run.kind} · ${run.summarizer} · ${moment(run.started)}`)),
      run.error && h("p.fault", run.error),
      run.fallback && h("p", `The built-in summarizer stood in. ${run.fallback}`),
      insetStats({
        Lines: number(run.lines),
        Characters: `${number(run.chars_before)} → ${number(run.chars_after)}`,
        Took: duration(run.duration_ms / 1000),
        Tokens: number(run.tokens),
        "Notes added": number(run.notes_added),
        Superseded: number(run.notes_superseded),
        Repeated: number(run.notes_repeated),
        "Model calls": number(run.model_calls),
      }),
      h(
        "div.marks",
        link("a.button", lineRoute(npc.id, run.server_id, run.first_turn, run.last_turn), {}, "Show its lines"),
        run.status === "done" && button("Roll back", () => rollBack(run), { symbol: "undo", kind: "risky" }),
      ),
    ),
    drawerSection("Notes", notes.length ? noteList(npc, notes, (id) => openNote(npc, id)) : h("p.muted", "None.")),
    trace && drawerSection("Model calls", trace.map(call)),
  ];
}

async function rollBack({ id }) {
  const route = path`admin/runs/${id}/rollback`;
  const plan = await send("POST", route, { body: { dry_run: true } });
  const effect = `This undoes ${count(plan.runs.length, "run")} and removes ${count(plan.notes_removed, "note")}.`;
  const done = await confirm({
    title: `Roll back run ${id}?`,
    content: [
      h("p", `${effect} ${count(plan.lines_pending, "line")} will wait for the next compaction.`),
      plan.notes_restored.length > 0 && [
        h("p", "These earlier notes will hold again:"),
        h(
          "ul.bullets",
          plan.notes_restored.map(({ about, wording }) => h("li.said", about && [named(about), ": "], wording)),
        ),
      ],
    ],
    action: "Roll back",
    kind: "danger",
    work: () => send("POST", route),
  });
  if (!done) return;
  closeDialogs();
  const back = done.notes_restored.length;
  toast(`Run ${id} is rolled back.${back ? ` It brought back ${count(back, "earlier note")}.` : ""}`);
  await updateAll();
}
