// Touch and pen: a tap digs and a long press flags. Scrolling and pinching do neither.
// A long press flags on release, since until then it may still become a scroll.
// Only the timer detects it. Android's contextmenu is ignored, since iOS never sends one.

import { actionOf, cellOf, showPressed } from "./board.js";

const SLOP_PX = 10;
const HELD_SLOP_PX = 20;
const GLIDE_MS = 60;

export function enableTouch({ activate, flag }, delay) {
  let press = null;
  let swiped = false;
  let glidedAt = -Infinity;

  function end() {
    const ended = press;
    press = null;
    clearTimeout(ended?.timer);
    ended?.cell.removeAttribute("data-held");
    showPressed([]);
    return ended;
  }

  function hold() {
    // On a number it does nothing: the finger was most likely aiming to flag the cell beside it.
    if (actionOf(press.cell) !== "dig") return end();
    press.isHeld = true;
    showPressed([]);
    press.cell.setAttribute("data-held", "");
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(15);
  }

  function release() {
    const { cell, isHeld } = end();
    if (!isHeld) activate(cell);
    else if (actionOf(cell) === "dig") flag(cell);
  }

  function listen(type, listener) {
    document.addEventListener(type, (event) => event.pointerType !== "mouse" && listener(event));
  }

  listen("pointerdown", (event) => {
    end();
    swiped = false;
    const cell = cellOf(event.target);
    if (!cell) return;
    event.preventDefault(); // or the browser would repeat the tap as mouse events
    cellOf(document.activeElement)?.blur(); // a focus ring would stay behind all game
    const stopsGlide = event.timeStamp - glidedAt < GLIDE_MS;
    if (!event.isPrimary || stopsGlide) return;
    press = { cell, x: event.clientX, y: event.clientY, timer: setTimeout(hold, delay) };
    showPressed([cell]);
  });
  listen("pointermove", ({ clientX, clientY }) => {
    const slopPx = press?.isHeld ? HELD_SLOP_PX : SLOP_PX;
    if (press && Math.hypot(clientX - press.x, clientY - press.y) > slopPx) end();
  });
  listen("pointerup", () => press && release());
  listen("pointercancel", () => {
    end();
    swiped = true;
  });
  // Unless this is cancelled, iOS takes a quick second tap for its own double tap.
  const cancelEnd = (event) => cellOf(event.target) && event.cancelable && event.preventDefault();
  document.addEventListener("touchend", cancelEnd, { passive: false });
  document.addEventListener("scroll", (event) => swiped && (glidedAt = event.timeStamp), true);
}
