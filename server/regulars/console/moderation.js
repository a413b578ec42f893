// Concerns, hidden lines and muted players.

import { get, path, send } from "./api.js";
import { edit, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { capital, isNpc, moment } from "./format.js";
import { OFTEN_MS, live, livePages, updateAll } from "./live.js";
import { entryRoute, playerRoute } from "./route.js";
import { badge, button, choices, empty, link, named, page, rowsOr, section, toast, when } from "./widgets.js";

const [MOST_COUNTED, MOST_NAMED] = [99, 30];
const KINDS = { self_harm: "Self-harm", harmed_at_home: "Harmed at home", unsafe_contact: "Unsafe contact" };
const STATES = ["new", "seen", "mistaken"].map((state) => [state, capital(state)]);
const WITHHELD = {
  concern: "Concern",
  hidden: "Hidden",
  muted: "Said while muted",
  speaker_muted: "Speaker is muted",
  answer: "Answers a withheld line",
};

export const withheldBadges = (reasons = []) =>
  reasons.map((reason) => h("span", { title: "No NPC is told this line" }, badge(WITHHELD[reason], "bad")));

/** The number of new concerns, as a badge. */
export function concernCount() {
  const load = async () => {
    const { concerns, next } = await get("admin/concerns", { state: "new", limit: MOST_COUNTED });
    return next ? `${MOST_COUNTED}+` : concerns.length;
  };
  return live(h("span.count"), OFTEN_MS, load, (many) => many !== 0 && badge(`${many} new`, "bad"));
}

export async function concernsPage(route) {
  const state = route.state ?? "new";
  const load = (after) => get("admin/concerns", { state, after });
  const none = empty(
    `No ${state} concerns`,
    "Regulars can miss real distress, so keep Roblox's own reporting in view.",
  );
  const [concerns, mutes] = await Promise.all([
    livePages("concerns", load, (all) => (all.length ? h("ul.rows.concerns", all.map(concernRow)) : none)),
    live(h("div.card.mutes"), OFTEN_MS, muteLoader(), drawMutes),
  ]);
  const states = choices("Which concerns", STATES, state, (state) => ({ view: "concerns", state }));
  const content = [h("div.card", concerns), section("Muted players", null, mutes)];
  return page("Concerns", "Lines that read as real distress. No NPC is told them.", states, content);
}

function concernRow({ id, npc_id, who, kind, at, text, state }) {
  const mark = (label, next) => {
    const work = async () => {
      await send("PATCH", path`admin/concerns/${id}`, { body: { state: next } });
      toast(`Moved to “${capital(next)}”.${next === "mistaken" ? " It is an ordinary line now." : ""}`);
      await updateAll();
    };
    return state !== next && button(label, work, { "data-key": `concern ${id} ${next}` });
  };
  const speaker = link("a", playerRoute(npc_id, who.id), {}, named(who));
  const about = h("small", `UserId ${who.id} · near ${npc_id} · ${moment(at)}`);
  return h(
    "li",
    h("div", h("div.byline", badge(KINDS[kind] ?? kind, "bad"), speaker, about), h("p.said", text)),
    link("a.button", entryRoute(npc_id, id), {}, "Show in the timeline"),
    [mark("Mark as new", "new"), mark("Mark as seen", "seen"), mark("Not a concern", "mistaken")],
  );
}

/** Gives a function that loads the muted players. It looks each name up once, and a stranger has none. */
function muteLoader() {
  const names = new Map();
  return async () => {
    const { mutes } = await get("admin/mutes");
    for (const { id } of mutes.slice(0, MOST_NAMED).filter(({ id }) => !names.has(id))) {
      const { players } = await get("admin/players", { search: id });
      names.set(id, players.find((each) => each.id === id)?.name);
    }
    return mutes.map((mute) => ({ ...mute, name: names.get(mute.id) }));
  };
}

function drawMutes(mutes) {
  const row = ({ id, name, since }) =>
    h(
      "li",
      h("span.said", name && [named({ id, name }), " "], h("small", `UserId ${id}`)),
      when(since),
      muteButton({ id, name: name ?? `UserId ${id}` }, true),
    );
  return rowsOr(mutes.map(row), "Nobody. Mute a player from their page, or from one of their lines.");
}

export const isMuted = async (id) => (await get("admin/mutes")).mutes.some((each) => each.id === id);

export function muteButton({ id, name }, muted, done = () => {}) {
  const action = muted ? "Unmute" : "Mute";
  const effect = muted
    ? "NPCs answer them again, and recall what they said before the mute. What they said while muted stays out."
    : "No NPC will answer them, or use anything that they have said. The journal keeps it, and you can unmute them.";
  const work = () => send("PATCH", path`admin/players/${id}`, { body: { muted: !muted } });
  const ask = async () =>
    (await edit({ title: `${action} ${name}?`, content: h("p", effect), action, work })) && done();
  return button(action, ask, { "data-key": `mute ${id}` });
}

export async function moderateLine(npc, { ref, participant: id, name, text, withheld }) {
  const hidden = Boolean(withheld?.includes("hidden"));
  const toggle = async () => {
    await send("PATCH", path`admin/npcs/${npc.id}/journal/${ref}`, { body: { hidden: !hidden } });
    dialog.close();
    await updateAll();
  };
  const mute = !isNpc(id) && muteButton({ id, name }, await isMuted(id), () => dialog.close());
  const dialog = openDialog(
    "modal",
    "This line",
    h("div.inset", h("div.byline", named({ id, name }), withheldBadges(withheld)), h("p.said", text)),
    h("p.muted", `If you hide it, ${npc.name} forgets it, with its answer and its notes. You can show it again.`),
    h("div.buttons", mute, button(hidden ? "Show it again" : "Hide the line", toggle, { kind: "primary" })),
  );
}
