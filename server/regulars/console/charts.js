// Four small charts, of one NPC or of the whole game.

import { get } from "./api.js";
import { h } from "./dom.js";
import { clock, count, duration, number, utcDay } from "./format.js";
import { stepFrom } from "./keyboard.js";
import { SELDOM_MS, live } from "./live.js";
import { choices, section } from "./widgets.js";

const SPANS = [
  ["hour", "Hour"],
  ["day", "Day"],
  ["month", "30 days"],
];
const mean = ({ count, total }) => total / count;

// A bar has a solid part and, behind it, a pale one. `read` gives both heights, and what to say of them.
const CHARTS = [
  {
    title: "Events",
    hue: 65,
    about: "Lines in solid; arrivals, departures and scene changes in pale",
    measures: ["lines", "happenings"],
    unit: number,
    read: (lines, others) => {
      const all = lines.total + others.total;
      return { solid: lines.total, pale: all, figure: number(all), detail: count(lines.total, "line") };
    },
  },
  {
    title: "Context size",
    hue: 250,
    about: "Characters: the mean in solid, the largest in pale",
    measures: ["context_chars"],
    unit: number,
    read: (sizes) => meanAndMost(sizes, number, "context"),
  },
  {
    title: "Compaction lag",
    hue: 300,
    about: "From a run's last line to its notes: the mean and the longest",
    measures: ["lag_s"],
    unit: duration,
    read: (lags) => meanAndMost(lags, duration, "run"),
  },
  {
    title: "Tokens for notes",
    hue: 160,
    about: "A model's, as the summarizer. The built-in one spends none",
    measures: ["tokens"],
    unit: number,
    read: ({ count: runs, total }) => ({
      solid: total,
      pale: total,
      figure: number(total),
      detail: count(runs, "model run"),
    }),
  },
];

export async function chartsView(route) {
  const span = SPANS.some(([id]) => id === route.span) ? route.span : "day";
  const load = () => get("admin/console/activity", { npc_id: route.npc, span });
  const draw = (activity) => CHARTS.map((each) => chart(each, activity));
  const tools = choices("Span", SPANS, span, (span) => ({ ...route, span }));
  return section("Activity", tools, await live(h("div.charts"), SELDOM_MS, load, draw));
}

function meanAndMost(bucket, unit, noun) {
  if (!bucket.count) return { solid: 0, pale: 0, figure: "–", detail: `no ${noun}s` };
  const detail = `up to ${unit(bucket.most)} · ${count(bucket.count, noun)}`;
  return { solid: mean(bucket), pale: bucket.most, figure: unit(mean(bucket)), detail };
}

function combined(buckets) {
  const add = (a, b) => ({ count: a.count + b.count, total: a.total + b.total, most: Math.max(a.most, b.most) });
  return buckets.reduce(add);
}

function chart({ title, hue, about, measures, unit, read }, { start, step_s, series }) {
  const columns = measures.map((measure) => series[measure]);
  const points = columns[0].map((_, index) => read(...columns.map((column) => column[index])));
  const whole = read(...columns.map(combined));
  const top = Math.max(...points.map((point) => point.pale));
  const label = (index) => (step_s < 86_400 ? clock : utcDay)(start + index * step_s);
  const figure = h("strong");
  const detail = h("small");
  let chosen = null;

  const choose = (index) => {
    chosen = index;
    const point = points[index] ?? whole;
    figure.textContent = point.figure;
    detail.textContent = index === null ? point.detail : `${label(index)} · ${point.detail}`;
    bars.forEach((bar, each) => bar.classList.toggle("chosen", each === index));
    plot.ariaValueNow = index ?? points.length - 1;
    plot.ariaValueText = `${figure.textContent}, ${detail.textContent}`;
  };
  const bars = points.map(({ solid, pale }, index) =>
    h(pale ? "i.filled" : "i", {
      "--solid": solid / top || 0,
      "--pale": pale / top || 0,
      onpointerenter: () => choose(index),
    }),
  );
  const onkeydown = (event) => choose(stepFrom(chosen ?? points.length, points.length, event) ?? chosen);
  const slider = { role: "slider", tabindex: 0, "aria-label": title, "aria-valuemax": points.length - 1 };
  const plot = h(
    "div.plot",
    { ...slider, "data-key": title, onkeydown, onblur: () => choose(null), onpointerleave: () => choose(null) },
    top > 0 && h("small.scale", unit(top)),
    bars,
  );
  choose(null);
  return h(
    "figure.card.chart",
    { "--hue": hue },
    h("figcaption", h("h3", title), h("div.reading", figure, detail)),
    plot,
    h("div.axis", h("small", label(0)), h("small", label(points.length >> 1)), h("small", "now")),
    h("small", about),
  );
}
