// Replies and tokens by day or week, of one NPC or of the whole game.

import { get } from "./api.js";
import { h } from "./dom.js";
import { DAY_S, number, utcDay } from "./format.js";
import { SELDOM_MS, live } from "./live.js";
import { choices, empty, section } from "./widgets.js";

const [DAYS_SHOWN, WEEKS_SHOWN] = [14, 8];
const GROUPINGS = [
  ["day", "By day"],
  ["week", "By week"],
];
const COLUMNS = Object.entries({
  answered: "Answered",
  skipped: "Failed or skipped",
  input_tokens: "Tokens in",
  cached_tokens: "Cached",
  output_tokens: "Tokens out",
  summarizer_tokens: "Tokens for notes",
});

const sinceMonday = (seconds) => (new Date(seconds * 1000).getUTCDay() + 6) % 7;

export async function costSection(route) {
  const isWeekly = route.per === "week";
  const load = () => {
    const days = isWeekly ? 7 * (WEEKS_SHOWN - 1) + sinceMonday(Date.now() / 1000) + 1 : DAYS_SHOWN;
    return get("admin/replies/totals", { by: "day", days, npc_id: route.npc });
  };
  const label = ({ key }) => {
    const at = Date.parse(key) / 1000;
    return isWeekly ? `Week of ${utcDay(at - sinceMonday(at) * DAY_S)}` : utcDay(at);
  };
  const row = ([title, days]) => {
    const sums = COLUMNS.map(([column]) => days.reduce((sum, day) => sum + day[column], 0));
    return h(
      "tr",
      h("th", { scope: "row" }, title),
      sums.map((sum) => h("td", number(sum))),
    );
  };
  const draw = ({ totals }) => {
    if (!totals.length) return empty("Nothing spent lately", "Replies and their tokens are counted here.");
    const titles = ["In UTC", ...COLUMNS.map(([, title]) => title)].map((title) => h("th", { scope: "col" }, title));
    const rows = [...Map.groupBy(totals, label), [isWeekly ? `${WEEKS_SHOWN} weeks` : `${DAYS_SHOWN} days`, totals]];
    return h("div.wide", h("table.runs.cost", h("thead", h("tr", titles)), h("tbody", rows.map(row))));
  };
  const tools = choices("Period", GROUPINGS, isWeekly ? "week" : "day", (per) => ({ ...route, per }));
  return section("Replies and cost", tools, await live(h("div.card.flush"), SELDOM_MS, load, draw));
}
