// The timeline of a replay: pressing or dragging on it goes to that moment.

import { find } from "../core/elements.js";

const timeline = find("#timeline", SVGSVGElement);

/** @param {(ms: number) => void} seek Shows the board at a time on the game's clock. */
export function enableTimeline(seek) {
  /** @param {PointerEvent} event */
  function follow(event) {
    const { left, width } = find("#timeline .plot", SVGRectElement).getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - left) / width, 0), 1);
    seek(Math.round(share * Number(timeline.dataset.length)));
  }

  timeline.addEventListener("pointerdown", (event) => {
    const onMark = event.target instanceof Element && event.target.closest("a");
    if (onMark || event.button !== 0) return;
    timeline.setPointerCapture(event.pointerId);
    follow(event);
  });
  timeline.addEventListener("pointermove", (event) => {
    if (timeline.hasPointerCapture(event.pointerId)) follow(event);
  });
  // The arrow keys carry on from wherever the pointer let go.
  timeline.addEventListener("click", () => {
    find("#scrub", HTMLInputElement).focus({ preventScroll: true });
  });
}

/** @param {number} percent How far along the timeline the moment on show is. */
export function moveCursor(percent) {
  const cursor = find("#cursor", SVGLineElement);
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${percent}%`);
}
