// Lore that a player must earn: its condition in words, and the form that writes it.

import { path, send } from "./api.js";
import { edit } from "./dialogs.js";
import { h } from "./dom.js";
import { capital, listOf } from "./format.js";
import { field, select } from "./forms.js";
import { asType, likelyType } from "./values.js";

const TIERS = [
  ["", "Any"],
  ...["wary", "neutral", "friendly", "devoted"].map((tier) => [tier, `${capital(tier)} or up`]),
];
const STATES = ["done", "open", "failed"].map((state) => [state, capital(state)]);
const TESTS = { is: "is", at_least: "is at least", at_most: "is at most" };

/** `{gold: {at_least: 50}, guild: "Owls"}` gives `[["gold", "at_least", 50], ["guild", "is", "Owls"]]`. */
const comparisons = (values = {}) =>
  Object.entries(values).flatMap(([key, wanted]) =>
    Object.entries(typeof wanted === "object" ? wanted : { is: wanted }).map((test) => [key, ...test]),
  );

export function conditionInWords({ standing, quest, state, values }) {
  const parts = [
    standing && `standing is ${standing} or better`,
    quest && `the quest “${quest}” is ${state}`,
    ...comparisons(values).map(([key, test, value]) => `${key} ${TESTS[test]} ${value}`),
  ];
  return listOf(parts.filter(Boolean), Infinity);
}

/** `items` are the passages of one title, to change them. `taken` are the titles that a new one may not have. */
export function editEarned(npc, items, taken = []) {
  const { title: oldTitle, when: old = {} } = items[0] ?? {};
  const isNew = !items.length;
  const title = h("input", { name: "title", required: true, value: oldTitle, readonly: !isNew });
  const text = h("textarea", { name: "text", rows: 3, required: true }, items.map((item) => item.text).join("\n\n"));
  const [standing, state] = [select(TIERS, old.standing), select(STATES, old.state)];
  const quest = h("input", { value: old.quest });
  const rows = [...comparisons(old.values), []].map(valueRow);
  const work = () => {
    const name = title.value.trim();
    if (!name) throw new Error("title should have more than spaces.");
    if (taken.includes(name)) throw new Error("title belongs to other lore of this NPC. Choose another.");
    const values = {};
    for (const [key, test, value] of rows.flatMap((row) => row.read()))
      values[key] = test === "is" ? value : { ...(typeof values[key] === "object" && values[key]), [test]: value };
    const when = {
      ...(standing.value && { standing: standing.value }),
      ...(quest.value.trim() && { quest: quest.value.trim(), state: state.value }),
      ...(Object.keys(values).length > 0 && { values }),
    };
    if (!Object.keys(when).length) throw new Error("Choose a standing, a quest or a value that earns it.");
    return send("PUT", path`admin/npcs/${npc.id}/lore/${name}`, { body: { text: text.value, when } });
  };
  const content = [
    field("Title", title),
    field("Text", text, `${npc.name} is told it only while every player present meets all that you set below.`),
    h("div.fields", field("Standing", standing), field("Quest's id", quest), field("Quest's state", state)),
    rows.map((row) => row.element),
  ];
  return edit({ title: isNew ? "Add earned lore" : "Change earned lore", content, action: "Save", work });
}

function valueRow([oldKey, oldTest, oldValue], index) {
  const key = h("input", { value: oldKey });
  const test = select(Object.entries(TESTS), oldTest);
  const value = h("input", { name: `value${index}`, value: oldValue?.toString() });
  const read = () => {
    if (!key.value.trim() && !value.value.trim()) return [];
    if (!key.value.trim() || !value.value.trim()) throw new Error("A value needs both its name and what it should be.");
    // An unchanged value keeps its type, so that the text "12" does not become a number.
    const type = value.value === oldValue?.toString() ? typeof oldValue : likelyType(value.value);
    return [
      [key.value.trim(), test.value, asType(value.value.trim(), test.value === "is" ? type : "number", value.name)],
    ];
  };
  return { element: h("div.fields", field("Value's name", key), field("Test", test), field("Value", value)), read };
}
