// An NPC's replies, the failed ones too, and what it had been told for each.

import { get, path } from "./api.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { capital, duration, inWords, moment, number, words } from "./format.js";
import { livePages } from "./live.js";
import { noteList, openNote } from "./note.js";
import { entryRoute } from "./route.js";
import {
  badge,
  choices,
  drawerSection,
  empty,
  insetStats,
  link,
  named,
  privateBadge,
  section,
  sourceLine,
  toast,
  when,
} from "./widgets.js";

const FILTERS = [
  ["", "All"],
  ["1", "Failed or skipped"],
];

export const actionBadges = (actions = []) =>
  actions.map(({ name, arguments: given }) =>
    badge([`Does: ${words(name)}`, inWords(given)].filter(Boolean).join(" · "), "accent"),
  );

export async function repliesView(route, npc) {
  const load = (before) => get(path`admin/npcs/${npc.id}/replies`, { before, unanswered: route.unanswered });
  const row = (reply) =>
    h(
      "li",
      h(
        "button.note",
        { "data-key": `reply ${reply.id}`, onclick: () => openReply(npc, reply.id) },
        outcome(reply),
        h("div", h("p.said.muted", cue(reply)), h("div.marks", h("p.said", reply.text ?? reply.detail), marks(reply))),
        when(reply.at),
      ),
    );
  const none = empty("No replies here", "Each answer that a game asks for is listed, also when it fails.");
  const draw = (replies) => (replies.length ? h("ul.notes", { "data-arrows": true }, replies.map(row)) : none);
  const tools = [
    choices("Which replies", FILTERS, route.unanswered ?? "", (unanswered) => ({ ...route, unanswered })),
    link("a.button", { npc: npc.id, view: "activity" }, {}, "Counts and cost"),
  ];
  return section("Replies", tools, h("div.card.flush", await livePages("replies", load, draw)));
}

const outcome = ({ skipped }) => (skipped ? badge(capital(words(skipped)), "bad") : badge("Answered", "good"));
const marks = (reply) => [reply.private && privateBadge(), actionBadges(reply.actions)];

function cue({ who, greeting, line }) {
  const asker = who ? named(who) : "A forgotten player";
  return greeting ? [asker, " walked up"] : [asker, ": ", line?.text ?? "(the line is no longer kept)"];
}

/** Opens the reply that wrote one of the NPC's lines. */
export async function explainLine(npc, { ref, to }) {
  const { replies } = await get(path`admin/npcs/${npc.id}/replies`, { answer: ref, participant: to, limit: 1 });
  if (replies.length) return openReply(npc, replies[0].id);
  toast("There is no record of a reply for this line. Your game may have posted it by itself.");
}

function openReply(npc, id) {
  return get(path`admin/npcs/${npc.id}/replies/${id}`).then(
    (reply) =>
      openDialog("drawer", `Why did ${npc.name} ${reply.skipped ? "not answer" : "say that"}?`, draw(npc, reply)),
    (error) => toast(error.message, "bad"),
  );
}

function draw(npc, reply) {
  const { lines, notes } = reply.context;
  const line = (each) => sourceLine(each, entryRoute(npc.id, each.ref));
  const none = () => h("p.muted", "None, or they are no longer kept.");
  return [
    h(
      "section.stack.statement",
      h(
        "div.marks",
        outcome(reply),
        marks(reply),
        h("small", [reply.voice, reply.model, moment(reply.at)].filter(Boolean).join(" · ")),
      ),
      h("div.said.muted", cue(reply)),
      reply.text && h("p.said", reply.text),
      reply.detail && h("div.said", reply.detail),
      insetStats({
        Took: duration(reply.duration_ms / 1000),
        "Tokens in": number(reply.input_tokens),
        Cached: number(reply.cached_tokens),
        "Tokens out": number(reply.output_tokens),
      }),
    ),
    drawerSection("Notes that it was told", notes.length ? noteList(npc, notes, (id) => openNote(npc, id)) : none()),
    drawerSection(
      "Lines that it was told",
      lines.length ? h("ul.sources", { "data-arrows": true }, lines.map(line)) : none(),
    ),
    h("small", "The persona, records, news and shared lore are told too, and are not kept with a reply."),
  ];
}
