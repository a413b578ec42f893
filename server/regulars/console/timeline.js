// An NPC's groups, and the history of the chosen one.

import { get, path } from "./api.js";
import { h } from "./dom.js";
import { count, listOf, namer, placeOf, shortServer } from "./format.js";
import { lanes } from "./lanes.js";
import { OFTEN_MS, SELDOM_MS, live } from "./live.js";
import { transcript } from "./transcript.js";
import { avatars, badge, empty, link, when } from "./widgets.js";

const MOST_GROUPS = 100;
const NEAR_THE_END_PX = 40;

/** The live groups first, and then those that changed last. */
export async function listGroups(npc) {
  const page = (all) => get(path`admin/npcs/${npc.id}/groups`, { all, recent: true, limit: MOST_GROUPS });
  const [peopled, recent] = await Promise.all([page(false), page(true)]);
  const groups = new Map([...peopled.groups, ...recent.groups].map((group) => [group.server_id, group]));
  // In a fixed order, so that a busy game does not shuffle the list under the pointer.
  const open = [...groups.values()].filter((group) => group.members.length);
  const ended = [...groups.values()].filter((group) => !group.members.length);
  return [...open.sort((a, b) => a.server_id.localeCompare(b.server_id)), ...ended];
}

export async function timelineView(route, npc) {
  let server = route.server;
  const drawGroups = (groups) => {
    server ??= groups[0]?.server_id;
    return groups.map((group) => groupLink(npc, group, group.server_id === server));
  };
  const picker = h("nav.picker", { "aria-label": "Groups", "data-arrows": true });
  await live(picker, SELDOM_MS, () => listGroups(npc), drawGroups);
  if (!server)
    return h("div.card", empty("Nobody has come near yet", "A group forms when a player approaches this NPC."));
  return h("div.split.fitted", picker, await history({ ...route, server }, npc));
}

function groupLink(npc, { server_id, members, status, turns, failures, changed, emptied_at }, chosen) {
  const nameOf = namer(Object.fromEntries(members.map(({ id, name }) => [id, name])));
  const ids = members.map(({ id }) => id);
  return link(
    "a.group",
    { npc: npc.id, view: "timeline", server: server_id },
    { "aria-current": chosen && "true" },
    h(
      "div.row",
      h("b.clipped", shortServer(server_id)),
      ids.length ? h("span.present", "live") : h("small", when(emptied_at ?? changed)),
    ),
    h("small.clipped", [status.location ?? status.region, count(turns, "line")].filter(Boolean).join(" · ")),
    ids.length > 0 && h("div.who", avatars(ids, nameOf, 4), h("small.clipped", listOf(ids.map(nameOf), 3))),
    failures > 0 && badge("Compaction is failing", "bad"),
  );
}

function history(route, npc) {
  const element = h("section.card.history", { "aria-label": "History", "data-placed": true });
  const query = { server_id: route.server, side: route.side, turn: route.turn, ref: route.ref };
  const load = () => get(path`admin/console/npcs/${npc.id}/timeline`, query);
  const scroller = () => element.querySelector(".transcript");
  let anchor = null; // The entry at the top while the reader is not at the end, and how far up it is.

  const onscroll = () => {
    const pane = scroller();
    const rows = [...pane.querySelectorAll("[data-index]")].filter((row) => isInView(row, pane));
    if (!rows.length) return;
    const atTheEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_THE_END_PX;
    anchor = atTheEnd ? null : { ref: rows[0].dataset.ref, offset: rows[0].offsetTop - pane.scrollTop };
    element.style.setProperty("--first-seen", rows[0].dataset.index);
    element.style.setProperty("--last-seen", rows.at(-1).dataset.index);
  };
  const jumpTo = (index) => {
    const rows = [...element.querySelectorAll("[data-index]")];
    scrollToMiddle(
      scroller(),
      rows.findLast((row) => row.dataset.index <= index),
    );
  };
  const settle = ({ type }) => {
    const pane = scroller();
    if (!pane || !element.isConnected) return;
    const row = anchor && pane.querySelector(`[data-ref="${anchor.ref}"]`);
    const wanted = type === "placed" && pane.querySelector(".wanted");
    if (anchor) pane.scrollTop = row ? row.offsetTop - anchor.offset : 0;
    else if (wanted) scrollToMiddle(pane, wanted);
    else pane.scrollTop = pane.scrollHeight;
    pane.addEventListener("scroll", onscroll);
    onscroll();
  };
  element.addEventListener("placed", settle);
  element.addEventListener("drawn", settle);
  const draw = (page) => {
    const isLatest = !page.has_later;
    const nameOf = namer(page.names);
    if (!page.entries.length)
      return [summary(route, page, isLatest), empty("No entries here", "They may have been pruned.")];
    return [
      summary(route, page, isLatest),
      lanes(npc, page, nameOf, isLatest, jumpTo),
      transcript(route, npc, page, nameOf),
    ];
  };
  return live(element, OFTEN_MS, load, draw);
}

function summary(route, { entries, has_earlier, status }, isLatest) {
  const group = { npc: route.npc, view: "timeline", server: route.server };
  const [first, last] = [entries[0], entries.at(-1)];
  return h(
    "header.heading",
    h(
      "div",
      h("h2.clipped", placeOf(status) || "Somewhere"),
      h("small.clipped", status.current_action && `${status.current_action} · `, "server ", h("code", route.server)),
    ),
    h(
      "div.tools",
      Boolean(status.in_combat) && badge("In combat", "bad"),
      has_earlier &&
        link("a.button", { ...group, turn: first.turn, ref: first.ref }, { "data-key": "earlier" }, "Earlier"),
      !isLatest &&
        link("a.button", { ...group, side: "after", turn: last.turn, ref: last.ref }, { "data-key": "later" }, "Later"),
      !isLatest && link("a.button", group, { "data-key": "latest" }, "Latest"),
    ),
  );
}

function isInView(row, pane) {
  return row.offsetTop + row.offsetHeight > pane.scrollTop && row.offsetTop < pane.scrollTop + pane.clientHeight;
}

function scrollToMiddle(pane, row) {
  pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
}
