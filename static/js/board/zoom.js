// Zooms the board by its buttons or by a pinch, and restores the zoom after a reload.

import { find } from "../core/elements.js";

/** @typedef {{x: number, y: number}} Point */

const ZOOM_STEPS = [0.35, 0.5, 0.65, 0.8, 0.9, 1, 1.25, 1.6, 2, 2.5, 3];
const [MIN_ZOOM, MAX_ZOOM] = [Math.min(...ZOOM_STEPS), Math.max(...ZOOM_STEPS)];
// A pinch that ends this close to zoom 1 snaps to it, so that the board fits exactly.
const SNAP_TOLERANCE = 0.08;
// A game's zoom does not apply to replays or the analyzer, which leave the board other space.
const STORAGE_KEY = `minesweeper-zoom-${document.querySelector("#play") ? "game" : "viewer"}`;

let zoom = 1;

const getFrame = () => find("#frame", HTMLElement);
const getBoard = () => find("#frame .board", HTMLElement);

/** Return the id of the last cell, which identifies the board's dimensions. */
function getSizeKey() {
  return find("#rows", HTMLElement).lastElementChild?.lastElementChild?.id;
}

/** @param {Element} element */
function getCenter(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/**
 * Set the zoom, and scroll the part of the board that was at `source` to `destination`.
 * @param {number} newZoom
 * @param {Point} source in viewport coordinates
 * @param {Point} destination in viewport coordinates
 */
function applyZoom(newZoom, source, destination) {
  const firstCell = find("#c0-0", HTMLElement);
  const before = firstCell.getBoundingClientRect();
  // Setting the property restyles every cell.
  if (newZoom !== zoom) document.documentElement.style.setProperty("--zoom", String(newZoom));
  zoom = newZoom;
  const after = firstCell.getBoundingClientRect();
  const scale = after.width / before.width;
  getFrame().scrollBy(
    after.left + (source.x - before.left) * scale - destination.x,
    after.top + (source.y - before.top) * scale - destination.y,
  );
  localStorage.setItem(STORAGE_KEY, `${getSizeKey()} ${zoom}`);
}

/** Restore the stored zoom if it is for a board of this size, centred on the latest move. */
function restoreZoom() {
  const [sizeKey, storedZoom] = localStorage.getItem(STORAGE_KEY)?.split(" ") ?? [];
  if (sizeKey !== getSizeKey() || Number(storedZoom) === zoom) return;
  const latestCell = document.querySelector("#rows [autofocus]") ?? getFrame();
  applyZoom(Number(storedZoom), getCenter(latestCell), getCenter(getFrame()));
}

/** @param {MouseEvent} event */
function handleZoomClick({ target }) {
  const button = target instanceof Element && target.closest("#zoom-in, #zoom-out");
  if (!button) return;
  const newZoom =
    button.id === "zoom-in"
      ? Math.min(MAX_ZOOM, ...ZOOM_STEPS.filter((step) => step > zoom))
      : Math.max(MIN_ZOOM, ...ZOOM_STEPS.filter((step) => step < zoom));
  const center = getCenter(getFrame());
  applyZoom(newZoom, center, center);
}

/** @param {TouchList} touches */
function measureTouches({ 0: first, 1: second }) {
  return {
    x: (first.clientX + second.clientX) / 2,
    y: (first.clientY + second.clientY) / 2,
    distance: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY) || 1,
  };
}

/** A pinch in progress. It only transforms the board: a layout per frame would be too slow. */
class Pinch {
  #frame = getFrame();
  #board = getBoard();
  #boardBox = this.#board.getBoundingClientRect();
  #startScroll = { x: this.#frame.scrollLeft, y: this.#frame.scrollTop };
  #zoom = zoom;
  #minZoom;
  #start;
  #current;

  /** @param {TouchList} touches */
  constructor(touches) {
    this.#start = measureTouches(touches);
    this.#current = this.#start;
    const { width, height } = this.#boardBox;
    const fitScale = Math.min(this.#frame.clientWidth / width, this.#frame.clientHeight / height);
    this.#minZoom = Math.max(MIN_ZOOM, Math.min(1, zoom * fitScale));
    this.#board.classList.add("pinching");
  }

  /** @param {TouchList} touches */
  update(touches) {
    const [start, current] = [this.#start, measureTouches(touches)];
    const requestedZoom = (zoom * current.distance) / start.distance;
    this.#current = current;
    this.#zoom = Math.min(Math.max(requestedZoom, this.#minZoom), MAX_ZOOM);
    const scale = this.#zoom / zoom;
    // The browser may clamp the scroll offsets while the transformed board is smaller.
    const left = this.#boardBox.left + this.#startScroll.x - this.#frame.scrollLeft;
    const top = this.#boardBox.top + this.#startScroll.y - this.#frame.scrollTop;
    const x = current.x - left - (start.x - this.#boardBox.left) * scale;
    const y = current.y - top - (start.y - this.#boardBox.top) * scale;
    this.#board.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  commit() {
    this.#board.classList.remove("pinching");
    this.#board.style.transform = "";
    this.#frame.scrollTo(this.#startScroll.x, this.#startScroll.y);
    const newZoom = Math.abs(this.#zoom - 1) < SNAP_TOLERANCE ? 1 : this.#zoom;
    applyZoom(newZoom, this.#start, this.#current);
  }
}

function enablePinch() {
  /** @type {Pinch | null} */
  let pinch = null;

  /** @param {TouchEvent} event */
  function handleTouchCountChange({ touches }) {
    pinch?.commit();
    const isOnBoard = [...touches].some(
      ({ target }) => target instanceof Element && target.closest(".field-of-play, #frame"),
    );
    pinch = touches.length === 2 && isOnBoard ? new Pinch(touches) : null;
  }

  /** @param {TouchEvent} event */
  function handleTouchMove(event) {
    if (!pinch) return;
    if (event.cancelable) event.preventDefault();
    pinch.update(event.touches);
  }

  document.addEventListener("touchstart", handleTouchCountChange);
  document.addEventListener("touchend", handleTouchCountChange);
  document.addEventListener("touchcancel", handleTouchCountChange);
  document.addEventListener("touchmove", handleTouchMove, { passive: false });
}

/** Do nothing on a page without zoom buttons, where a pinch remains the browser's. */
export function enableZoom() {
  if (!document.querySelector("#zoom-in")) return;
  document.documentElement.classList.add("zoomable");
  restoreZoom();
  document.addEventListener("click", handleZoomClick);
  enablePinch();
}
