// "What would she be told?": the context of a live or made-up group, with the reason for each choice.

import { path, send } from "./api.js";
import { fill, h } from "./dom.js";
import { count, listOf, number, shortServer } from "./format.js";
import { field, form, noMatch, options, searchBox, showFault } from "./forms.js";
import { icon } from "./icons.js";
import { staleNotice } from "./live.js";
import { distinctName } from "./namesakes.js";
import { openNote } from "./note.js";
import { findPerson, findPlayers } from "./people.js";
import { chosenTalk, ratingField } from "./rating.js";
import { lineRoute, remember } from "./route.js";
import { listGroups } from "./timeline.js";
import { avatar, badge, empty, link } from "./widgets.js";

export const USUAL_SIZE = 4000;
const MOST_SUGGESTED = 8;
const MOST_UNFOLDED = 40;
const OUTCOMES = [
  ["discretion", "Withheld", "secret"],
  ["used", "Told", "good"],
  ["space", "No room", "accent"],
  ["repeat", "Repeats", "plain"],
];

export async function askView(route, npc) {
  let groups = await listGroups(npc);
  const answer = h("div.answer");
  // An answer goes as soon as its audience changes, and so is never seen under another's name.
  const askAgain = () => {
    fill(answer);
    asking.requestSubmit();
  };
  const question = h("input", {
    name: "query",
    type: "search",
    value: route.q,
    placeholder: "Do you remember my boat?",
  });
  const size = h("input", { name: "max_chars", type: "number", value: route.size ?? USUAL_SIZE });
  const [group, speaker] = [h("select", { onchange: askAgain }), h("select", { onchange: askAgain })];
  const visitors = await visitorPicker(npc, route.players?.split(",") ?? [], askAgain);

  const membersOn = (server) => groups.find((each) => each.server_id === server)?.members ?? [];
  const people = () =>
    group.value ? membersOn(group.value).map((who) => [who.id, distinctName(who)]) : visitors.people();
  const offerChoices = (server, speakerId) => {
    const servers = new Set([
      ...groups.filter(({ members }) => members.length).map(({ server_id }) => server_id),
      server,
    ]);
    const label = (id) => `${listOf(membersOn(id).map(distinctName), 3) || "Nobody now"} (${shortServer(id)})`;
    const audiences = [...servers].filter(Boolean).map((id) => [id, label(id)]);
    fill(group, options([...audiences, ["", "A made-up group"]], server));
    fill(speaker, options([["", "Anyone"], ...people()], speakerId));
    visitors.element.hidden = Boolean(group.value);
  };
  const wanted = () => ({
    ...(group.value ? { server: group.value } : { players: visitors.ids().join(",") }),
    q: question.value.trim(),
    by: speaker.value,
    size: size.value || USUAL_SIZE,
  });
  const ask = async () => {
    fill(answer);
    offerChoices(group.value, speaker.value);
    const asked = wanted();
    const audience = asked.server ? { server_id: asked.server } : { participants: visitors.ids() };
    const talk = chosenTalk();
    const body = { ...audience, talk, query: asked.q || null, speaker_id: asked.by || null, max_chars: +asked.size };
    // The groups are read again with each answer, because people come and go.
    const preview = () => send("POST", path`admin/npcs/${npc.id}/preview`, { body });
    const [context, now] = await Promise.all([preview(), listGroups(npc)]);
    const notice = await staleNotice(context.text, async () => (await preview()).text, askAgain);
    groups = now;
    offerChoices(group.value, speaker.value);
    // The form takes one request at a time, so a change made meanwhile is asked for now.
    if (JSON.stringify(wanted()) !== JSON.stringify(asked) || talk !== chosenTalk()) return ask();
    const names = listOf(people().map(([, name]) => name)) || "nobody";
    const title = `With ${names} there${asked.q && `, after “${asked.q}”`}`;
    fill(answer, notice, contextCard(title, context.text, body.max_chars), reasons(npc, context.choices));
    if (answer.isConnected) remember({ npc: npc.id, view: "ask", ...asked });
  };
  const asking = form(
    "form.card.question",
    ask,
    h("h2", `What would ${npc.name} be told?`),
    field("Who is there", group),
    ratingField(askAgain),
    field("Said by", speaker),
    field("Characters", size),
    field("What they just said", question),
    h("button.button.primary", "Ask"),
    visitors.element,
  );
  asking.noValidate = true;
  offerChoices(route.players ? "" : route.server, route.by);
  await ask().catch((error) => showFault(asking, error.message));
  return h("div.stack", asking, answer);
}

async function visitorPicker(npc, ids, onchange) {
  const person = async (id) => [id, (await findPerson(npc, id))?.name ?? id];
  const chosen = new Map(await Promise.all(ids.map(person)));
  const chip = ([id, name]) => {
    const onclick = ({ currentTarget }) => {
      if (!chosen.delete(id)) chosen.set(id, name);
      currentTarget.ariaPressed = chosen.has(id);
      onchange();
    };
    const attributes = { type: "button", title: `UserId ${id}`, "aria-pressed": String(chosen.has(id)), onclick };
    return h(
      "button.chip",
      attributes,
      avatar(id, name, "small"),
      h("bdi.clipped", distinctName({ id, name })),
      icon("check"),
    );
  };
  const find = async (search) => {
    const found = await findPlayers(npc, search, MOST_SUGGESTED);
    const offered = new Map([...chosen, ...found.map(({ id, name }) => [id, name])]);
    return [[...offered].map(chip), search && !found.length ? noMatch("player", search) : null];
  };
  const chips = h("div.chips", { role: "group", "aria-label": "Players", "data-arrows": true }, await find(""));
  return {
    element: h("div.visitors", searchBox("Find a player", "", chips, find), chips),
    ids: () => [...chosen.keys()],
    people: () => [...chosen].map(([id, name]) => [id, distinctName({ id, name })]),
  };
}

export function contextCard(title, text, most) {
  const used = [...text].length;
  const row = (line) =>
    h(line.startsWith("### ") ? "span.topic" : line.startsWith("## ") ? "span.section" : "span", `${line}\n`);
  return h(
    "section.card.stack",
    h("header.row", h("h3.said.title", title), h("small", `${number(used)} of ${count(most, "character")}`)),
    h("div.meter", { "--share": used / most }),
    h("pre.context", text.split("\n").map(row)),
  );
}

function reasons(npc, choices) {
  const row = ({ kind, id, text, score, server_id, turn }) => {
    const content = [
      icon(kind === "line" ? "talk" : "notes"),
      h("p.said", text),
      score != null && h("small", { title: "Score" }, score.toFixed(2)),
    ];
    if (kind === "line") return link("a.choice", lineRoute(npc.id, server_id, turn), {}, content);
    // Lore that every NPC knows is no stored note, and has a negative id here.
    if (id < 0) return link("a.choice", { npc: npc.id, view: "notes" }, {}, content);
    return h("button.choice", { "data-key": `note ${id}`, onclick: () => openNote(npc, id) }, content);
  };
  const section = ([outcome, title, tone]) => {
    const alike = choices.filter((choice) => choice.outcome === outcome);
    const byReason = [...Map.groupBy(alike, (choice) => choice.reason)];
    const rows = byReason.map(([reason, each]) => [h("small.reason", reason), each.map(row)]);
    const summary = h("summary", badge(title, tone), h("small", number(alike.length)));
    return (
      alike.length > 0 &&
      h(`details.${outcome}`, { open: alike.length <= MOST_UNFOLDED }, summary, h("div", { "data-arrows": true }, rows))
    );
  };
  const none = !choices.length && empty("Nothing to choose from", "There are no notes or lines for this group.");
  const rating =
    chosenTalk() === "session" && h("small", "Talk of earlier play sessions, and its notes, are left out.");
  return h("section.card.stack.reasons", h("h3", "The reasons"), rating, OUTCOMES.map(section), none);
}
