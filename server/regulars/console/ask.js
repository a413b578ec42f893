// "What would she be told?": the context of a live or made-up group, with the reason for each choice.

import { path, send } from "./api.js";
import { fill, h } from "./dom.js";
import { count, listOf, number, shortServer } from "./format.js";
import { icon } from "./icons.js";
import { openNote } from "./note.js";
import { findPerson, findPlayers } from "./players.js";
import { lineRoute, remember } from "./route.js";
import { listGroups } from "./timeline.js";
import { avatar, badge, empty, field, form, link, options, searchBox, select } from "./widgets.js";

const MOST_SUGGESTED = 8;
const MOST_UNFOLDED = 40;
const OUTCOMES = [
  ["discretion", "Withheld", "secret"],
  ["used", "Told", "good"],
  ["space", "No room", "accent"],
  ["repeat", "Repeats", "plain"],
];

export async function askView(route, npc) {
  const groups = (await listGroups(npc)).filter((group) => group.members.length);
  const describe = ({ server_id, members }) =>
    `${listOf(
      members.map(({ name }) => name),
      3,
    )} (${shortServer(server_id)})`;
  const audiences = [...groups.map((group) => [group.server_id, describe(group)]), ["", "A made-up group"]];
  const question = h("input", {
    type: "search",
    value: route.q,
    maxlength: 8000,
    placeholder: "Do you remember my boat?",
  });
  const size = h("input", { type: "number", min: 200, max: 100_000, required: true, value: route.size ?? 4000 });
  const group = select(audiences, route.players ? "" : route.server, { onchange: () => asking.requestSubmit() });
  const visitors = await visitorPicker(npc, route.players?.split(",") ?? [], () => asking.requestSubmit());
  const speaker = h("select", { onchange: () => asking.requestSubmit() });
  const answer = h("div.answer");

  const offerSpeakers = (chosen) => {
    const members = groups.find(({ server_id }) => server_id === group.value)?.members;
    const people = members?.map(({ id, name }) => [id, name]) ?? visitors.people();
    fill(speaker, options([["", "Anyone"], ...people], chosen));
  };
  offerSpeakers(route.by);
  const wanted = () => ({
    ...(group.value ? { server: group.value } : { players: visitors.ids().join(",") }),
    q: question.value.trim(),
    by: speaker.value,
    size: size.value,
  });
  const ask = async () => {
    offerSpeakers(speaker.value);
    const asked = wanted();
    visitors.element.hidden = Boolean(group.value);
    const audience = group.value ? { server_id: group.value } : { participants: visitors.ids() };
    const body = { ...audience, query: asked.q || null, speaker_id: asked.by || null, max_chars: size.valueAsNumber };
    const context = await send("POST", path`admin/npcs/${npc.id}/preview`, { body });
    // The form takes one request at a time, so a change made meanwhile is asked for now.
    if (JSON.stringify(wanted()) !== JSON.stringify(asked)) return ask();
    fill(answer, told(context.text, body.max_chars), reasons(npc, context.choices));
    if (answer.isConnected) remember({ npc: npc.id, view: "ask", ...asked });
  };
  const asking = form(
    "form.card.question",
    ask,
    h("h2", `What would ${npc.name} be told?`),
    field("Who is there", group),
    field("What they just said", question),
    field("Said by", speaker),
    field("Characters", size),
    h("button.button.primary", "Ask"),
    visitors.element,
  );
  await ask().catch((error) => (asking.querySelector(".fault").textContent = error.message));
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
    return h("button.chip", attributes, avatar(id, name, "small"), h("bdi.clipped", name), icon("check"));
  };
  const find = async (search) => {
    const found = await findPlayers(npc, search, MOST_SUGGESTED);
    return [...new Map([...chosen, ...found.map(({ id, name }) => [id, name])])].map(chip);
  };
  const chips = h("div.chips", { role: "group", "aria-label": "Players", "data-arrows": true }, await find(""));
  return {
    element: h("div.visitors", searchBox("Find a player", "", chips, find), chips),
    ids: () => [...chosen.keys()],
    people: () => [...chosen],
  };
}

function told(text, most) {
  const used = [...text].length;
  const row = (line) =>
    h(line.startsWith("### ") ? "span.topic" : line.startsWith("## ") ? "span.section" : "span", `${line}\n`);
  return h(
    "section.card.stack",
    h("header.row", h("h3", "The context"), h("small", `${number(used)} of ${count(most, "character")}`)),
    h("div.meter", { "--share": used / most }),
    h("pre.context", text.split("\n").map(row)),
  );
}

function reasons(npc, choices) {
  const row = ({ kind, id, text, score, server_id, turn }) => {
    const content = [
      icon(kind === "line" ? "ask" : "notes"),
      h("p.said", text),
      score != null && h("small", { title: "Score" }, score.toFixed(2)),
    ];
    if (kind === "line") return link("a.choice", lineRoute(npc.id, server_id, turn), {}, content);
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
  return h("section.card.stack.reasons", h("h3", "The reasons"), OUTCOMES.map(section), none);
}
