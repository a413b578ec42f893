// Zooming and panning a drawing, by wheel, by dragging and by buttons.

import { h } from "./dom.js";
import { iconButton } from "./widgets.js";

const MARGIN_PX = 56;
const LARGEST_FIT_PX = 190; // For one unit, so that a small drawing is not blown up.
const STEP = 1.5;
const MOST_ZOOM = 12;
const DRAG_PX = 4;

/**
 * Shows `content`, an SVG group, in the SVG element `frame`. `box` is its extent in its own units, and
 * `layOut(scale)` draws it at that many pixels to a unit, so that text keeps its size. Gives the buttons.
 */
export function zoomable(frame, content, box, layOut) {
  const home = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  let [zoom, centre, scale] = [1, home, 0];

  const render = () => {
    const { width, height } = frame.getBoundingClientRect();
    if (!width) return;
    const fit = Math.min((width - 2 * MARGIN_PX) / box.width, (height - 2 * MARGIN_PX) / box.height, LARGEST_FIT_PX);
    if (scale !== fit * zoom) layOut((scale = fit * zoom));
    centre = { x: clamp(centre.x, box.left, box.left + box.width), y: clamp(centre.y, box.top, box.top + box.height) };
    content.setAttribute("transform", `translate(${width / 2 - centre.x * scale} ${height / 2 - centre.y * scale})`);
    frame.classList.toggle("zoomed", zoom > 1);
  };
  const pan = (x, y) => {
    centre = { x: centre.x + x / scale, y: centre.y + y / scale };
    render();
  };
  const fromMiddle = (x, y) => {
    const { left, top, width, height } = frame.getBoundingClientRect();
    return [x - left - width / 2, y - top - height / 2];
  };
  // What is at the point (x, y) from the middle stays there.
  const zoomBy = (factor, x = 0, y = 0) => {
    const wanted = clamp(zoom * factor, 1, MOST_ZOOM);
    const shift = 1 - zoom / wanted;
    zoom = wanted;
    if (zoom === 1) centre = home;
    pan(...(zoom === 1 ? [0, 0] : [x * shift, y * shift]));
  };

  frame.addEventListener(
    "wheel",
    (event) => {
      if (zoom === 1 && event.deltaY > 0) return; // The page scrolls on.
      event.preventDefault();
      zoomBy(STEP ** clamp(-event.deltaY / 200, -1, 1), ...fromMiddle(event.clientX, event.clientY));
    },
    { passive: false },
  );
  frame.addEventListener("focusin", ({ target }) => {
    if (zoom === 1 || !target.matches(":focus-visible")) return;
    const { left, top, width, height } = target.getBoundingClientRect();
    pan(...fromMiddle(left + width / 2, top + height / 2));
  });
  onDrag(frame, pan);
  new ResizeObserver(render).observe(frame);
  return h(
    "div.zoom",
    iconButton("Zoom in", "plus", () => zoomBy(STEP)),
    iconButton("Zoom out", "minus", () => zoomBy(1 / STEP)),
    iconButton("Fit the whole graph", "fit", () => zoomBy(0)),
  );
}

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

function onDrag(frame, pan) {
  let last = null;
  frame.addEventListener("dragstart", (event) => event.preventDefault());
  frame.addEventListener("pointerdown", (event) => (last = event));
  frame.addEventListener("pointermove", (event) => {
    if (!event.buttons) last = null;
    if (!last) return;
    const [x, y] = [last.clientX - event.clientX, last.clientY - event.clientY];
    if (!frame.hasPointerCapture(event.pointerId) && Math.hypot(x, y) < DRAG_PX) return;
    frame.setPointerCapture(event.pointerId); // The click that ends a drag then opens nothing.
    last = event;
    pan(x, y);
  });
}
