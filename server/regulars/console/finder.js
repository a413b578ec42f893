// Finding things in an NPC's history: by words, by speaker and by time.

import { get, path } from "./api.js";
import { fill, h, keepingFocus } from "./dom.js";
import { count, fold, moment, namer, shortServer } from "./format.js";
import { form, searchBox } from "./forms.js";
import { icon } from "./icons.js";
import { staleNotice } from "./live.js";
import { chooseSpeaker, findPerson } from "./people.js";
import { go, lineRoute, refresh, remember } from "./route.js";
import { lineMarks } from "./transcript.js";
import { allNamed, avatar, button, empty, link, toast } from "./widgets.js";

const NEAR_ENOUGH_S = 600;

/** The bar of tools, above what they found or, while nothing is asked for, above `await browse()`. */
export async function finder(route, npc, browse) {
  const find = async (q) => {
    route.q = q;
    if (results.isConnected) remember(route);
    return q || route.by ? foundLines(npc, q, route.by) : browse();
  };
  const results = h("div.found");
  fill(results, await find(route.q ?? ""));
  const search = searchBox("Search all lines", route.q, results, find);
  return h(
    "div.finding.fitted",
    h("div.toolbar", search, await speakerFilter(route, npc), timeJump(route, npc)),
    results,
  );
}

async function speakerFilter(route, npc) {
  if (!route.by) {
    return button("Filter by player", () => chooseSpeaker(npc, (by) => ({ ...route, by })), { symbol: "players" });
  }
  const name = route.by === `npc:${npc.id}` ? npc.name : ((await findPerson(npc, route.by))?.name ?? route.by);
  const attributes = { type: "button", "aria-pressed": "true", title: "Show everyone's lines" };
  const onclick = () => go({ ...route, by: null });
  return h(
    "button.chip",
    { ...attributes, onclick },
    avatar(route.by, name, "small"),
    h("bdi.clipped", name),
    icon("close"),
  );
}

function timeJump(route, npc) {
  const time = h("input", { type: "datetime-local", required: true, min: "1970-01-02T00:00", max: "2999-01-01T00:00" });
  const jump = async () => {
    const at = new Date(time.value).getTime() / 1000;
    const line = await get(path`admin/console/npcs/${npc.id}/moment`, { at, server_id: route.server });
    if (Math.abs(line.at - at) > NEAR_ENOUGH_S)
      toast(`Nothing was said then. The nearest line is from ${moment(line.at)}.`);
    go(lineRoute(npc.id, line.server_id, line.turn));
  };
  return form("form.jump", jump, h("label", h("small", "Jump to"), time), h("button.button", "Go"));
}

async function foundLines(npc, text, participant) {
  const element = h("section.card.flush.paged", { "aria-label": "Lines found" });
  const rows = [];
  const load = (before) => get(path`admin/console/npcs/${npc.id}/lines`, { text, participant, before });
  const first = await load(null);
  const gist = ({ lines }) => lines.map(({ ref, text, withheld }) => [ref, text, withheld]);
  const notice = await staleNotice(gist(first), async () => gist(await load(null)), refresh);
  const more = async (before) => {
    const page = before ? await load(before) : first;
    rows.push(...page.lines.map((line) => foundLine(npc, line, namer(page.names), text)));
    const reach = page.searched_to ? ` since ${moment(page.searched_to)}` : "";
    const total = `${page.next && !page.searched_to ? "The latest " : ""}${count(rows.length, "line")}${reach}`;
    const content = rows.length
      ? [
          h("small", { role: "status" }, `${total}, newest first. Choose one to see it in its place.`),
          h("ul", { "data-arrows": true }, rows),
        ]
      : empty(
          `No line matches${reach}`,
          text ? "Try fewer words, or a part of a word." : "They have said nothing here.",
        );
    const further = page.next && button(page.searched_to ? "Search further back" : "Show more", () => more(page.next));
    keepingFocus(() => fill(element, notice, content, further));
  };
  await more(null);
  return element;
}

function foundLine(npc, line, nameOf, text) {
  const { participant: id, name, server_id, turn } = line;
  const byline = h(
    "div.byline",
    allNamed([{ id, name }, ...(line.with ?? [])]),
    h("time", moment(line.timestamp)),
    h("small", "server ", shortServer(server_id)),
    lineMarks(line, nameOf),
  );
  const content = [avatar(id, name), h("div", byline, h("p.said", highlighted(line.text, text)))];
  return h("li", link(`a.line.${line.type}`, lineRoute(npc.id, server_id, turn), {}, content));
}

function highlighted(text, search) {
  const characters = [...text];
  const folded = characters.map(fold);
  const owners = folded.flatMap((part, index) => Array(part.length).fill(index)); // Folding can change the length.
  const whole = folded.join("");
  const marked = new Set();
  for (const word of fold(search).split(/\s+/).filter(Boolean)) {
    for (let at = whole.indexOf(word); at >= 0; at = whole.indexOf(word, at + word.length)) {
      for (const index of owners.slice(at, at + word.length)) marked.add(index);
    }
  }
  const parts = [];
  characters.forEach((character, index) => {
    const isMarked = folded[index] ? marked.has(index) : parts.at(-1)?.isMarked;
    if (parts.length && parts.at(-1).isMarked === isMarked) parts.at(-1).text += character;
    else parts.push({ isMarked, text: character });
  });
  return parts.map(({ isMarked, text }) => (isMarked ? h("mark", text) : text));
}
