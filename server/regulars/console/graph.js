// Relationships as a graph, beside the same as a list.

import { get, path } from "./api.js";
import { diagram, endsOf, keyOf } from "./diagram.js";
import { h } from "./dom.js";
import { count, fold } from "./format.js";
import { searchBox } from "./forms.js";
import { waitingFor } from "./live.js";
import { openNote } from "./note.js";
import { href, playerRoute } from "./route.js";
import { empty, link, named, privateBadge, when } from "./widgets.js";

const MOST_DRAWN = 120;

export async function graphView(route, npc) {
  const load = async () => (await get(path`admin/npcs/${npc.id}/relationships`)).relationships;
  const relationships = await load();
  if (!relationships.length) {
    const none = empty("No relationships yet", 'They come from what players say, such as "Otto is my brother".');
    return waitingFor(async () => (await load()).length > 0, none);
  }
  const centre = relationships.flatMap(endsOf).find((end) => keyOf(end) === route.around);
  const shown = centre ? relationships.filter((edge) => endsOf(edge).map(keyOf).includes(route.around)) : relationships;
  const draw = async (text) => {
    const matches = ({ source, relation, target }) =>
      [source.name, relation, target.name].some((part) => fold(part).includes(fold(text)));
    const edges = shown.filter(matches);
    if (!edges.length) return h("div.card", empty("Nothing matches", "No name or relation here has that in it."));
    return [figure(npc, edges, route.around), list(npc, edges)];
  };
  const results = h("div.relations", await draw(""));
  const tools = h(
    "div.tools",
    centre?.id && centre.id !== `npc:${npc.id}` && link("a.button", playerRoute(npc.id, centre.id), {}, "Their page"),
    centre && link("a.button", { npc: npc.id, view: "relationships" }, {}, "Show everyone"),
    searchBox("Find a name or relation", "", results, draw),
  );
  const title = h("h2", centre ? ["Around ", h("bdi", centre.name)] : "Relationships");
  return h("section.stack.web.fitted", h("header.heading", title, tools), results);
}

function figure(npc, edges, around) {
  const hrefOf = (key) => href({ npc: npc.id, view: "relationships", around: key === around ? null : key });
  const cut = edges.length > MOST_DRAWN && `The latest ${MOST_DRAWN} of ${count(edges.length, "relationship")}. `;
  return h(
    "figure.card.canvas",
    diagram(edges.slice(0, MOST_DRAWN), around, hrefOf, (edge) => openNote(npc, edge.note.id)),
    h(
      "figcaption",
      h("small", cut, "Click a name to focus on it. Scroll to zoom, and drag to move. A dashed arrow is private."),
    ),
  );
}

function list(npc, edges) {
  const party = (end) => (end.id ? named(end) : h("b", end.name));
  const row = ({ source, relation, target, note }) =>
    h(
      "button.note",
      { "data-key": `note ${note.id}`, onclick: () => openNote(npc, note.id) },
      h("div.marks", party(source), h("span.muted", relation), party(target)),
      h("div.marks", when(note.edited ?? note.at), note.private && privateBadge()),
    );
  return h(
    "div.card.flush.edges",
    h(
      "ul.notes",
      { "data-arrows": true },
      edges.map((edge) => h("li", row(edge))),
    ),
  );
}
