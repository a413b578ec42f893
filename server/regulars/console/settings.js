// The settings of one NPC.

import { get, path, send } from "./api.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { countedField, field, form, select } from "./forms.js";
import { manageCard } from "./manage.js";
import { refresh } from "./route.js";
import { forgetChanges, trackChanges } from "./unsaved.js";
import { button, toast } from "./widgets.js";

const LONGEST_PERSONA = 8000;

// Each of these makes a field from a setting's name, label, value and hint.
const text = (name, label, value, hint) => field(label, h("input", { name, value }), hint);
const persona = (name, label, value, hint) =>
  countedField(label, h("textarea", { name, rows: 5 }, value), hint, LONGEST_PERSONA);
const amount = (name, label, value, hint) =>
  field(label, h("input", { name, value, type: "number", step: "any" }), hint);
const long = (name, label, value, hint) => field(label, h("textarea", { name, rows: 3 }, value), hint);
const lines = (name, label, values, hint) => long(name, label, values.join("\n"), hint);
const oneOf = (options) => (name, label, value, hint, inherited) => {
  // An empty setting follows the default, so the empty choice says what that is.
  const offered = "" in options && inherited ? { ...options, "": `The default (${options[inherited]})` } : options;
  return field(label, select(Object.entries(offered), String(value ?? ""), { name }), hint);
};
const onOrOff = oneOf({ false: "Off", true: "On" });

const VOICES = { "": "Not set", model: "A model", letta: "A Letta agent" };
const DISCRETIONS = {
  witnessed: "Witnessed: someone heard",
  strict: "Strict: everyone heard",
  open: "Open: all but whispers",
};
const SPANS = { lasting: "Lasting", records: "Records: only those last", session: "Session: until they quit" };
const PERSONAL_DATA = { mask: "Mask it", keep: "Keep it" };

const SECTIONS = {
  Character: [
    ["name", "Name", text, "What players call it."],
    ["voice", "Voice", oneOf(VOICES), "What writes its replies."],
    ["model", "Model", text, "For the voice “A model”. Empty: the service's own."],
    ["replies_per_minute", "Replies a minute", amount, "For each player. 0 is no limit."],
    ["persona", "Persona", persona, "Who the NPC is, for the model that writes its replies."],
  ],
  "Among other NPCs": [
    ["template", "Template", text, "The id of the NPC whose settings and lore it follows."],
    ["owner", "Owner", text, "A UserId. Erasing that player deletes this NPC."],
    ["rumour_delay_s", "Rumours travel after", amount, "Seconds before its circles hear one."],
    ["circles", "Circles", lines, "One on each line. A circle shares news, lore and rumours."],
  ],
  "What it remembers": [
    ["discretion", "Discretion", oneOf(DISCRETIONS), "Who of those present must have heard a line for it to come up."],
    ["memory_span", "Memory", oneOf(SPANS), "How long it knows a player."],
    ["personal_data", "Personal data", oneOf(PERSONAL_DATA), "A player's real address, school, age and the like."],
    ["standing_half_life_days", "Standing halves after", amount, "Days. 0: it never fades."],
  ],
  Safety: [["help_text", "Help text", long, "Shown in place of an answer to a player in distress."]],
  Greetings: [
    ["grace_s", "Same visit within", amount, "Seconds. Coming back this soon is no new visit."],
    ["greet_cooldown_s", "Greeting cooldown", amount, "Seconds before a player is greeted again."],
  ],
  "Notes and disk": [
    ["compact_every", "Compact every", amount, "Lines, which become notes. 0 is off."],
    ["reflect_every", "Reflect every", amount, "Lines. Old notes become summaries. 0 is off."],
    ["archive_after_days", "Archive after", amount, "Days. Archived lines can still be found."],
    ["prune_after_days", "Delete lines after", amount, "Days. Notes and records stay. 0: never."],
    ["trace", "Keep model calls", onOrOff, "With each run, chat included."],
  ],
  Letta: [
    ["letta.agent_id", "Agent to adopt", text, "The id of an agent that you have."],
    ["letta.model", "Or a new agent's model", text, "With both empty, Letta is not used."],
    ["letta.server_id", "Server to follow", text, "Empty: no one server."],
    ["letta.announce", "Announce arrivals", onOrOff, "Each one costs a model step."],
    ["letta.restricted", "Earlier talk in blocks", onOrOff, "Only for a Restricted (18+) game."],
  ],
};

export async function settingsView(_, npc) {
  const { template } = npc.settings;
  const inherited = await get(template ? path`admin/npcs/${template}` : "admin/defaults");
  const valueOf = (name) => name.split(".").reduce((part, key) => part?.[key], npc.settings);
  const section = ([title, settings]) =>
    h(
      "fieldset.card",
      h("legend", h("h2", title)),
      settings.map(([name, label, make, hint]) => make(name, label, valueOf(name), hint, inherited[name])),
    );
  const save = async () => {
    const body = changes(before, read());
    const work = () => send("PATCH", path`admin/npcs/${npc.id}`, { body });
    const content = losses(npc, body).map((loss) => h("p", loss));
    const question = { title: "Let it forget?", content, action: "Save", kind: "danger", work };
    const saved = await (content.length ? confirm(question) : work());
    if (!saved) return;
    toast(["Saved.", ...defaultsTaken(body, saved)].join(" "));
    startAfresh();
  };
  const buttons = h(
    "div.buttons",
    h("small.when-saved", "A field that you empty goes back to the game's default."),
    h("b.when-unsaved", "You have unsaved changes."),
    button("Discard", startAfresh, { kind: "when-unsaved" }),
    h("button.button.primary", { "data-key": "save" }, "Save"),
  );
  const element = trackChanges(form("form.stack.settings", save, Object.entries(SECTIONS).map(section), buttons));
  const read = () => Object.fromEntries(new FormData(element));
  const before = read();
  return h("div.stack.roomy", element, manageCard(npc));
}

function startAfresh() {
  forgetChanges();
  refresh();
}

/** Only what was changed is sent, so that the rest goes on following the game's defaults. */
function changes(before, now) {
  const changed = Object.keys(now).filter((name) => now[name] !== before[name]);
  const isLetta = (name) => name.startsWith("letta.");
  const body = Object.fromEntries(changed.filter((name) => !isLetta(name)).map((name) => [name, now[name] || null]));
  if (body.circles)
    body.circles = body.circles
      .split("\n")
      .map((each) => each.trim())
      .filter(Boolean);
  if (!changed.some(isLetta)) return body;
  // The link to Letta is one setting, and is sent whole.
  const parts = Object.entries(now).filter(([name, value]) => isLetta(name) && !["", "false"].includes(value));
  return { ...body, letta: Object.fromEntries(parts.map(([name, value]) => [name.split(".")[1], value])) };
}

/** Names the settings that were emptied, and that a default now fills. */
function defaultsTaken(body, saved) {
  return Object.values(SECTIONS)
    .flat()
    .filter(([name]) => body[name] === null && String(saved[name] ?? "") !== "")
    .map(([, label]) => `“${label}” now follows the default.`);
}

/** What these changes will delete for good. */
function losses(npc, { memory_span, prune_after_days }) {
  return [
    memory_span === "session" &&
      `${npc.name} will erase each player when they quit, with all that they have said so far.`,
    memory_span === "records" &&
      `${npc.name} will forget what each player said when they quit, and keep only their records.`,
    prune_after_days > 0 && `Lines older than ${prune_after_days} days will be deleted for good. Their notes stay.`,
  ].filter(Boolean);
}
