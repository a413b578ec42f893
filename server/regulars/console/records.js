// What the game vouches for about one player: their standing with its reasons, their quests and their values.

import { get, path, send } from "./api.js";
import { askToRemove, edit } from "./dialogs.js";
import { h } from "./dom.js";
import { capital, signed } from "./format.js";
import { field } from "./forms.js";
import { OFTEN_MS, live, updateNow } from "./live.js";
import { TYPES, setValue } from "./values.js";
import { badge, button, iconButton, privateBadge, prose, rowsOr, section, stateBadge, when } from "./widgets.js";

const HIGHEST_SCORE = 100;
const MOST_UNFOLDED = 5;
const TONES = { hostile: "bad", wary: "accent", neutral: "plain", friendly: "good", devoted: "good" };

export async function recordsSection(npc, person) {
  const route = path`admin/npcs/${npc.id}/records/${person.id}`;
  const card = h("div.card.records");
  const save = (body) => send("PATCH", route, { body });
  const questOrder = new Set(); // As they were first shown, so that no row moves when its state changes.
  const draw = (record) => {
    for (const { id } of record.quests) questOrder.add(id);
    const inOrder = [...questOrder].flatMap((id) => record.quests.filter((quest) => quest.id === id));
    const move = (id, state) => save({ quest: { id, state } }).then(() => updateNow(card));
    return [standing(record, save), h("div.stack.roomy", quests(inOrder, record, move), values(record, save))];
  };
  const tools = [
    button("Change standing", () => changeStanding(npc, person, save), { symbol: "edit" }),
    button("Add a quest", async () => addQuest(await get(route), save), { symbol: "plus" }),
    button("Set a value", async () => setValue(save, (await get(route)).values), { symbol: "plus" }),
  ];
  return section("Records", tools, await live(card, OFTEN_MS, () => get(route), draw));
}

export const part = (title, ...content) => h("section.part", h("h3", title), content);

function standing({ standing: { score, tier, reasons }, standing_sum }, save) {
  const remove = (reason) => {
    const content = h("p.said", `${signed(reason.change)}: ${reason.text}`);
    return askToRemove("Remove this from their standing?", content, () => save({ remove_reason: reason }));
  };
  const row = (reason) =>
    h(
      "li",
      h(`b.change.${reason.change < 0 ? "worse" : "better"}`, signed(reason.change)),
      h("span.said", reason.text),
      when(reason.at),
      iconButton(`Remove “${reason.text}”`, "trash", () => remove(reason)),
    );
  const rest = reasons.slice(MOST_UNFOLDED);
  const beyond = `The changes add up to ${signed(standing_sum)}, and the next is added to that.`;
  return part(
    "Standing",
    h("div.row", h("strong.score", signed(score)), badge(capital(tier), TONES[tier])),
    standing_sum !== score && h("small", beyond),
    h("div.gauge", { "--share": (score + HIGHEST_SCORE) / (2 * HIGHEST_SCORE), "aria-hidden": "true" }),
    h("ul.rows", reasons.slice(0, MOST_UNFOLDED).map(row)),
    rest.length > 0 && h("details", h("summary", h("small", `${rest.length} more`)), h("ul.rows", rest.map(row))),
    !reasons.length && h("small", prose("No reasons. An action with `standing` gives one.")),
  );
}

function quests(all, record, move) {
  const row = ({ id, title, state }) => {
    const to = (label, next) => button(label, () => move(id, next), { "data-key": `quest ${id} ${next === "failed"}` });
    return h(
      "li",
      h("span.said", { title: id }, title),
      record.private.quests.includes(id) && privateBadge(),
      stateBadge(state),
      state === "open" ? [to("Mark done", "done"), to("Fail", "failed")] : to("Reopen", "open"),
    );
  };
  return part("Quests", rowsOr(all.map(row), "None. An action with `quest` opens one."));
}

function values(record, save) {
  const row = ([key, value]) =>
    h(
      "li",
      h("span.said", key),
      record.private.values.includes(key) && privateBadge(),
      h("b.said", String(value)),
      badge(TYPES[typeof value]),
      iconButton(`Change ${key}`, "edit", () => setValue(save, record.values, key)),
    );
  return part(
    "Values",
    rowsOr(Object.entries(record.values).map(row), "None. An action with `set` or `add` makes one."),
  );
}

function changeStanding(npc, person, save) {
  const amount = h("input", {
    name: "standing",
    type: "number",
    step: "any",
    required: true,
    placeholder: "20 or -20",
  });
  const reason = h("input", { name: "reason", required: true, placeholder: "paid for the broken window" });
  return edit({
    title: `How ${npc.name} regards ${person.name}`,
    content: [
      field("Change", amount, `It is added to the score, which shows from −${HIGHEST_SCORE} to +${HIGHEST_SCORE}.`),
      field("Reason", reason, `${npc.name} is told it.`),
    ],
    action: "Save",
    work: () => save({ standing: amount.valueAsNumber, reason: reason.value }),
  });
}

function addQuest(record, save) {
  const id = h("input", { name: "quest.id", required: true, placeholder: "pelts" });
  const title = h("input", { name: "quest.title", placeholder: "Five wolf pelts" });
  const work = () => {
    const quest = { id: id.value.trim(), title: title.value, state: "open" };
    if (record.quests.some((each) => each.id === quest.id)) throw new Error("quest.id belongs to one of their quests.");
    return save({ quest });
  };
  const content = [field("Id", id, "What your game calls it."), field("Title", title)];
  return edit({ title: "Add a quest", content, action: "Add", work });
}
