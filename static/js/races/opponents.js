// The rivals beside the board: their progress, and their boards once the player's game has ended.

import { find } from "../core/elements.js";
import { subscribe } from "../core/event-stream.js";
import { followGhost } from "./ghost.js";
import { showBoards } from "./live-boards.js";
import {
  listenForNotices,
  listenForOtherStart,
  rememberRace,
  showNotice,
  stopFollowingRematch,
} from "./notice.js";
import { showLanes, unpackLanes } from "./standings.js";

/**
 * @typedef {object} Rivals
 * @property {string} heading
 * @property {import("./standings.js").PackedLane[]} lanes
 * @property {string | null} own the key of the player's lane
 * @property {boolean} isDuel
 * @property {string} lead
 * @property {import("./live-boards.js").Board[]} boards
 * @property {boolean} isOver
 * @property {import("./notice.js").Notice | null} notice
 * @property {number} batchDelay milliseconds
 */

const PULSE_MS = 450;

/** @type {number | null} */
let batchDelayMs = null;

/** Return how long a move may wait for others to share its request, or null outside a race. */
export function getRaceBatchDelay() {
  return batchDelayMs;
}

/** Return a function that is to be told of each new state of the game. */
export function followRivals() {
  const panel = document.querySelector("#rivals");
  if (!(panel instanceof HTMLElement)) return () => {};
  return panel.dataset.ghost ? followGhost(panel) : followRace(panel);
}

/**
 * @param {HTMLElement} panel
 * @returns {(state: {game: string}) => void}
 */
function followRace(panel) {
  const { events = "", noticeEvents = "" } = panel.dataset;
  /** @type {Rivals} */
  let shown = JSON.parse(panel.dataset.rivals ?? "");

  /** @param {Rivals} rivals */
  function handleEvent(rivals) {
    const isNewNotice = rivals.notice && !shown.notice;
    if (rivals.isDuel) pulseAdvancedRivals(shown, rivals);
    // The banner may be showing the notice of another race.
    if (rivals.notice || shown.notice) showNotice(rivals.notice);
    shown = rivals;
    showRivals(panel, rivals);
    if (isNewNotice) stopFollowingRematch();
    const hasFinished = panel.querySelector(".lane.own:is(.won, .lost)") !== null;
    // Somebody who still plays, or who has come back to an earlier round, is only offered a link.
    if (rivals.notice && isNewNotice && hasFinished) location.assign(rivals.notice.url);
  }

  function rememberForNotices() {
    if (shown.own && !shown.notice) rememberRace(noticeEvents, { followsRematch: true });
  }

  showRivals(panel, shown);
  showNotice(shown.notice);
  listenForOtherStart(noticeEvents);
  const unsubscribe = subscribe(events, handleEvent, { pollWhileHidden: true });
  window.addEventListener("pagehide", rememberForNotices);
  return ({ game }) => {
    if (panel.hidden || game === panel.dataset.game) return;
    // The player has started another game.
    unsubscribe();
    panel.hidden = true;
    batchDelayMs = null;
    rememberForNotices();
    window.removeEventListener("pagehide", rememberForNotices);
    listenForNotices();
  };
}

/**
 * @param {HTMLElement} panel
 * @param {Rivals} rivals
 */
function showRivals(panel, { heading, lanes, own, isDuel, lead, boards, isOver, batchDelay }) {
  batchDelayMs = batchDelay;
  find("#rivals-heading", HTMLElement).textContent = heading;
  find("#lead", HTMLElement).textContent = lead;
  panel.classList.toggle("duel", isDuel);
  panel.classList.toggle("has-boards", boards.length > 0);
  showLanes("lanes", unpackLanes(lanes, own));
  showBoards(boards);
  const link = find("#rivals .onward", HTMLAnchorElement);
  link.textContent = (boards.length && !isOver ? link.dataset.watch : link.dataset.standings) ?? "";
}

/**
 * @param {Rivals} before
 * @param {Rivals} after
 */
function pulseAdvancedRivals(before, after) {
  if (!matchMedia("(prefers-reduced-motion: no-preference)").matches) return;
  const previous = new Map(
    unpackLanes(before.lanes, null).map((lane) => [lane.key, lane.progress]),
  );
  for (const { key, progress, you } of unpackLanes(after.lanes, after.own)) {
    if (you || progress <= (previous.get(key) ?? 1)) continue;
    const boxShadow = ["inset 0 0 0 2px var(--bar)", "inset 0 0 0 2px transparent"];
    document.querySelector(`#lanes [data-key="${key}"]`)?.animate({ boxShadow }, PULSE_MS);
  }
}
