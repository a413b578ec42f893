// What the game vouches for about one player: their standing with its reasons, their quests and their values.

import { get, path, send } from "./api.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { capital, signed } from "./format.js";
import { field } from "./forms.js";
import { OFTEN_MS, live, updateNow } from "./live.js";
import { badge, button, heading, iconButton, privateBadge, prose, stateBadge, when } from "./widgets.js";

const HIGHEST_SCORE = 100;
const MOST_UNFOLDED = 5;
const TONES = { hostile: "bad", wary: "accent", neutral: "plain", friendly: "good", devoted: "good" };

export async function recordsSection(npc, person) {
  const route = path`admin/npcs/${npc.id}/records/${person.id}`;
  const card = h("div.card.records");
  const change = async (body) => {
    await send("PATCH", route, { body });
    await updateNow(card);
  };
  const draw = (record) => [
    standing(record.standing),
    h("div.stack.roomy", quests(record, change), values(record, change)),
  ];
  return h(
    "section.stack",
    heading(
      "Records",
      button("Change standing", () => changeStanding(npc, person, change), { symbol: "edit" }),
      button("Set a value", () => setValue(change), { symbol: "plus" }),
    ),
    await live(card, OFTEN_MS, () => get(route), draw),
  );
}

const part = (title, content, none) => h("section.part", h("h3", title), content || h("small", prose(none)));

function standing({ score, tier, reasons }) {
  const row = ({ text, change, at }) =>
    h("li", h(`b.change.${change < 0 ? "worse" : "better"}`, signed(change)), h("span.said", text), when(at));
  const rest = reasons.slice(MOST_UNFOLDED);
  return part("Standing", [
    h("div.row", h("strong.score", signed(score)), badge(capital(tier), TONES[tier])),
    h("div.gauge", { "--share": (score + HIGHEST_SCORE) / (2 * HIGHEST_SCORE), "aria-hidden": "true" }),
    h("ul.rows", reasons.slice(0, MOST_UNFOLDED).map(row)),
    rest.length > 0 && h("details", h("summary", h("small", `${rest.length} more`)), h("ul.rows", rest.map(row))),
    !reasons.length && h("small", prose("No reasons. An action with `standing` gives one.")),
  ]);
}

function quests(record, change) {
  const row = ({ id, title, state }) =>
    h(
      "li",
      h("span.said", { title: id }, title),
      record.private.quests.includes(id) && privateBadge(),
      stateBadge(state),
      state === "open" &&
        button("Mark done", () => change({ quest: { id, state: "done" } }), { "data-key": `quest ${id}` }),
    );
  return part(
    "Quests",
    record.quests.length > 0 && h("ul.rows", record.quests.map(row)),
    "None. An action with `quest` opens one.",
  );
}

function values(record, change) {
  const row = ([key, value]) =>
    h(
      "li",
      h("span.said", key),
      record.private.values.includes(key) && privateBadge(),
      h("b.said", String(value)),
      iconButton(`Change ${key}`, "edit", () => setValue(change, key, value)),
    );
  const all = Object.entries(record.values);
  return part("Values", all.length > 0 && h("ul.rows", all.map(row)), "None. An action with `set` or `add` makes one.");
}

function changeStanding(npc, person, change) {
  const amount = h("input", {
    name: "standing",
    type: "number",
    step: "any",
    required: true,
    placeholder: "20 or -20",
  });
  const reason = h("input", { name: "reason", required: true, placeholder: "paid for the broken window" });
  return confirm({
    title: `How ${npc.name} regards ${person.name}`,
    content: [
      field("Change", amount, `It is added to the score, which shows from −${HIGHEST_SCORE} to +${HIGHEST_SCORE}.`),
      field("Reason", reason, `${npc.name} is told it.`),
    ],
    action: "Save",
    work: () => change({ standing: amount.valueAsNumber, reason: reason.value }),
  });
}

function setValue(change, key, before) {
  const name = h("input", { required: true, value: key, readonly: key !== undefined, placeholder: "debt" });
  const value = h("input", { value: before === undefined ? null : String(before), placeholder: "120" });
  const work = () => {
    value.name = `set.${name.value.trim()}`;
    name.name = `${value.name}.[key]`;
    return change({ set: { [name.value.trim()]: typeof before === "string" ? value.value : typed(value.value) } });
  };
  const content = [field("Name", name), field("Value", value, "Text, a number, true or false. Empty removes it.")];
  return confirm({ title: "Set a value", content, action: "Save", work });
}

/** A number or a boolean if the text is exactly that, so that "007" and a long id stay text. */
function typed(text) {
  if (text === "true" || text === "false") return text === "true";
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}
