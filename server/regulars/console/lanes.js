// A lane for each participant: when they were there, and when they spoke. Each entry takes the same width.

import { h } from "./dom.js";
import { count, moment } from "./format.js";
import { showPeople } from "./people.js";
import { playerRoute } from "./route.js";
import { avatar, hue, link } from "./widgets.js";

const MOST_LANES = innerHeight < 760 ? 4 : 7; // A low window needs the room for the lines.

const isPublicLine = (entry) => entry.audience && !entry.private_to;

export function lanes(npc, { entries, present, has_later }, nameOf, jumpTo) {
  const own = `npc:${npc.id}`;
  const rosters = rostersOf(entries, has_later ? [] : present);
  const linesOf = (id) => entries.filter((entry) => entry.audience && entry.participant === id);
  const everyone = [...new Set(rosters.flatMap((roster) => [...roster]))].filter((id) => id !== own);
  const talkers = new Set(everyone.toSorted((a, b) => linesOf(b).length - linesOf(a).length).slice(0, MOST_LANES));

  const track = (attributes, ...marks) => {
    const onclick = (event) => jumpTo(indexAt(event, entries.length));
    return h("div.track", { onclick, "aria-hidden": "true", ...attributes }, marks);
  };
  const lane = (id) => {
    const name = [avatar(id, nameOf(id), "small"), h("bdi.clipped", nameOf(id))];
    const stays = stretches(rosters.map((roster) => (id === own ? roster.size > 0 : roster.has(id))));
    return [
      id === own ? h("span.label", name) : link("a.label", playerRoute(npc.id, id), {}, name),
      track(
        { "--hue": hue(id), "data-lane": id },
        stays.map((stretch) => mark("i.stay", stretch)),
        linesOf(id).map((line) => mark(`i.spoke.${kindOf(line)}`, { from: entries.indexOf(line), title: line.text })),
      ),
    ];
  };
  const scenes = stretches(entries.map((entry) => entry.scene));
  const runs = stretches(runsOf(entries));
  const unshown = everyone.length - talkers.size;
  const showEveryone = () => showPeople(npc, "Everyone on this page", everyone, nameOf);
  return h(
    "div.lanes",
    { "--entries": entries.length, role: "group", "aria-label": "Who was present", "data-arrows": true },
    h("small.label", "Scenes"),
    track(
      {},
      scenes.map((each) =>
        mark("i.scene", each, entries.slice(each.from, each.to + 1).find((entry) => entry.place)?.place),
      ),
    ),
    [...everyone.filter((id) => talkers.has(id)), own].map(lane),
    h("small.label", "Compacted"),
    track(
      {},
      runs.map((each) => mark("i.run", { ...each, title: `Run ${each.value}` })),
    ),
    h(
      "small.label",
      unshown > 0 && h("button.link", { "data-key": "others", onclick: showEveryone }, `+ ${count(unshown, "other")}`),
    ),
    h("div.axis", h("small", moment(entries[0].timestamp)), h("small", moment(entries.at(-1).timestamp))),
    h("div.window"),
  );
}

const kindOf = (line) => (line.private_to ? "private" : line.milestone ? "milestone" : "open");

function mark(selector, { from, to = from, title }, text) {
  return h(selector, { "--from": from, "--length": to - from + 1, title: title ?? text }, text);
}

function indexAt(event, length) {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  return Math.max(0, Math.floor(((event.clientX - left) / width) * length));
}

/** Who was there at each entry. A line's audience is the truth, and arrivals and departures fill the gaps. */
function rostersOf(entries, presentAtTheEnd) {
  let here = rosterAtTheStart(entries, presentAtTheEnd);
  return entries.map((entry) => {
    if (entry.type === "group_dissolved") here = new Set();
    else if (entry.type === "group_formed" || isPublicLine(entry)) here = new Set(entry.participants ?? entry.audience);
    else if (entry.type === "member_joined") here = new Set(here).add(entry.participant);
    const during = here;
    if (entry.type === "member_left") here = new Set([...here].filter((id) => id !== entry.participant));
    return during;
  });
}

/** A page can begin in the middle of a visit, so this works back from the first entry that names everyone. */
function rosterAtTheStart(entries, presentAtTheEnd) {
  const index = entries.findIndex((entry) => isPublicLine(entry) || entry.type.startsWith("group_"));
  const here = new Set(index < 0 ? presentAtTheEnd : entries[index].audience);
  for (const { type, participant } of (index < 0 ? entries : entries.slice(0, index)).toReversed()) {
    if (type === "member_joined") here.delete(participant);
    if (type === "member_left") here.add(participant);
  }
  return here;
}

/** The run that each entry falls in. An arrival between two lines of one run does not break it. */
function runsOf(entries) {
  const lineFrom = (index, step) => {
    while (entries[index] && !entries[index].audience) index += step;
    return entries[index];
  };
  return entries.map((_, index) => lineFrom(index, -1)?.run === lineFrom(index, 1)?.run && lineFrom(index, 1)?.run);
}

/** The stretches over which a value stays the same, and is truthy. */
function stretches(values) {
  const found = [];
  values.forEach((value, index) => {
    if (value && value === values[index - 1]) found.at(-1).to = index;
    else if (value) found.push({ value, from: index, to: index });
  });
  return found;
}
