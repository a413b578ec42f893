// Relationships as a graph, beside the same as a list.

import { get, path } from "./api.js";
import { h, svg } from "./dom.js";
import { count, isNpc } from "./format.js";
import { arrange, bounds } from "./layout.js";
import { named, openNote } from "./note.js";
import { href, playerRoute } from "./route.js";
import { badge, empty, hue, initial, link, searchBox, when } from "./widgets.js";

const MOST_DRAWN = 40;
const EDGE = 160;
const RADIUS = 19;
const MARGIN = 56;
const BEND = 44;
const SMALLEST = { width: 640, height: 440 };

const keyOf = (end) => end.id ?? `thing:${end.name.toLowerCase()}`;
const endsOf = ({ source, target }) => [source, target];
const shortened = (text) => ([...text].length > 20 ? `${[...text].slice(0, 19).join("")}…` : text);

export async function graphView(route, npc) {
  const { relationships } = await get(path`admin/npcs/${npc.id}/relationships`);
  if (!relationships.length) {
    return h(
      "div.card",
      empty("No relationships yet", 'They come from what players say, such as "Otto is my brother".'),
    );
  }
  const centre = relationships.flatMap(endsOf).find((end) => keyOf(end) === route.around);
  const shown = centre ? relationships.filter((edge) => endsOf(edge).map(keyOf).includes(route.around)) : relationships;
  const matches = (edge, text) =>
    [edge.source.name, edge.relation, edge.target.name].some((part) => part.toLowerCase().includes(text.toLowerCase()));
  const draw = async (text) =>
    figure(
      npc,
      shown.filter((edge) => matches(edge, text)),
      route.around,
    );
  const results = h("div.relations", await draw(""));
  const tools = h(
    "div.tools",
    centre?.id && centre.id !== `npc:${npc.id}` && link("a.button", playerRoute(npc.id, centre.id), {}, "Their notes"),
    centre && link("a.button", { npc: npc.id, view: "relationships" }, {}, "Show everyone"),
    searchBox("Find a name or relation", "", results, draw),
  );
  const title = h("h2", centre ? ["Around ", h("bdi", centre.name)] : "Relationships");
  return h("section.stack.web.fitted", h("header.heading", title, tools), results);
}

const party = (end) => (end.id ? named(end) : h("b", end.name));

function figure(npc, edges, around) {
  if (!edges.length) return h("div.card", empty("Nothing matches"));
  const row = ({ source, relation, target, note }) =>
    h(
      "button.note",
      { "data-key": `note ${note.id}`, onclick: () => openNote(npc, note.id) },
      h("div.marks", party(source), h("span.muted", relation), party(target)),
      h("div.marks", when(note.at), note.private && badge("Private", "secret", "lock")),
    );
  const cut =
    edges.length > MOST_DRAWN && h("small", `The latest ${MOST_DRAWN} of ${count(edges.length, "relationship")}.`);
  return [
    h("figure.card.canvas", drawing(npc, edges.slice(0, MOST_DRAWN), around), cut),
    h(
      "div.card.flush.edges",
      h(
        "ul.notes",
        { "data-arrows": true },
        edges.map((edge) => h("li", row(edge))),
      ),
    ),
  ];
}

function drawing(npc, edges, around) {
  const parties = new Map(edges.flatMap(endsOf).map((end) => [keyOf(end), end]));
  const keys = [...parties.keys()];
  const pairs = edges.map((edge) => endsOf(edge).map((end) => keys.indexOf(keyOf(end))));
  const pairKeys = pairs.map((pair) => String(pair.toSorted()));
  const distinct = pairs.filter((_, index) => pairKeys.indexOf(pairKeys[index]) === index);
  const points = arrange(keys.length, distinct).map(({ x, y }) => ({ x: x * EDGE, y: y * EDGE }));
  const arrows = edges.map((edge, index) => {
    const [from, to] = pairs[index];
    const twins = pairKeys.flatMap((key, each) => (key === pairKeys[index] ? [each] : []));
    const bend = (twins.indexOf(index) - (twins.length - 1) / 2) * BEND * (from < to ? 1 : -1);
    return arrow(edge, points[from], points[to], bend, () => openNote(npc, edge.note.id));
  });
  const light = (index) => {
    arrows.forEach((each, edge) => each.classList.toggle("faded", index !== null && !pairs[edge].includes(index)));
  };
  const nodes = keys.map((key, index) => {
    const target = href({ npc: npc.id, view: "relationships", around: key === around ? null : key });
    const [on, off] = [() => light(index), () => light(null)];
    const events = { onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off };
    return node(parties.get(key), points[index], { href: target, "data-key": `node ${key}`, ...events });
  });
  const marker = {
    id: "arrowhead",
    viewBox: "0 0 8 8",
    refX: 6,
    refY: 4,
    markerWidth: 6,
    markerHeight: 6,
    orient: "auto",
  };
  const attributes = { viewBox: frame(points), role: "group", "aria-label": "Graph", "data-arrows": true };
  return svg("svg.graph", attributes, svg("marker", marker, svg("path", { d: "M0 0l8 4-8 4z" })), arrows, nodes);
}

function frame(points) {
  const { left, top, width, height } = bounds(points);
  const [wide, high] = [Math.max(width + 2 * MARGIN, SMALLEST.width), Math.max(height + 2 * MARGIN, SMALLEST.height)];
  return [left - (wide - width) / 2, top - (high - height) / 2, wide, high].join(" ");
}

function node({ id, name }, { x, y }, attributes) {
  const corner = id === null ? 4 : isNpc(id) ? 11 : RADIUS;
  return svg(
    `a.node.${id === null ? "thing" : isNpc(id) ? "npc" : "player"}`,
    { ...attributes, "--hue": hue(id ?? ""), "aria-label": name, transform: `translate(${x} ${y})` },
    svg("rect", { x: -RADIUS, y: -RADIUS, width: 2 * RADIUS, height: 2 * RADIUS, rx: corner }),
    svg("text.initial", initial(name)),
    svg("text.caption", { y: RADIUS + 12 }, shortened(name)),
  );
}

function arrow({ relation, note }, from, to, bend, onclick) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const middle = (share) => ({
    x: (from.x + to.x) / 2 - ((to.y - from.y) / length) * bend * share,
    y: (from.y + to.y) / 2 + ((to.x - from.x) / length) * bend * share,
  });
  const [control, label] = [middle(1), middle(0.5)];
  const rim = (end) => {
    const share = (RADIUS + 5) / (Math.hypot(control.x - end.x, control.y - end.y) || 1);
    return `${end.x + (control.x - end.x) * share} ${end.y + (control.y - end.y) * share}`;
  };
  return svg(
    note.private ? "g.edge.private" : "g.edge",
    { onclick, "aria-hidden": "true" },
    svg("path", { d: `M${rim(from)}Q${control.x} ${control.y} ${rim(to)}`, "marker-end": "url(#arrowhead)" }),
    svg("text", label, shortened(relation)),
  );
}
