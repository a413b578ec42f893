// Parts of the page that keep themselves up to date.

import { fill, keepingFocus } from "./dom.js";

export const OFTEN_MS = 3000;
export const SELDOM_MS = 15_000;

/** Fills `element` with `draw(await load())`, and again whenever the data changes, for as long as it is on the page. */
export async function live(element, everyMs, load, draw) {
  let shown;
  const update = async () => {
    const data = await load();
    // Drawn again each minute in any case, for the sake of "5 min ago".
    const version = JSON.stringify([data, Math.floor(Date.now() / 60_000)]);
    if (version === shown) return;
    shown = version;
    const scrolled = element.scrollTop;
    keepingFocus(() => fill(element, draw(data)));
    element.scrollTop = scrolled;
    element.dispatchEvent(new Event("drawn"));
  };
  const tick = async () => {
    if (!element.isConnected) return;
    if (!document.hidden && !isInUse(element)) {
      const worked = await update().then(() => true, failed);
      document.body.classList.toggle("offline", !worked);
    }
    setTimeout(tick, everyMs);
  };
  await update();
  setTimeout(tick, everyMs);
  return element;
}

function failed(error) {
  if (error.status === undefined) reportError(error);
  return false;
}

function isInUse(element) {
  const selection = getSelection();
  return document.querySelector("dialog[open]") || (!selection.isCollapsed && selection.containsNode(element, true));
}
