// The server's clock, which the page advances between responses.

import { find } from "../core/elements.js";

/**
 * @typedef {object} RunningClock
 * @property {string} game
 * @property {number} startedAt the value of `performance.now()` at which the clock read 0
 * @property {number} stopsAt the reading at which a break stops the clock
 * @property {number} maxBreak how long after a move that happens
 */

let timer = 0;
/** @type {RunningClock | null} */
let running = null;

/**
 * @param {Omit<RunningClock, "startedAt"> & {elapsed: number, ticking: boolean}} state
 * @param {number} roundTripMs of the request that `state` is the response to
 */
export function showClock({ game, elapsed, stopsAt, maxBreak, ticking }, roundTripMs) {
  // The server read its clock at some time during the round trip. An earlier estimate that agrees
  // with that is kept, so a slow response does not set the clock back.
  const latest = performance.now() - elapsed;
  const previous = running?.game === game ? running.startedAt : latest;
  const startedAt = Math.min(Math.max(previous, latest - roundTripMs), latest);
  running = ticking ? { game, startedAt, stopsAt, maxBreak } : null;
  clearTimeout(timer);
  if (running) tick(running);
  else showReading(elapsed);
}

/** The player has moved, which ends a break before the server has heard of it. */
export function recordMoveTime() {
  if (!running) return;
  const readingMs = getReading(running);
  running.startedAt = performance.now() - readingMs;
  running.stopsAt = readingMs + running.maxBreak;
}

/** @param {RunningClock} clock */
function getReading({ startedAt, stopsAt }) {
  return Math.min(performance.now() - startedAt, stopsAt);
}

/** @param {RunningClock} clock */
function tick(clock) {
  showReading(getReading(clock));
  timer = setTimeout(() => tick(clock), 1000 - ((performance.now() - clock.startedAt) % 1000));
}

/** @param {number} readingMs */
function showReading(readingMs) {
  find("#clock", HTMLElement).textContent = String(Math.floor(readingMs / 1000));
}
