// A mark of the coach's fills its cell, unless that would hide odds, a flag or a mine.

const PAN_MARGIN_PX = 24;

/** Call this whenever the cells or the marks have changed. */
export function fitMarks() {
  for (const sign of document.getElementById("marks")?.querySelectorAll("use") ?? []) {
    const cell = document.getElementById(sign.dataset.cell ?? "");
    sign.classList.toggle("on-bare-cell", cell?.className === "covered");
  }
}

/**
 * Scroll the board's frame, and not the page, by the least distance that shows `elements`.
 * If they do not fit together, the later ones take priority.
 * @param {Element[]} elements
 */
export function panToElements(elements) {
  const frame = document.getElementById("frame");
  const labelCorner = frame?.querySelector(".columns span");
  if (!(frame && labelCorner && elements.length)) return;
  const frameBox = frame.getBoundingClientRect();
  const labelSize = labelCorner.clientWidth;
  const [left, top] = [frameBox.left + frame.clientLeft, frameBox.top + frame.clientTop];
  const offset = { x: 0, y: 0 };
  for (const box of elements.map((element) => element.getBoundingClientRect())) {
    if (!box.width) continue; // an empty path, which has no position
    offset.x = Math.max(offset.x, box.right + PAN_MARGIN_PX - left - frame.clientWidth);
    offset.x = Math.min(offset.x, box.left - PAN_MARGIN_PX - left - labelSize);
    offset.y = Math.max(offset.y, box.bottom + PAN_MARGIN_PX - top - frame.clientHeight);
    offset.y = Math.min(offset.y, box.top - PAN_MARGIN_PX - top - labelSize);
  }
  frame.scrollBy(offset.x, offset.y);
}

/** Pan a large board to the marks on show. If they do not all fit, the first clue has priority. */
export function panToMarks() {
  const marks = [
    ...document.querySelectorAll("#marks :is(svg, .current) > :is(.mark, .zone, .mark-next)"),
  ];
  panToElements([...marks, ...marks.filter((mark) => mark.matches(".mark-clue")).slice(0, 1)]);
}

/** Scroll the page to the marks, if they are off the screen or under the coach's card. */
export function revealMarks() {
  const mark = document.querySelector("#marks :is(.current > .mark, svg > .mark)");
  if (!mark) return;
  const { left, top, width, height } = mark.getBoundingClientRect();
  const inFront = document.elementFromPoint(left + width / 2, top + height / 2);
  if (!inFront?.closest("#frame")) mark.scrollIntoView({ block: "center" });
}
