// Where a transcript is scrolled to, as it is drawn again and again.

const NEAR_THE_END_PX = 40;

/**
 * The transcript inside `element` opens at its marked line, or else at its start or end. It follows new lines only
 * while the reader is at the end. `onReading(isReading)` is told whether they have left the end. Gives a function
 * that scrolls to the entry with an index.
 */
export function keepReadingPosition(element, opensAtStart = false, onReading = () => {}) {
  const scroller = () => element.querySelector(".transcript");
  const rows = () => [...element.querySelectorAll("[data-index]")];
  let anchor = null; // The entry at the top while the reader is not at the end, and how far up it is.

  const onscroll = () => {
    const pane = scroller();
    const seen = rows().filter((row) => isInView(row, pane));
    if (!seen.length) return;
    const atTheEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_THE_END_PX;
    anchor = atTheEnd ? null : { ref: seen[0].dataset.ref, offset: seen[0].offsetTop - pane.scrollTop };
    onReading(!atTheEnd);
    element.style.setProperty("--first-seen", seen[0].dataset.index);
    element.style.setProperty("--last-seen", seen.at(-1).dataset.index);
  };
  const settle = ({ type }) => {
    const pane = scroller();
    if (!pane || !element.isConnected) return;
    const row = anchor && pane.querySelector(`[data-ref="${anchor.ref}"]`);
    const wanted = type === "placed" && pane.querySelector(".wanted");
    if (anchor) pane.scrollTop = row ? row.offsetTop - anchor.offset : 0;
    else if (type === "placed" && opensAtStart) pane.scrollTop = 0;
    else if (wanted) scrollToMiddle(pane, wanted);
    else pane.scrollTop = pane.scrollHeight;
    pane.addEventListener("scroll", onscroll);
    onscroll();
  };
  element.dataset.placed = "";
  element.addEventListener("placed", settle);
  element.addEventListener("drawn", settle);
  return (index) =>
    scrollToMiddle(
      scroller(),
      rows().findLast((row) => row.dataset.index <= index),
    );
}

function isInView(row, pane) {
  return row.offsetTop + row.offsetHeight > pane.scrollTop && row.offsetTop < pane.scrollTop + pane.clientHeight;
}

/** Scrolls a list, and nothing around it, if this item of it is out of sight. */
export function reveal(item) {
  const [box, list] = [item, item.parentElement].map((each) => each.getBoundingClientRect());
  if (box.bottom <= list.top || box.top >= list.bottom) item.parentElement.scrollTop += box.top - list.top;
}

function scrollToMiddle(pane, row) {
  pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
}

/** Runs `redraw`. What was unfolded in `element` stays so, and the row that the reader is at does not move. */
export function keepingPlace(element, redraw) {
  const folds = () => [...element.querySelectorAll("details")].map((each) => [each.dataset.fold, each]);
  const unfolded = new Set(folds().flatMap(([name, each]) => (each.open ? [name] : [])));
  const [pane, scrolled] = [scrolledPane(element), element.scrollTop];
  const top = pane === document.scrollingElement ? 0 : pane?.getBoundingClientRect().top;
  const keyed = () => [...element.querySelectorAll("[data-key]")].filter((each) => !each.closest(".transcript"));
  const isCut = pane && (pane === element || element.getBoundingClientRect().top < top);
  const places = isCut ? keyed().map((each) => [each.dataset.key, each.getBoundingClientRect().top]) : [];
  redraw();
  element.scrollTop = scrolled;
  for (const [name, each] of folds()) each.open = unfolded.has(name);
  const rows = new Map(keyed().map((each) => [each.dataset.key, each]));
  const [key, was] = places.find(([key, was]) => was >= top && rows.has(key)) ?? [];
  if (key) pane.scrollTop += rows.get(key).getBoundingClientRect().top - was;
}

const scrolledPane = (element) => element && (element.scrollTop > 0 ? element : scrolledPane(element.parentElement));
