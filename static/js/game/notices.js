// Notices about moves that are still waiting, or that were dropped. The page has their sentences.

import { find } from "../core/elements.js";

/** @typedef {import("./outbox.js").Dropped} Dropped */

const STORAGE_KEY = "minesweeper-unmade";
/** @type {Dropped | null} the total that the notice shows */
let shown = null;

export function enableNotices() {
  find("#unmade button", HTMLButtonElement).addEventListener("click", hideDropped);
  const carried = sessionStorage.getItem(STORAGE_KEY);
  sessionStorage.removeItem(STORAGE_KEY);
  if (carried) showDropped(JSON.parse(carried));
}

export function hideDropped() {
  shown = null;
  find("#unmade", HTMLElement).hidden = true;
}

/** Hide a notice about moves after the end of a game, since another game is shown now. */
export function hideEndedNotice() {
  if (shown?.cause === "ended") hideDropped();
}

/** The page is about to navigate by itself, so the next page must show the notice. */
export function carryNoticeOver() {
  window.addEventListener("pagehide", () => {
    if (shown) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(shown));
  });
}

/**
 * @param {"stalled" | "failed" | null} cause null hides the notice
 * @param {string} [reason] the server's message, if it responded
 */
export function showWaiting(cause, reason) {
  const notice = find("#offline", HTMLElement);
  const text = reason ? `${reason} ${notice.dataset.rejected}` : cause && notice.dataset[cause];
  if (text && notice.textContent !== text) notice.textContent = text;
  notice.hidden = !cause;
}

/**
 * Add to the count of dropped moves. It stays until it is closed, or the player restarts.
 * @param {Omit<Dropped, "cause"> & {cause: string}} dropped `cause` names a data attribute
 */
export function showDropped(dropped) {
  const notice = find("#unmade", HTMLElement);
  const count = dropped.count + (shown?.count ?? 0);
  const isCertain = dropped.isCertain && (shown?.isCertain ?? true);
  shown = /** @type {Dropped} */ ({ ...dropped, count, isCertain });
  const { one, many, oneUncertain, manyUncertain } = notice.dataset;
  const [singular, plural] = isCertain ? [one, many] : [oneUncertain, manyUncertain];
  const total = count === 1 ? singular : plural?.replace("{count}", String(count));
  const reason = dropped.reason ?? notice.dataset[dropped.cause] ?? "";
  find("#unmade span", HTMLElement).textContent = `${count ? total : ""} ${reason}`;
  notice.hidden = false;
}
