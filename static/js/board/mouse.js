// Mouse gestures. Mouse events, not pointer events: only they report a second button.

import { actionOf, cellUnder, neighboursOf, showPressed } from "./board.js";

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const BOTH_HELD = 0b11;

export function enableMouse({ activate, flag, chord, ping }, digOn) {
  let origin = null; // the id of the cell of a left press
  let chording = false;
  // With digOn === "drag", a left press follows the pointer to other cells.
  const isPressTarget = (cell) => (digOn === "drag" ? origin !== null : cell.id === origin);

  function show(cell) {
    const active = cell && (chording || isPressTarget(cell));
    const wide = active && (chording || actionOf(cell) === "chord");
    showPressed(active ? [cell, ...(wide ? neighboursOf(cell) : [])] : []);
  }

  function cancel() {
    origin = null;
    chording = false;
    showPressed([]);
  }

  document.addEventListener("mousedown", (event) => {
    const cell = cellUnder(event);
    if (!cell) return;
    if (ping && event.button === LEFT && (event.shiftKey || event.altKey)) {
      ping(cell);
    } else if (event.button === MIDDLE || (event.buttons & BOTH_HELD) === BOTH_HELD) {
      event.preventDefault(); // the middle button would start to scroll
      chording = true;
    } else if (event.button === RIGHT || (event.button === LEFT && event.ctrlKey)) {
      if (actionOf(cell) === "dig") flag(cell);
    } else if (event.button === LEFT && digOn === "press" && actionOf(cell) === "dig") {
      activate(cell);
    } else if (event.button === LEFT) {
      origin = cell.id;
    }
    show(cell);
  });

  document.addEventListener("mousemove", (event) => {
    if (!origin && !chording) return;
    if (event.buttons) show(cellUnder(event));
    else cancel(); // the release happened out of this page's sight
  });

  document.addEventListener("mouseup", (event) => {
    const cell = cellUnder(event);
    if (cell && chording) chord(cell);
    else if (cell && isPressTarget(cell)) activate(cell);
    cancel();
  });

  document.addEventListener("contextmenu", (event) => {
    if (event.target.closest("#frame")) event.preventDefault();
  });
  window.addEventListener("blur", cancel);
}
