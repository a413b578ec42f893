// Where a transcript is scrolled to, as it is drawn again and again.

const NEAR_THE_END_PX = 40;

/**
 * The transcript inside `element` opens at its marked line, or else at its start or end. It follows new lines only
 * while the reader is at the end. Gives a function that scrolls to the entry with an index.
 */
export function keepReadingPosition(element, opensAtStart = false) {
  const scroller = () => element.querySelector(".transcript");
  const rows = () => [...element.querySelectorAll("[data-index]")];
  let anchor = null; // The entry at the top while the reader is not at the end, and how far up it is.

  const onscroll = () => {
    const pane = scroller();
    const seen = rows().filter((row) => isInView(row, pane));
    if (!seen.length) return;
    const atTheEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_THE_END_PX;
    anchor = atTheEnd ? null : { ref: seen[0].dataset.ref, offset: seen[0].offsetTop - pane.scrollTop };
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

function scrollToMiddle(pane, row) {
  pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
}
