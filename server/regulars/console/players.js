// The players whom an NPC has met, and what it knows of one.

import { get, path } from "./api.js";
import { h } from "./dom.js";
import { erase } from "./erase.js";
import { count, isNpc, number } from "./format.js";
import { icon } from "./icons.js";
import { notesSection } from "./notes.js";
import { playerRoute } from "./route.js";
import { avatar, button, empty, link, searchBox, stat, when } from "./widgets.js";

export async function findPlayers(npc, search, limit) {
  return (await get("admin/players", { npc_id: npc.id, search, recent: true, limit })).players;
}

/** Null for a stranger. */
export async function findPerson(npc, id) {
  try {
    return await get(path`npcs/${npc.id}/participants/${id}`);
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

const MOST_LISTED = 100;

export async function playersView(route, npc) {
  let chosen = route.player;
  const find = async (search) => {
    const players = await findPlayers(npc, search, MOST_LISTED);
    chosen ??= players[0]?.id;
    return [
      players.map((player) => playerLink(npc, player, search, player.id === chosen)),
      !players.length && h("small", "Nobody found."),
      players.length === MOST_LISTED && h("small", `The ${MOST_LISTED} seen last. Search for the others.`),
    ];
  };
  const picker = h("nav.picker", { "aria-label": "Players", "data-arrows": true }, await find(route.search ?? ""));
  if (!chosen && !route.search) return h("div.card", empty("No players yet", `${npc.name} has met nobody.`));
  const list = h("div.finder", searchBox("Name or UserId", route.search, picker, find), picker);
  return h("div.split.fitted", list, chosen ? await profile({ ...route, player: chosen }, npc) : h("div"));
}

function playerLink(npc, { id, name, visits, last_seen }, search, chosen) {
  const about = h("div", h("b.clipped", name), h("small.clipped", count(visits, "visit"), " · ", when(last_seen)));
  const attributes = { "aria-current": chosen && "true", title: `UserId ${id}` };
  return link("a.person", { ...playerRoute(npc.id, id), search }, attributes, avatar(id, name), about);
}

async function profile(route, npc) {
  const person = await findPerson(npc, route.player);
  if (!person)
    return h("div.card", empty("A stranger", `${npc.name} has not met ${route.player}, or they were erased.`));
  const { id, name, appearance } = person;
  const card = h(
    "section.card.stack",
    h(
      "header.heading",
      avatar(id, name, "large"),
      h("div", h("h2.said", name), h("small", isNpc(id) ? "" : "UserId ", h("code", id))),
      h(
        "div.tools",
        link("a.button", { npc: npc.id, view: "ask", players: id }, {}, icon("ask"), "If they walked up"),
        !isNpc(id) && button("Erase", () => erase(npc, person), { symbol: "trash", kind: "risky" }),
      ),
    ),
    appearance && h("p.muted.said", appearance),
    h(
      "dl.stats",
      stat("First met", when(person.first_met)),
      stat("Last seen", when(person.last_seen)),
      stat("Visits", number(person.visits)),
      stat("Lines", number(person.interactions)),
    ),
  );
  return h("div.stack.roomy", card, await notesSection(route, npc, person));
}
