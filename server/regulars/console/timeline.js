// An NPC's groups, and the history of the chosen one.

import { get, path } from "./api.js";
import { h } from "./dom.js";
import { finder } from "./finder.js";
import { count, listOf, namer, placeOf, shortServer } from "./format.js";
import { lanes } from "./lanes.js";
import { OFTEN_MS, live, updateNow, waitingFor } from "./live.js";
import { showPeople } from "./people.js";
import { href, lineRoute, refresh } from "./route.js";
import { keepReadingPosition } from "./scrolling.js";
import { transcript } from "./transcript.js";
import { avatars, badge, button, empty, link, when } from "./widgets.js";

const [GROUPS_AT_FIRST, MOST_GROUPS] = [100, 1000];

const endOf = (group) => group.emptied_at ?? group.changed;

/** The live groups first, and then those that ended last. */
export async function listGroups(npc, limit = GROUPS_AT_FIRST) {
  const page = (all) => get(path`admin/npcs/${npc.id}/groups`, { all, recent: true, limit });
  const [peopled, recent] = await Promise.all([page(false), page(true)]);
  const groups = new Map([...peopled.groups, ...recent.groups].map((group) => [group.server_id, group]));
  // In a fixed order, so that a busy game does not shuffle the list under the pointer.
  const open = [...groups.values()].filter((group) => group.members.length);
  const ended = [...groups.values()].filter((group) => !group.members.length).sort((a, b) => endOf(b) - endOf(a));
  return [...open.sort((a, b) => a.server_id.localeCompare(b.server_id)), ...ended];
}

export async function timelineView(route, npc) {
  if (route.entry) {
    const [entry] = (await get(path`admin/npcs/${npc.id}/journal`, { after: route.entry - 1, limit: 1 })).entries;
    if (entry?.ref !== Number(route.entry))
      return h("div.card", empty("That line is gone", "It was pruned or erased."));
    Object.assign(route, lineRoute(npc.id, entry.server_id, entry.turn), { entry: null });
  }
  route.server ??= (await listGroups(npc))[0]?.server_id;
  if (!route.server) {
    const none = empty("Nobody has come near yet", "A group forms when a player approaches this NPC.");
    return waitingFor(async () => (await listGroups(npc)).length > 0, none);
  }
  return finder(route, npc, async () => {
    const picker = h("nav.picker", { "aria-label": "Groups", "data-arrows": true });
    let limit = GROUPS_AT_FIRST;
    const more = () => {
      limit = Math.min(2 * limit, MOST_GROUPS);
      return updateNow(picker);
    };
    const draw = (groups) => [
      groups.map((group) => groupLink(npc, group, group.server_id === route.server)),
      groups.length >= limit && h("small", `The ${groups.length} latest. Search, or jump to a time, for older ones.`),
      groups.length >= limit && limit < MOST_GROUPS && button("Show more groups", more),
    ];
    return h(
      "div.split",
      await Promise.all([live(picker, OFTEN_MS, () => listGroups(npc, limit), draw), history(route, npc)]),
    );
  });
}

function groupLink(npc, group, chosen) {
  const { server_id, members, status, turns, failures } = group;
  const nameOf = namer(Object.fromEntries(members.map(({ id, name }) => [id, name])));
  const ids = members.map(({ id }) => id);
  return link(
    "a.group",
    { npc: npc.id, view: "timeline", server: server_id },
    { "aria-current": chosen && "true" },
    h(
      "div.row",
      h("b.clipped", shortServer(server_id)),
      ids.length ? h("span.present", "live") : h("small", when(endOf(group))),
    ),
    h("small.clipped", [status.location ?? status.region, count(turns, "line")].filter(Boolean).join(" · ")),
    ids.length > 0 && h("div.who", avatars(ids, nameOf, 4), h("small.clipped", listOf(ids.map(nameOf), 3))),
    failures > 0 && badge("Compaction is failing", "bad"),
  );
}

function history(route, npc) {
  const element = h("section.card.history", { "aria-label": "History" });
  const query = { server_id: route.server, side: route.side, turn: route.turn, ref: route.ref };
  let shown;
  let held = null; // While the reader looks back, the page keeps its first entry, however many new ones come.
  const onReading = (isReading) => {
    const { turn, ref } = shown.entries[0];
    if (isReading) held ??= !route.turn ? { side: "after", turn, ref: ref - 1 } : null;
    else if (!shown.has_later) held = null;
  };
  const load = () => get(path`admin/console/npcs/${npc.id}/timeline`, { ...query, ...held });
  const jumpTo = keepReadingPosition(element, route.side === "after", onReading);
  const draw = (page) => {
    shown = page;
    const nameOf = namer(page.names);
    const none = empty("No entries here", "They may have been pruned or erased, or this NPC was never on that server.");
    return [
      summary(route, npc, page, nameOf),
      page.entries.length ? [lanes(npc, page, nameOf, jumpTo), transcript(route, npc, page, nameOf)] : none,
    ];
  };
  return live(element, OFTEN_MS, load, draw);
}

function summary(route, npc, { entries, has_earlier, has_later, present, status }, nameOf) {
  const group = { npc: npc.id, view: "timeline", server: route.server, line: route.line, last: route.last };
  // All three are always there, so that none takes another's place under the pointer.
  const pageLink = (label, isOffered, side, entry) => {
    if (!isOffered) return h("span.button", { "aria-disabled": "true" }, label);
    const target = { ...group, ...(entry && { side, turn: entry.turn, ref: entry.ref }) };
    const onclick = () => href(target) === location.hash && refresh();
    return link("a.button", target, { "data-key": label, onclick }, label);
  };
  const showRoster = () => showPeople(npc, `Near ${npc.name} now`, present, nameOf);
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
      present.length > 0 && button(`${present.length} nearby`, showRoster, { symbol: "players", "data-key": "roster" }),
      pageLink("Earlier", has_earlier && entries.length, "before", entries[0]),
      pageLink("Later", has_later && entries.length, "after", entries.at(-1)),
      pageLink("Latest", has_later || route.turn),
    ),
  );
}
