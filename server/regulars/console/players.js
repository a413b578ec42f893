// The players whom an NPC has met, and what it knows of one.

import { drawCompany } from "./company.js";
import { h } from "./dom.js";
import { erase } from "./erase.js";
import { count, isNpc, number } from "./format.js";
import { noMatch, searchBox } from "./forms.js";
import { icon } from "./icons.js";
import { OFTEN_MS, SELDOM_MS, live, waitingFor } from "./live.js";
import { isMuted, muteButton } from "./moderation.js";
import { distinctName } from "./namesakes.js";
import { notesSection } from "./notes.js";
import { findPerson, findPlayers } from "./people.js";
import { recordsSection } from "./records.js";
import { playerRoute, remember } from "./route.js";
import { avatar, badge, button, empty, link, section, stat, when } from "./widgets.js";

const MOST_LISTED = 100;

export async function playersView(route, npc) {
  route.player ??= (await findPlayers(npc, route.search, 1))[0]?.id;
  if (!route.player && !route.search) {
    const hasPlayers = async () => (await findPlayers(npc, "", 1)).length > 0;
    return waitingFor(hasPlayers, empty("No players yet", `${npc.name} has met nobody.`));
  }
  const find = (search) => {
    route.search = search;
    if (results.isConnected) remember(route);
    const picker = h("nav.picker", { "aria-label": "Players", "data-arrows": true });
    const draw = (players) => [
      players.map((player) => playerLink(npc, player, search, player.id === route.player)),
      !players.length && search && noMatch("player", search),
      players.length === MOST_LISTED && h("small", `The ${MOST_LISTED} seen last. Search for the others.`),
    ];
    return live(picker, SELDOM_MS, () => findPlayers(npc, search, MOST_LISTED), draw);
  };
  const results = h("div.listing");
  results.append(await find(route.search ?? ""));
  const list = h("div.player-finder", searchBox("Name or UserId", route.search, results, find), results);
  return h("div.split.fitted", list, route.player ? await profile(route, npc) : h("div"));
}

function playerLink(npc, { id, name, visits, last_seen }, search, chosen) {
  const about = h(
    "div",
    h("b.clipped", distinctName({ id, name })),
    h("small.clipped", count(visits, "visit"), " · ", when(last_seen)),
  );
  const attributes = { "aria-current": chosen && "true", title: `UserId ${id}` };
  return link("a.person", { ...playerRoute(npc.id, id), search }, attributes, avatar(id, name), about);
}

async function profile(route, npc) {
  const stranger = () => empty("A stranger", `${npc.name} has not met ${route.player}, or they were erased.`);
  const load = () => findPerson(npc, route.player);
  const person = await load();
  if (!person) return h("div.card", stranger());
  const withMute = () => Promise.all([load(), isMuted(person.id)]);
  const [card, records, company, notes] = await Promise.all([
    live(h("section.card.stack"), OFTEN_MS, withMute, ([now, muted]) =>
      now ? drawPerson(npc, now, muted) : stranger(),
    ),
    recordsSection(npc, person),
    live(h("div.card.company"), SELDOM_MS, load, (now) => now && drawCompany(npc, now)),
    notesSection(route, npc, person),
  ]);
  return h("div.stack.roomy", card, records, notes, section("Company", null, company));
}

function drawPerson(npc, person, muted) {
  const { id, name, appearance } = person;
  return [
    h(
      "header.heading",
      avatar(id, name, "large"),
      h("div", h("h2.said", name), h("small", isNpc(id) ? "" : "UserId ", h("code", id))),
      h(
        "div.tools",
        muted && badge("Muted", "bad"),
        link("a.button", { npc: npc.id, view: "timeline", by: id }, {}, icon("timeline"), "Their lines"),
        link("a.button", { npc: npc.id, view: "ask", players: id }, {}, icon("ask"), "If they walked up"),
        !isNpc(id) && muteButton(person, muted),
        !isNpc(id) &&
          button("Erase", () => erase(person, { npc: npc.id, view: "players" }), { symbol: "trash", kind: "risky" }),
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
  ];
}
