// A live race's page and its projector: the lobby fills, the countdown runs, and the lanes move.

import { find } from "../core/elements.js";
import { subscribe } from "../core/event-stream.js";
import { showBoards } from "./live-boards.js";
import {
  alertHiddenTab,
  listenForNotices,
  listenForOtherStart,
  rememberRace,
  stopFollowingRematch,
} from "./notice.js";
import { fitPodiumNames, showLanes, unpackLanes } from "./standings.js";

const MOST_ROWS = 15; // in each of the projector's columns
const MOST_COLUMNS = 4;
const FOLLOWING = "following";

const race = find("#race", HTMLElement);
const { page = "", events = "", noticeEvents, startText = "" } = race.dataset;
const shown = JSON.parse(race.dataset.state ?? "");
const startForm = document.querySelector("#go[data-automatic]");
const isProjector = document.body.classList.contains("projector");
const countdown = document.querySelector("#countdown");

/** A new page would throw away the name that a latecomer is typing. */
function isTyping() {
  const field = document.querySelector("#name");
  const isChanged = field instanceof HTMLInputElement && field.value !== field.defaultValue;
  return isChanged && !document.querySelector(".lane.own");
}

/** A rematch may be called while the page reloads, and the new page then has to go on to it. */
function nextPage() {
  return shown.rematch ? page : `${page}?${FOLLOWING}`;
}

function follow() {
  const unsubscribe = subscribe(
    events,
    (state) => {
      const isRematch = state.rematch && !shown.rematch;
      if (isRematch || (state.layout !== shown.layout && !isTyping())) {
        unsubscribe();
        return location.replace(isRematch ? state.rematch : nextPage());
      }
      find("#count", HTMLElement).textContent =
        state.lanes.length || isProjector ? state.count : "";
      updateBoards(state.boards);
      fitColumns(state.lanes.length);
      showLanes("lanes", unpackLanes(state.lanes, state.own), { slide: true });
      if (document.querySelector("#podium")) showLanes("podium", unpackLanes(state.podium, null));
      fitPodiumNames();
    },
    { pollWhileHidden: noticeEvents !== undefined },
  );
}

/** @param {import("./live-boards.js").Board[]} boards */
function updateBoards(boards) {
  if (!document.querySelector("#boards")) return;
  showBoards(boards);
  race.classList.toggle("has-boards", boards.length > 0);
}

/** @param {number} lanes */
function fitColumns(lanes) {
  race.style.setProperty("--share-of-side", String(1 / Math.sqrt(lanes || 1)));
  document.querySelector("#cut-off")?.toggleAttribute("hidden", lanes <= MOST_ROWS * MOST_COLUMNS);
  const columns = Math.min(Math.ceil(lanes / MOST_ROWS), MOST_COLUMNS) || 1;
  race.style.setProperty("--columns", String(columns));
  race.style.setProperty(
    "--lanes-down",
    String(Math.min(Math.ceil(lanes / columns), MOST_ROWS) || 1),
  );
}

/** Ask for the board, but not from a tab that its player has left: they may be at another one. */
function start() {
  if (noticeEvents) alertHiddenTab(startText);
  if (document.hidden) document.addEventListener("visibilitychange", start, { once: true });
  else if (startForm instanceof HTMLFormElement) startForm.requestSubmit();
  else if (isTyping()) follow();
  else location.replace(nextPage());
}

/**
 * @param {Element} display
 * @param {number} zero on this page's own clock, since the device's may be wrong
 */
function countDown(display, zero) {
  const left = zero - performance.now();
  display.textContent = String(Math.max(Math.ceil(left / 1000), 0));
  if (left > 0) setTimeout(countDown, left % 1000, display, zero);
  else start();
}

// A maker who has typed a name and then presses Start means to play too.
document.querySelector("form[action$='/start']")?.addEventListener("formdata", (event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  if (isTyping()) formData.set("name", find("#name", HTMLInputElement).value);
});

if (noticeEvents && !shown.rematch) {
  const followsRematch = document.querySelector(".lane.own:is(.won, .lost)") !== null;
  const options = { followsRematch, awaitsStart: "awaitsStart" in race.dataset };
  rememberRace(noticeEvents, options);
  window.addEventListener("pagehide", () => rememberRace(noticeEvents, options));
} else stopFollowingRematch();
// The viewer may have joined another race.
if (noticeEvents) listenForOtherStart(noticeEvents);
else if (!isProjector) listenForNotices();
if (document.querySelector("#go")) alertHiddenTab(startText);
updateBoards(shown.boards);
fitPodiumNames();
window.addEventListener("resize", fitPodiumNames);

const hasMissedRematch = shown.rematch && new URLSearchParams(location.search).has(FOLLOWING);
// If this page answers a POST, reloading it must not send that again.
history.replaceState(null, "", page);
fitColumns(find("#lanes", HTMLOListElement).children.length);
if (hasMissedRematch) location.replace(shown.rematch);
else if (countdown) {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  countDown(countdown, load.responseStart + Number(countdown.getAttribute("data-starts-in")));
} else if (startForm) start();
else follow();
