// A participant who is on another page, or in another tab, is told of a start and of a rematch.

import { find } from "../core/elements.js";
import { subscribe } from "../core/event-stream.js";
import { getPlayerChange, isPageOfPreviousPlayer } from "../core/history-cache.js";
import { makeSounds } from "../game/sounds.js";

/** @typedef {{kind: "start" | "rematch", text: string, url: string}} Notice */
/** @typedef {{eventsUrl: string, until: number, awaitsStart: boolean, playerChange: string}} StoredRace */

const RACE_KEY = "minesweeper-race"; // in localStorage, for every tab; page.js looks for it too
const TAB_KEY = "minesweeper-race-tab"; // in sessionStorage, only in the tab that showed the race
const LISTENING_MS = 30 * 60 * 1000;

let isListening = false;

/** Return the stored race. Remove one that has expired, or that another player has stored. */
function loadRace() {
  /** @type {StoredRace | null} */
  const race = JSON.parse(localStorage.getItem(RACE_KEY) ?? "null");
  if (race && race.until > Date.now() && race.playerChange === getPlayerChange()) return race;
  localStorage.removeItem(RACE_KEY);
  return null;
}

/** @param {string} eventsUrl */
function isAwaitingOtherRace(eventsUrl) {
  const race = loadRace();
  return race?.awaitsStart && race.eventsUrl !== eventsUrl;
}

/**
 * Have the site's other pages listen to `eventsUrl` for the next half hour.
 *
 * @param {string} eventsUrl
 * @param {object} options
 * @param {boolean} options.followsRematch whether this tab may go to a rematch by itself
 * @param {boolean} [options.awaitsStart] whether the player has yet to get the board. Only such a
 *   race can replace another such race.
 */
export function rememberRace(eventsUrl, { followsRematch, awaitsStart = false }) {
  if (isPageOfPreviousPlayer() || (!awaitsStart && isAwaitingOtherRace(eventsUrl))) return;
  const until = Date.now() + LISTENING_MS;
  /** @type {StoredRace} */
  const race = { eventsUrl, until, awaitsStart, playerChange: getPlayerChange() };
  localStorage.setItem(RACE_KEY, JSON.stringify(race));
  sessionStorage.setItem(TAB_KEY, followsRematch ? "follow" : "notify");
}

/** From now on a rematch is only offered, so that nobody is taken there twice. */
export function stopFollowingRematch() {
  if (sessionStorage.getItem(TAB_KEY)) sessionStorage.setItem(TAB_KEY, "notify");
}

/**
 * A page that follows one race must still announce the start of another.
 *
 * @param {string} ownEventsUrl
 */
export function listenForOtherStart(ownEventsUrl) {
  if (isAwaitingOtherRace(ownEventsUrl)) listenForNotices();
}

export function listenForNotices() {
  const race = loadRace();
  if (!race || isListening) return;
  isListening = true;
  const pollWhileHidden = sessionStorage.getItem(TAB_KEY) !== null;
  const unsubscribe = subscribe(race.eventsUrl, handleNotice, { pollWhileHidden });
  const stopListening = () => {
    unsubscribe();
    showNotice(null);
  };
  setTimeout(stopListening, race.until - Date.now());
  find("#rematch-call button", HTMLButtonElement).addEventListener("click", () => {
    localStorage.removeItem(RACE_KEY);
    stopListening();
  });
}

/** @param {Notice | null} notice */
function handleNotice(notice) {
  showNotice(notice);
  if (!notice || sessionStorage.getItem(TAB_KEY) !== "follow") return;
  stopFollowingRematch();
  const canRedirect = document.querySelector("#replay, #play:not([data-at-stake], [data-room])");
  if (canRedirect) location.assign(notice.url);
}

/** @param {Notice | null} notice */
export function showNotice(notice) {
  const banner = find("#rematch-call", HTMLElement);
  const link = find("#rematch-call a", HTMLAnchorElement);
  if (!notice) {
    banner.hidden = true;
    link.textContent = "";
    return;
  }
  link.href = notice.url;
  if (link.textContent === notice.text) return; // It may have been dismissed.
  link.textContent = notice.text;
  banner.hidden = false;
  find("#rematch-call button", HTMLButtonElement).onclick = () => {
    banner.hidden = true;
  };
  if (notice.kind === "start") alertHiddenTab(notice.text);
}

/**
 * If this tab is hidden, put `text` in its title until it is shown, and play a sound if they are on.
 *
 * @param {string} text
 */
export function alertHiddenTab(text) {
  const { title } = document;
  const alertTitle = `🔔 ${text}`;
  if (!document.hidden || title === alertTitle) return;
  document.title = alertTitle;
  makeSounds(find("#rematch-call", HTMLElement).dataset.sound === "on")("won");
  const restoreTitle = () => {
    document.title = title;
  };
  document.addEventListener("visibilitychange", restoreTitle, { once: true });
}
