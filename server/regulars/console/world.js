// What the NPCs of a game share: lore, circles, templates and rumours.

import { get } from "./api.js";
import { rumourList } from "./company.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { count, nameOfNpc } from "./format.js";
import { SELDOM_MS, live, livePages } from "./live.js";
import { sharedLore } from "./lore.js";
import { listNpcs } from "./sidebar.js";
import { button, link, page, rowsOr, section } from "./widgets.js";

const MOST_RUMOURS = 100;

const npcLink = (id, name = id) => link("a.link", { npc: id }, {}, h("bdi", name));

export async function worldPage() {
  const card = async (title, load, draw) => section(title, null, await live(h("div.card"), SELDOM_MS, load, draw));
  const sections = await Promise.all([
    sharedLore(),
    card("Circles", () => get("admin/circles"), drawCircles),
    card("Templates and spawned NPCs", loadTemplates, drawTemplates),
    card("Rumours", () => get("admin/rumours", { limit: MOST_RUMOURS }), drawRumours),
  ]);
  return page("World", "What your NPCs share.", null, sections);
}

function drawCircles({ circles }) {
  const row = ({ name, npcs }) =>
    h(
      "li",
      h("span.said", name),
      h(
        "span.marks",
        npcs.map((id) => npcLink(id)),
      ),
    );
  return rowsOr(circles.map(row), "None. Put an NPC in a circle in its settings, to share news, lore and rumours.");
}

async function loadTemplates() {
  const [{ npcs }, spawned] = await Promise.all([listNpcs(), get("admin/npcs", { spawned: true, limit: 1 })]);
  return { templates: npcs.filter((npc) => npc.followers), hasSpawned: spawned.npcs.length > 0 };
}

function drawTemplates({ templates, hasSpawned }) {
  const row = (npc) => {
    const show = () => showNpcs(`Followers of ${npc.id}`, { template: npc.id });
    const label = npc.followers < 100 ? count(npc.followers, "follower") : "100+ followers";
    const followers = button(label, show, { "data-key": `followers ${npc.id}` });
    return h("li", h("span.said", npcLink(npc.id, nameOfNpc(npc))), followers);
  };
  const showSpawned = () => showNpcs("Spawned NPCs", { spawned: true });
  const spawned = h("li", h("span.said", "NPCs that the game spawned"), button("Show them", showSpawned));
  const none = "None. An NPC with a template follows that NPC's settings and lore, and has a memory of its own.";
  return rowsOr([...templates.map(row), ...(hasSpawned ? [spawned] : [])], none);
}

async function showNpcs(title, filter) {
  const load = (after) => get("admin/npcs", { ...filter, after });
  const row = (npc) =>
    h(
      "li",
      h("span.said", npcLink(npc.id, nameOfNpc(npc))),
      h("code", npc.id),
      npc.owner && h("small", `owned by ${npc.owner}`),
    );
  openDialog("drawer", title, await livePages("npcs", load, (npcs) => rowsOr(npcs.map(row), "None.")));
}

function drawRumours({ rumours }) {
  return [rumourList(rumours), rumours.length === MOST_RUMOURS && h("small", `The latest ${MOST_RUMOURS}.`)];
}
