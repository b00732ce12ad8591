// The page of a room: gestures go to the move queue, and the server's states to the board.

import { find } from "../core/elements.js";
import { subscribe } from "../core/event-stream.js";
import { showClock } from "../game/clock.js";
import { enableMenus } from "../game/menus.js";
import { enableNotices, showDropped, showWaiting } from "../game/notices.js";
import { makeSounds } from "../game/sounds.js";
import { boardModules } from "./board-modules.js";
import { enableGestures } from "./gestures.js";
import { MoveQueue } from "./move-queue.js";
import { Panel } from "./panel.js";
import { retainMarkers } from "./pointer-layer.js";
import { Prefetcher } from "./prefetcher.js";
import { SharedBoard } from "./shared-board.js";
import { enablePointer, sendPing, showSignal } from "./signals.js";

// A lower version within this time has arrived out of order. Later, it means a `pg_restore`.
const MAX_REORDERING_MS = 15_000;
// Clicks that were aimed at a board in progress must not land on the one that replaces it.
const NEW_BOARD_DELAY_MS = 700;
const MESSAGE_DURATION_MS = 6000;

/** @typedef {import("./types.js").Room} Room */

const form = find("#play", HTMLFormElement);
const settings = JSON.parse(form.dataset.settings ?? "");
const clockOffsetMs = settings.now - Date.now();
const playSound = makeSounds(settings.sound === "on");
const board = new SharedBoard(JSON.parse(form.dataset.room ?? ""), form);
const panel = new Panel(settings.url, board.room);
const prefetcher = new Prefetcher(settings.url, handleResponse);
const queue = new MoveQueue(settings.url, {
  onAccepted: handleResponse,
  onRejected(count, reason) {
    showDropped({ count, reason, isCertain: true, cause: "rejected" });
    panel.reloadCommands();
    showRoom(board.room);
  },
  onWaiting: showWaiting,
});
const isMember = board.room.you !== null && !board.room.closed;
let versionShownAt = performance.now();
let playableFrom = 0;
let messageTimer = 0;

/** @param {{room: Room, message: string, prefetch: import("../game/prefetch.js").Prefetch | null}} body */
function handleResponse({ room, message, prefetch }) {
  const isOutdated = room.version < board.room.version;
  showRoom(isOutdated ? board.room : room);
  if (prefetch && room.id === board.room.id) {
    board.overlay.numbers.add(prefetch, board.openedCount);
    prefetcher.acknowledge(room.version);
    if (queue.entries.length) showRoom(board.room);
  }
  if (message) showMessage(message);
}

/** @param {Room} room */
function handleEvent(room) {
  const isRecent = performance.now() - versionShownAt < MAX_REORDERING_MS;
  if (room.version >= board.room.version || !isRecent) showRoom(room);
}

/** @param {Room} room */
function showRoom(room) {
  const previous = board.room;
  if (room.you !== previous.you || room.closed !== previous.closed) {
    return location.replace(settings.url); // The page has other controls now.
  }
  if (room.version !== previous.version) versionShownAt = performance.now();
  const isNewBoard = room.id !== previous.id;
  if (isNewBoard && previous.status === "playing") {
    playableFrom = performance.now() + NEW_BOARD_DELAY_MS;
  }
  const hasUnknownCell = board.update(room, queue.entries);
  const hasNewHit = room.hits.length > previous.hits.length;
  if (hasNewHit) playSound("lost");
  else if (room.status === "won" && previous.status !== "won") playSound("won");
  const needsRenewal = board.overlay.numbers.needsRenewal(board.openedCount);
  if (isNewBoard) requirePrefetch(0);
  else if (hasUnknownCell || hasNewHit || needsRenewal) requirePrefetch();
  updateCounters();
  panel.update(room);
  retainMarkers(room.players.filter(({ present }) => present));
}

/** @param {number} [delayMs] */
function requirePrefetch(delayMs) {
  const { status, version } = board.room;
  if (settings.hasPrefetch && isMember && status === "playing")
    prefetcher.require(version, delayMs);
}

function updateCounters() {
  const { id, status, closed, moves, lives, mines_left, elapsed_ms, last_move_at } = board.room;
  find("#play [name=game]", HTMLInputElement).value = id;
  find("#play [name=move]", HTMLInputElement).value = String(moves);
  if (form.dataset.status !== status) form.dataset.status = status;
  find("#lives", HTMLElement).textContent = String(lives);
  find("#mines-left", HTMLElement).textContent = String(mines_left - board.overlay.flagDelta);
  const ticking = status === "playing" && !closed && last_move_at !== null;
  const idleMs = ticking ? Math.max(Date.now() + clockOffsetMs - last_move_at, 0) : 0;
  const { maxBreak } = settings;
  const [elapsed, stopsAt] = [elapsed_ms + idleMs, elapsed_ms + maxBreak];
  showClock({ game: id, elapsed, stopsAt, maxBreak, ticking }, 0);
}

/** @param {string} text */
function showMessage(text) {
  const message = find("#message", HTMLElement);
  message.textContent = text;
  message.classList.toggle("important", text !== "");
  clearTimeout(messageTimer);
  if (text) messageTimer = window.setTimeout(() => showMessage(""), MESSAGE_DURATION_MS);
}

/**
 * @param {Element} cell
 * @param {import("../game/prediction.js").Action} action
 */
function playMove(cell, action) {
  if (!isMember) return showMessage(form.dataset.notMember ?? "");
  if (board.room.status !== "playing" || performance.now() < playableFrom) return;
  const { moves, openedCells, isResolved } = board.play(cell, action);
  if (!moves.length) return;
  queue.add(moves, !isResolved);
  boardModules.animateOpening(openedCells);
  if (action === "flag") playSound("flag");
  else playSound(openedCells.length > 1 ? "opening" : "dig");
  panel.dismissNews();
  updateCounters();
}

/** @param {Element} cell */
async function pingCell(cell) {
  const reason = isMember ? await sendPing(settings.url, board.room, cell) : form.dataset.notMember;
  if (reason) showMessage(reason);
}

// If this page answers a POST, reloading it must not send that again.
history.replaceState(null, "", settings.url);
find("#message", HTMLElement).addEventListener("click", () => showMessage(""));
window.addEventListener("beforeunload", (event) => {
  if (queue.entries.length && !find("#offline", HTMLElement).hidden) event.preventDefault();
});
enableMenus();
enableNotices();
enableGestures(form, settings, playMove, pingCell);
showRoom(board.room);
requirePrefetch(0);
void queue.flush();
if (isMember) {
  const { you } = board.room;
  enablePointer(settings.url, () =>
    board.room.players.some((it) => it.present && it.number !== you),
  );
}
if (!board.room.closed) {
  subscribe(`${settings.url}/events`, handleEvent, {
    onSignal: (signal) => showSignal(board.room, JSON.parse(signal)),
    onConnection(isConnected) {
      if (!queue.entries.length) showWaiting(isConnected ? null : "failed");
    },
  });
}
