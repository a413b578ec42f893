// The settings of one NPC that bear on its memory and manner.

import { path, send } from "./api.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { refresh } from "./route.js";
import { field, form, heading, select, toast } from "./widgets.js";

const text = (value) => h("input", { value, maxlength: 128 });
const paragraph = (value) => h("textarea", { rows: 4, maxlength: 8000 }, value);
const amount = (value) => h("input", { type: "number", min: 0, step: "any", value });
const oneOf = (options) => (value) => select(Object.entries(options), String(value));

const DISCRETIONS = {
  witnessed: "Witnessed: someone heard",
  strict: "Strict: everyone heard",
  open: "Open: all but whispers",
};
const FIELDS = [
  ["name", "Name", text],
  ["discretion", "Discretion", oneOf(DISCRETIONS), "Which lines may be brought up."],
  ["memory_span", "Memory", oneOf({ lasting: "Lasting", session: "Session: until they quit" })],
  ["persona", "Persona", paragraph, "Who the NPC is, for the model that speaks its replies."],
  ["compact_every", "Compact every", amount, "Turns. 0 is off."],
  ["reflect_every", "Reflect every", amount, "Turns. 0 is off."],
  ["archive_after_days", "Archive after", amount, "Days."],
  ["grace_s", "Grace", amount, "Seconds in which a return is the same visit."],
  ["greet_cooldown_s", "Greeting cooldown", amount, "Seconds."],
  ["replies_per_minute", "Replies a minute", amount, "For each player. 0 is no limit."],
  ["trace", "Trace", oneOf({ false: "Off", true: "On" }), "Keeps each run's model calls."],
];

export function settingsView(_, npc) {
  const inputs = FIELDS.map(([name, label, make, hint]) => {
    const input = make(npc.settings[name]);
    return { name, input, before: input.value, element: field(label, input, hint) };
  });
  const save = async () => {
    // Only what was changed is sent, so that the rest goes on following the game's defaults.
    const changed = inputs.filter(({ input, before }) => input.value !== before);
    const body = Object.fromEntries(changed.map(({ name, input }) => [name, input.value || null]));
    const work = () => send("PATCH", path`admin/npcs/${npc.id}`, { body });
    if (!(await (body.memory_span === "session" ? confirmForgetting(npc, work) : work()))) return;
    toast("Saved.");
    refresh();
  };
  const buttons = h("div.buttons", h("button.button.primary", { "data-key": "save" }, "Save"));
  return h(
    "section.stack",
    heading("Settings"),
    form(
      "form.card.stack.settings",
      save,
      inputs.map(({ element }) => element),
      buttons,
    ),
    h("small", "A field that you empty goes back to the game's default."),
  );
}

function confirmForgetting(npc, work) {
  const content = h("p", `${npc.name} will erase each player when they quit, with all that they have said so far.`);
  return confirm({ title: "Forget players who quit?", content, action: "Save", kind: "danger", work });
}
