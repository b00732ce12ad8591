// Lists of racers, changed in place so that bars grow and rows slide. races/standings.html has their markup.

import { find } from "../core/elements.js";

/**
 * @typedef {object} Lane
 * @property {string} key
 * @property {number | string} place
 * @property {string} name
 * @property {boolean} you
 * @property {string} state
 * @property {number} progress from 0 to 1
 * @property {string} result
 * @property {string} [note]
 * @property {string | null} [replay]
 * @property {string | null} [profile]
 */

/**
 * @typedef {[string, number | string, string, string, number, string, string, string | null, string | null]} PackedLane
 */

const SLIDE_MS = 350;
const MIN_NAME_SCALE = 0.55;

/**
 * @param {PackedLane[]} lanes in the order of `_PACKED_FIELDS`, in standings_rows.py
 * @param {string | null} ownKey
 * @returns {Lane[]}
 */
export function unpackLanes(lanes, ownKey) {
  return lanes.map(([key, place, name, state, progress, result, note, replay, profile]) => {
    const you = key === ownKey;
    return { key, place, name, state, progress, result, note, replay, profile, you };
  });
}

/** Shrink each name on the podium until its longest word fits. Past the limit it gets an ellipsis. */
export function fitPodiumNames() {
  for (const name of document.querySelectorAll("#podium .name")) {
    if (!(name instanceof HTMLElement)) continue;
    name.style.removeProperty("font-size");
    if (name.scrollWidth <= name.clientWidth) continue;
    const scale = Math.max(name.clientWidth / (name.scrollWidth + 4), MIN_NAME_SCALE);
    name.style.setProperty("font-size", `${scale}em`);
  }
}

/**
 * @param {string} id of the list
 * @param {Lane[]} lanes
 * @param {{slide?: boolean}} [options]
 */
export function showLanes(id, lanes, { slide = false } = {}) {
  const list = find(`#${id}`, HTMLOListElement);
  const blank = find(`#${id}-blank`, HTMLTemplateElement).content.firstElementChild;
  const old = new Map([...list.querySelectorAll("li")].map((row) => [row.dataset.key, row]));
  const places = new Map(
    slide ? [...old.values()].map((row) => [row, row.getBoundingClientRect()]) : [],
  );
  const focused = document.activeElement;

  lanes.forEach((lane, index) => {
    const row = old.get(lane.key) ?? /** @type {HTMLLIElement} */ (blank?.cloneNode(true));
    old.delete(lane.key);
    fill(row, lane);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });
  for (const row of old.values()) row.remove();

  // Moving a row takes the focus away from its link or button.
  if (focused instanceof HTMLElement && list.contains(focused))
    focused.focus({ preventScroll: true });
  if (matchMedia("(prefers-reduced-motion: no-preference)").matches) places.forEach(slideFrom);
}

/**
 * @param {HTMLLIElement} row
 * @param {Lane} lane
 */
function fill(row, lane) {
  row.className = `lane ${lane.state}${lane.you ? " own" : ""}`;
  row.dataset.key = lane.key;
  row.dataset.place = String(lane.place);
  row.dataset.initial = [...lane.name][0];
  row.style.setProperty("--progress", String(lane.progress));
  for (const part of /** @type {const} */ (["place", "name", "result", "note"])) {
    const element = row.querySelector(`.${part}`);
    const text = String(lane[part] ?? "");
    if (element && element.textContent !== text) element.textContent = text;
  }
  row.querySelector("progress")?.setAttribute("value", String(lane.progress));
  row.querySelector("button")?.setAttribute("value", lane.key);
  for (const [selector, url] of Object.entries({
    ".result": lane.replay,
    ".profile": lane.profile,
  })) {
    if (url) row.querySelector(selector)?.setAttribute("href", url);
    else row.querySelector(selector)?.removeAttribute("href");
  }
}

/**
 * @param {DOMRect} before
 * @param {HTMLLIElement} row
 */
function slideFrom(before, row) {
  const { left, top } = row.getBoundingClientRect();
  if (left === before.left && top === before.top) return;
  const transform = [`translate(${before.left - left}px, ${before.top - top}px)`, "none"];
  row.animate({ transform }, { duration: SLIDE_MS, easing: "ease-out" });
}
