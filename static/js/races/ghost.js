// A race against the pace of a finished game. The ghost runs on the player's own clock.

import { find } from "../core/elements.js";
import { showLanes } from "./standings.js";

/**
 * @typedef {object} Ghost
 * @property {string} game
 * @property {number[]} times at which it reached 0%, 1% and so on
 * @property {number} endedMs
 * @property {boolean} won
 * @property {string} result
 * @property {number} openAtStart
 * @property {number} safeCells
 * @property {Record<string, string>} words
 */
/** @typedef {{ghost: string | null, status: string, ticking: boolean, elapsed: number, opened: number}} State */

const TICK_MS = 250;

/**
 * @param {HTMLElement} panel
 * @returns {(state: State) => void} to be told of each new state
 */
export function followGhost(panel) {
  /** @type {Ghost} */
  const ghost = JSON.parse(panel.dataset.ghost ?? "");
  let timer = 0;

  return (state) => {
    const zero = performance.now() - state.elapsed;
    clearInterval(timer);
    panel.hidden = state.ghost !== ghost.game;
    if (panel.hidden) return;
    show(ghost, state, state.elapsed);
    if (!state.ticking) return;
    timer = window.setInterval(() => show(ghost, state, performance.now() - zero), TICK_MS);
  };
}

/**
 * @param {Ghost} ghost
 * @param {State} state
 * @param {number} ms on the game's clock
 */
function show(ghost, { status, ticking, opened }, ms) {
  const { words, openAtStart, safeCells } = ghost;
  const isOver = status === "won" || status === "lost";
  const own = Math.floor((100 * (opened - openAtStart)) / (safeCells - openAtStart));
  // The clock waits at the time of the ghost's first move, which must not show yet.
  const isWaiting = !ticking && opened === openAtStart;
  const other = isWaiting ? 0 : Math.max(ghost.times.filter((time) => time <= ms).length - 1, 0);
  const hasEnded = !isWaiting && ms >= ghost.endedMs;
  const ending = ghost.won ? "won" : "lost";

  let verdict = own === other ? "level" : own > other ? "ahead" : "behind";
  if (isWaiting) verdict = "waiting";
  if (status === "won") verdict = !ghost.won || ms < ghost.endedMs ? "won" : "slower";
  if (status === "won" && ghost.won && ms === ghost.endedMs) verdict = "level";
  if (status === "lost") verdict = ghost.won ? "lost" : "neither";
  const heading = find("#rivals-heading", HTMLElement);
  if (heading.textContent !== words[verdict]) heading.textContent = words[verdict];

  const theirs = lane(words.ghost, other, hasEnded ? ending : "racing");
  showLanes("lanes", [
    { ...lane(words.you, own, isOver ? status : "racing"), you: true },
    hasEnded ? { ...theirs, result: ghost.result } : theirs,
  ]);
}

/**
 * @param {string} name
 * @param {number} percent
 * @param {string} state
 * @returns {import("./standings.js").Lane}
 */
function lane(name, percent, state) {
  return {
    key: name,
    place: "",
    name,
    you: false,
    state,
    progress: percent / 100,
    result: `${percent}%`,
  };
}
