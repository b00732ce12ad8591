// Sends the player's pointer and pings, and shows those of their teammates.

import { find } from "../core/elements.js";
import { boardModules } from "./board-modules.js";
import { cells } from "./grid.js";
import { showPing, showPointer } from "./pointer-layer.js";

const { cellOf, placeOf } = boardModules;

const POINTER_INTERVAL_MS = 200;
const PRESENCE_INTERVAL_MS = 30_000;
const REQUEST_TIMEOUT_MS = 5000;
const NOTICE_DURATION_MS = 5000;

/** @typedef {import("./types.js").Room} Room */

const frame = find("#frame", HTMLElement);
const notice = find("#ping-notice", HTMLButtonElement);
let noticeTimer = 0;

/**
 * A signal is transient, so one that fails is not sent again.
 * @param {string} url
 */
function postSignal(url) {
  const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  const options = { method: "post", headers: { Accept: "application/json" }, signal };
  return fetch(url, { ...options, keepalive: true }).then(
    (response) => response.json(),
    () => null,
  );
}

/**
 * Report the cell under the mouse, the finger or the focus. Each report also shows presence.
 * @param {string} roomUrl
 * @param {() => boolean} hasTeammates
 */
export function enablePointer(roomUrl, hasTeammates) {
  /** @type {Element | null} */
  let cell = null;
  let isSending = false;

  async function sendPointer() {
    if (isSending) return;
    isSending = true;
    let sentCell;
    while (sentCell !== cell) {
      sentCell = cell;
      const [x, y] = cell ? placeOf(cell) : ["", ""];
      await postSignal(`${roomUrl}/pointer?x=${x}&y=${y}`).catch(() => null);
      await new Promise((resolve) => setTimeout(resolve, POINTER_INTERVAL_MS));
    }
    isSending = false;
  }

  /** @param {Element | null} target */
  function pointAt(target) {
    if (target === cell) return;
    cell = target;
    if (hasTeammates()) void sendPointer();
  }

  for (const type of ["mouseover", "pointerdown", "focusin"]) {
    frame.addEventListener(type, ({ target }) => pointAt(cellOf(target) ?? cell));
  }
  frame.addEventListener("mouseleave", () => pointAt(null));
  document.addEventListener("visibilitychange", () => {
    cell = null;
    void sendPointer();
  });
  setInterval(sendPointer, PRESENCE_INTERVAL_MS);
  void sendPointer();
}

/**
 * Ping `cell`, and return the server's reason if it refuses.
 * @param {string} roomUrl
 * @param {Room} room
 * @param {Element} cell
 * @returns {Promise<string | undefined>}
 */
export async function sendPing(roomUrl, room, cell) {
  const player = room.players.find(({ number }) => number === room.you);
  if (player) showPing(player, placeOf(cell));
  const body = await postSignal(`${roomUrl}/ping/${placeOf(cell).join("/")}`).catch(() => null);
  return body?.error;
}

/**
 * @param {Room} room
 * @param {{player: number, cell: import("./types.js").Cell | null, ping: boolean}} signal
 */
export function showSignal(room, { player: number, cell, ping }) {
  const player = room.players.find((candidate) => candidate.number === number);
  if (!player || number === room.you) return;
  if (!(ping && cell)) return showPointer(player, cell);
  showPing(player, cell);
  /** @type {Record<string, string | number>} */
  const values = { name: player.name, row: cell[0] + 1, column: cell[1] + 1 };
  const template = find("#play", HTMLElement).dataset.ping ?? "";
  const text = template.replace(/{(\w+)}/g, (_, key) => String(values[key]));
  find("#announcer", HTMLElement).textContent = text;
  offerScrolling(cells[cell[0]][cell[1]], text, player.colour);
}

/**
 * If `cell` is out of view, show a button that scrolls to it. The board never scrolls by itself.
 * @param {Element} cell
 * @param {string} text
 * @param {number} colour
 */
function offerScrolling(cell, text, colour) {
  const { left, right, top, bottom } = cell.getBoundingClientRect();
  const isInView = document.elementFromPoint((left + right) / 2, (top + bottom) / 2) === cell;
  if (isInView) return;
  notice.textContent = text;
  notice.className = `colour-${colour}`;
  notice.hidden = false;
  notice.onclick = () => {
    cell.scrollIntoView({ block: "center", inline: "center" });
    if (cell instanceof HTMLElement) cell.focus();
    notice.hidden = true;
  };
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => notice.toggleAttribute("hidden", true), NOTICE_DURATION_MS);
}
