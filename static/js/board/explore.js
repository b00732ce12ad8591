// Getting around any board: one tab stop, the arrow keys, zoom, and the pages of a proof.

import { byId, cellAt, cellOf, panToMarks, placeOf } from "./board.js";
import { isTurned } from "./orientation.js";
import { enableProofPages } from "./proof.js";
import { enableZoom } from "./zoom.js";

const PAGE_ROWS = 10;
const TURNED = { ArrowUp: "ArrowLeft", ArrowLeft: "ArrowUp", ArrowDown: "ArrowRight", ArrowRight: "ArrowDown" };
let tabStop = null;

function setTabStop(cell) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = cell;
  cell.tabIndex = 0;
}

/** Without the script every cell is a tab stop. */
function makeOneTabStop() {
  for (const cell of byId("rows").getElementsByTagName("button")) cell.tabIndex = -1;
  setTabStop(cellOf(document.activeElement) ?? cellAt(0, 0));
}

function destination(cell, { key, ctrlKey }) {
  const [x, y] = placeOf(cell);
  const [lastX, lastY] = placeOf(byId("rows").lastElementChild.lastElementChild);
  const place = {
    ArrowUp: [x - 1, y],
    ArrowDown: [x + 1, y],
    ArrowLeft: [x, y - 1],
    ArrowRight: [x, y + 1],
    PageUp: [Math.max(x - PAGE_ROWS, 0), y],
    PageDown: [Math.min(x + PAGE_ROWS, lastX), y],
    Home: [ctrlKey ? 0 : x, 0],
    End: [ctrlKey ? lastX : x, lastY],
  }[isTurned() ? (TURNED[key] ?? key) : key];
  return place && (cellAt(...place) ?? cell);
}

export function enableExploring() {
  makeOneTabStop();
  enableZoom();
  enableProofPages(panToMarks);
  document.addEventListener("focusin", ({ target }) => cellOf(target) && setTabStop(target));
  document.addEventListener("keydown", (event) => {
    const unfocused = event.target === document.body && tabStop.form && /^Arrow/.test(event.key);
    const cell = unfocused ? tabStop : cellOf(event.target);
    const next = cell && !event.altKey && !event.metaKey && destination(cell, event);
    if (!next) return;
    event.preventDefault();
    setTabStop(next);
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}
