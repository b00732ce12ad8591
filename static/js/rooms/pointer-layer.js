// Draws players' pointers and pings over the board.

import { find } from "../core/elements.js";
import { cells } from "./grid.js";

const NAME_DURATION_MS = 2000;
const POINTER_TIMEOUT_MS = 40_000;
const PING_DURATION_MS = 3500;

/** @typedef {import("./types.js").Player} Player */
/** @typedef {import("./types.js").Cell} Cell */

const layer = document.createElement("div");
layer.id = "pointers";
layer.setAttribute("aria-hidden", "true");
find(".board", HTMLElement).append(layer);
/** @type {Map<string, {element: HTMLElement, timer: number}>} by kind and player number */
const markers = new Map();

/**
 * @param {Player} player
 * @param {Cell | null} cell null removes the pointer
 */
export function showPointer(player, cell) {
  if (cell) placeMarker("pointer", player, cell, POINTER_TIMEOUT_MS);
  else removeMarker(`pointer-${player.number}`);
}

/**
 * @param {Player} player
 * @param {Cell} cell
 */
export function showPing(player, cell) {
  removeMarker(`ping-${player.number}`); // A new element restarts the animation.
  placeMarker("ping", player, cell, PING_DURATION_MS);
}

/** @param {Player[]} players Those whose markers stay. */
export function retainMarkers(players) {
  const numbers = new Set(players.map(({ number }) => String(number)));
  for (const key of markers.keys()) if (!numbers.has(key.split("-")[1])) removeMarker(key);
}

/**
 * @param {"pointer" | "ping"} kind
 * @param {Player} player
 * @param {Cell} cell
 * @param {number} durationMs
 */
function placeMarker(kind, player, [x, y], durationMs) {
  const key = `${kind}-${player.number}`;
  const element = markers.get(key)?.element ?? createMarker(kind, player);
  element.style.setProperty("--x", String(x));
  element.style.setProperty("--y", String(y));
  element.classList.toggle("lower", x > cells.length / 2);
  element.classList.toggle("later", y > cells[0].length / 2);
  element.dataset.cell = cells[x][y].id;
  clearTimeout(markers.get(key)?.timer);
  markers.set(key, { element, timer: window.setTimeout(() => removeMarker(key), durationMs) });
}

/**
 * @param {string} kind
 * @param {Player} player
 */
function createMarker(kind, { number, name, colour }) {
  const element = layer.appendChild(document.createElement("div"));
  element.className = `${kind} named colour-${colour}`;
  const nameElement = document.createElement("bdi");
  nameElement.textContent = `\u00a0${name}`;
  element.appendChild(document.createElement("span")).append(String(number), nameElement);
  setTimeout(() => element.classList.remove("named"), NAME_DURATION_MS);
  return element;
}

/** @param {string} key */
function removeMarker(key) {
  clearTimeout(markers.get(key)?.timer);
  markers.get(key)?.element.remove();
  markers.delete(key);
}
