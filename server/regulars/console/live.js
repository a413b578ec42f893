// Parts of the page that keep themselves up to date.

import { fill, h, keepingFocus } from "./dom.js";
import { refresh } from "./route.js";
import { keepingPlace } from "./scrolling.js";
import { button } from "./widgets.js";

export const OFTEN_MS = 3000;
export const SELDOM_MS = 15_000;
const IDLE_FACTOR = 10; // A slow read is repeated less often, so that an open console costs the service little.
const LONGEST_UNPLACED_MS = 120_000;

const updaters = new WeakMap();

/** Fills `element` with `draw(await load())`, and again whenever the data changes, for as long as it is on the page. */
export async function live(element, everyMs, load, draw) {
  let shown;
  let latest = 0;
  let placeBy = Date.now() + LONGEST_UNPLACED_MS; // The rest of its page may still be loading.
  const update = async () => {
    const turn = ++latest;
    const data = await load();
    // Drawn again each minute in any case, for the sake of "5 min ago".
    const version = JSON.stringify([data, Math.floor(Date.now() / 60_000)]);
    if (version === shown || turn !== latest) return;
    shown = version;
    keepingPlace(element, () => keepingFocus(() => fill(element, draw(data))));
    element.dispatchEvent(new Event("drawn"));
  };
  const tick = async () => {
    const began = performance.now();
    if (element.isConnected) {
      placeBy = 0;
      if (!document.hidden && !document.querySelector("dialog[open]") && !hasSelection(element)) {
        await update().then(() => showOutage(null), showOutage);
      }
    } else if (Date.now() > placeBy) return;
    setTimeout(tick, Math.max(everyMs, Math.min(IDLE_FACTOR * (performance.now() - began), 4 * SELDOM_MS)));
  };
  element.dataset.live = "";
  updaters.set(element, update);
  await update();
  setTimeout(tick, everyMs);
  return element;
}

/** Does not wait for a live element's next turn. */
export const updateNow = (element) => updaters.get(element)();

/** After an edit. Unlike `refresh`, it leaves each list as long as it is, and where it is. */
export async function updateAll() {
  await Promise.all([...document.querySelectorAll("[data-live]")].map(updateNow)).catch(showOutage);
  document.querySelector(".stale > .button")?.click(); // The reader's own edit needs no notice.
}

/** For what should not change under the reader: a notice that offers `renew` once `await load()` is not `shown`. */
export function staleNotice(shown, load, renew) {
  const element = h("div.stale", { role: "status" });
  const isStale = async () => element.isConnected && JSON.stringify(await load()) !== JSON.stringify(shown);
  const draw = (stale) => stale && ["This has changed since it was shown.", button("Show the latest", renew)];
  return live(element, OFTEN_MS, isStale, draw);
}

/** Shows `content` where there is no data yet, and draws the page again once `await hasData()`. */
export function waitingFor(hasData, content) {
  const element = h("div.card");
  return live(element, OFTEN_MS, hasData, (arrived) => {
    if (arrived && element.isConnected) refresh();
    return content;
  });
}

/** `load(cursor)` gives `{[key]: items, next}`. A button asks for each further page. `draw` is given all the items. */
export function livePages(key, load, draw) {
  const element = h("div.paged");
  let pages = 1;
  const loadAll = async () => {
    const all = { items: [], next: null };
    for (let page = 0; page === 0 || (page < pages && all.next != null); page++) {
      const { [key]: items, next } = await load(all.next);
      Object.assign(all, { items: [...all.items, ...items], next });
    }
    return all;
  };
  const more = () => {
    pages++;
    return updateNow(element);
  };
  return live(element, OFTEN_MS, loadAll, ({ items, next }) => [
    draw(items),
    next != null && button("Show more", more),
  ]);
}

/** The two signs that the page may be out of date. */
export function notices() {
  const resume = button("Resume", () => getSelection().removeAllRanges());
  return [
    h("p.outage", { role: "alert", hidden: true }),
    h("p.paused", { role: "status", hidden: true }, "Updates are paused while text is selected.", resume),
  ];
}

export function showOutage(error) {
  if (error && error.status === undefined) reportError(error);
  const notice = document.querySelector(".outage");
  if (notice)
    fill(notice, error && `This page may be out of date. ${error.message.replaceAll("`", "")}`).hidden = !error;
}

export function showPause() {
  const notice = document.querySelector(".paused");
  if (notice) notice.hidden = ![...document.querySelectorAll("[data-live]")].some(hasSelection);
}

/** Drawing it again would drop the selection. */
function hasSelection(element) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(element, true);
}
