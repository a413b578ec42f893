// How fast the disk fills, and what to set.

import { get } from "./api.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { SELDOM_MS, live } from "./live.js";
import { prose, section, stat } from "./widgets.js";

const LONGEST_FORECAST_DAYS = 3650;

const size = (bytes) => (bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e6).toFixed(1)} MB`);

export async function diskSection() {
  return section("Disk", null, await live(h("div.card.stack.disk"), SELDOM_MS, () => get("admin/disk"), draw));
}

function draw({ bytes, bytes_per_day, free_bytes, days_left, advice }) {
  return [
    h(
      "dl.stats",
      stat("All games take", size(bytes)),
      stat("Growth", bytes_per_day === null ? "Known after an hour" : `${size(bytes_per_day)} a day`),
      free_bytes !== null && stat("Free", size(free_bytes)),
      days_left !== null &&
        stat("Full in", days_left > LONGEST_FORECAST_DAYS ? "Over 10 years" : count(days_left, "day")),
    ),
    advice && h("p.muted", prose(advice), " For one NPC, set “Delete lines after” in its settings."),
  ];
}
