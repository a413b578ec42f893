// Small pieces that every view uses.

import { fill, h } from "./dom.js";
import { ago, capital, isNpc, moment } from "./format.js";
import { icon } from "./icons.js";
import { distinctName } from "./namesakes.js";
import { href } from "./route.js";

const TOAST_MS = 5000;
const GOLDEN_ANGLE = 137.508;

/** A participant keeps their colour everywhere, and ids that differ by one get colours far apart. */
export function hue(id) {
  let hash = 0;
  for (const character of id) hash = (hash * 31 + character.codePointAt(0)) % 99_991;
  return Math.round((hash * GOLDEN_ANGLE) % 360);
}

export const initial = (name) => name.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "?";

export function avatar(id, name, size = "medium") {
  const shape = isNpc(id) ? "npc" : "player";
  return h(`span.avatar.${size}.${shape}`, { "--hue": hue(id), "data-initial": initial(name), "aria-hidden": "true" });
}

export function avatars(ids, nameOf, most = 5) {
  const rest = ids.length - most;
  const shown = ids.slice(0, most).map((id) => avatar(id, nameOf(id), "small"));
  return h("span.avatars", shown, rest > 0 && h("small", `+${rest}`));
}

/** For our own messages, which put commands in backticks. */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

export const badge = (text, tone = "plain", symbol = null) => h(`span.badge.${tone}`, symbol && icon(symbol), text);
export const privateBadge = (text = "Private") => badge(text, "secret", "lock");
export const stateBadge = (state) => badge(capital(state), { open: "accent", done: "good", failed: "bad" }[state]);
export const named = (who) => h("bdi.name", { "--hue": hue(who.id) }, distinctName(who));
export const allNamed = (people) => people.map((who, index) => [index > 0 && ", ", named(who)]);
export const when = (seconds) => h("time", { title: moment(seconds) }, ago(seconds));
export const empty = (title, advice) => h("div.empty", h("strong", title), advice && h("p", prose(advice)));
export const stat = (label, value) => h("div.stat", h("dt", label), h("dd", value));
export const heading = (title, ...tools) => h("header.heading", h("h2", title), h("div.tools", tools));

export function link(selector, route, attributes, ...children) {
  return h(selector, { href: href(route), "data-key": href(route), ...attributes }, children);
}

/** Does its work once at a time, and shows a failure. It is never `disabled`, which would drop the focus. */
export function button(label, work, { kind = "plain", symbol = null, ...attributes } = {}) {
  const onclick = () => busyWith(element, work).catch((error) => toast(error.message, "bad"));
  const element = h(`button.button.${kind}`, { type: "button", "data-key": label, onclick, ...attributes });
  return fill(element, symbol && icon(symbol), label);
}

export const iconButton = (label, symbol, work) =>
  button(null, work, { kind: "bare", symbol, "aria-label": label, title: label, "data-key": label });

/** A row of links, of which one is chosen. */
export function choices(label, pairs, chosen, routeOf) {
  const option = ([value, text]) => link("a", routeOf(value), { "aria-current": value === chosen && "true" }, text);
  return h("nav.choices", { "aria-label": label, "data-arrows": true }, pairs.map(option));
}

/** A list of the rows, or the words `none` if there are none. */
export const rowsOr = (rows, none) => (rows.length ? h("ul.rows", rows) : h("small", prose(none)));

export const bullets = (items) =>
  h(
    "ul.bullets",
    items.map((item) => h("li", item)),
  );

/** Figures by their labels, in a dialog. */
export function insetStats(figures) {
  const stats = Object.entries(figures).map(([label, figure]) => stat(label, figure));
  return h("dl.stats.inset", stats);
}

/** A line of the journal, as a link to its place in the timeline. */
export function sourceLine({ who, text, at, private: isPrivate }, route, attributes = {}) {
  const byline = h("div.byline", named(who), h("time", moment(at)), isPrivate && privateBadge());
  return h("li", link("a.line", route, attributes, avatar(who.id, who.name), h("div", byline, h("p.said", text))));
}

/** A page of the whole game. */
export function page(title, subtitle, tools, content) {
  const masthead = h(
    "header.masthead",
    h("div", h("h1", title), h("p.muted", subtitle)),
    tools && h("div.tools", tools),
  );
  return h("div.page", masthead, h("div.view.stack.roomy", content));
}

export const section = (title, tools, content) => h("section.stack", heading(title, tools), content);
export const drawerSection = (title, ...content) => h("section.stack", h("h3", { tabindex: -1 }, title), content);

/** Shown inside the topmost dialog if one is open, since a dialog covers the page and hides it from screen readers. */
export function toast(message, tone = "good") {
  const regions = document.querySelectorAll("body > .toast, dialog[open] > .toast");
  const text = h(`p.${tone}`, prose(message));
  fill([...regions].at(-1), text);
  setTimeout(() => text.remove(), tone === "bad" ? 3 * TOAST_MS : TOAST_MS);
}

/** Does nothing while the element's earlier work goes on. */
export async function busyWith(element, work) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await work();
  } finally {
    element.ariaBusy = null;
  }
}

let lastClicked = null;

/** The first click of a double click can change the page, and the second would then press something else. */
export function dropStrayClick(event) {
  const control = event.target.closest("a, button");
  const identity = control && `${control.dataset.key} ${control.textContent}`;
  if (event.detail < 2) lastClicked = identity;
  else if (identity !== lastClicked) {
    event.preventDefault();
    event.stopPropagation();
  }
}
