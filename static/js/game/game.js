// The game page without page loads: gestures go to the outbox, and its answers to the board.

import { actionOf, animateOpening, byId, cellOf, paintCell, parseLook, placeOf, replaceRegions, updateCells } from "../board/board.js";
import { recordMoveTime, showClock } from "./clock.js";
import { enableControls } from "./controls.js";
import { enableExploring } from "../board/explore.js";
import { enableKeyboard } from "./keyboard.js";
import { enableMenus } from "./menus.js";
import { enableMouse } from "../board/mouse.js";
import { createHintRefreshRequest, enableNews, findHintedFlags, revealNews } from "./result-panel.js";
import { carryNoticeOver, enableNotices, hideEndedNotice, showDropped, showWaiting } from "./notices.js";
import { isMove, isRestart, Outbox } from "./outbox.js";
import { Overlay } from "./overlay.js";
import { followRivals, getRaceBatchDelay } from "../races/opponents.js";
import { makeSounds } from "./sounds.js";
import { rememberTool } from "./input-mode.js";
import { loadSnapshot, saveSnapshot, scheduleCallback, sendRequest } from "./transport.js";
import { enableTouch } from "../board/touch.js";

// How long a move that has been drawn may wait for others to share its request.
const BATCH_DELAY_MS = 1000;

const form = byId("play");
const settings = JSON.parse(form.dataset.settings);
const sound = makeSounds(settings.sound === "on");
const page = { root: form.dataset.root, state: JSON.parse(form.dataset.state) };
const overlay = new Overlay(
  [...byId("rows").children].map((row) => [...row.children].slice(1)),
  paintCell,
);
addLooks(JSON.parse(form.dataset.looks));
const outbox = new Outbox(
  {
    root: page.root,
    now: Date.now,
    schedule: scheduleCallback,
    send: (request) => sendRequest(request, page.state.seen),
    save: saveSnapshot,
    onResponse: answered,
    onDropped: showDropped,
    onWaiting: showWaiting,
    onSettled: drawQueue,
  },
  page.state,
);
const showRivals = followRivals();
const showTool = rememberTool(form);

const countOpened = () => page.state.opened + overlay.openedDelta;
const isCleared = () => !outbox.has(isRestart) && countOpened() === overlay.numbers.safeCount;

function play(cell, action) {
  if ("suspending" in form.dataset) return showDropped({ count: 1, isCertain: true, cause: "suspended" });
  if (!(page.state.playable || outbox.has(isRestart)) || isCleared()) return;
  const [x, y] = placeOf(cell);
  const { openedCells, isResolved } = overlay.drawMove({ action, x, y });
  if (action === "flag") sound("flag");
  showOpening(openedCells);
  recordMoveTime();
  showMinesLeft();
  const delayMs = isResolved && !isCleared() ? getBatchDelay(cell) : 0;
  const needsPrefetch = !isResolved || overlay.numbers.needsRenewal(countOpened());
  outbox.addMove({ action, x, y }, { delayMs, needsPrefetch });
}

function addLooks(looks) {
  for (const [mark, markup] of Object.entries(looks)) overlay.models[mark] = parseLook(markup);
}

function getBatchDelay(cell) {
  // The odds, a hint, a ghost's lead and a screen reader's status line all wait for the response.
  const isAwaited = page.state.ghost || byId("news").firstChild || byId("odds").matches("[aria-pressed=true]");
  if (isAwaited || cell.matches(":focus-visible")) return 0;
  return getRaceBatchDelay() ?? BATCH_DELAY_MS;
}

/** Draw what the outbox holds over the board that the server has confirmed. */
function drawQueue() {
  overlay.revert();
  for (const entry of outbox.listUnconfirmed(page.state)) {
    if (isMove(entry)) overlay.drawMove(entry);
    else if (isRestart(entry)) overlay.drawRestart();
  }
  form.toggleAttribute("data-suspending", outbox.has((entry) => entry.effect === "suspend"));
  showMinesLeft();
  if (isCleared() || overlay.hasPendingCells) outbox.flush();
}

function showOpening(cells) {
  animateOpening(cells);
  if (cells.length) sound(cells.length > 1 ? "opening" : "dig");
}

function showMinesLeft() {
  byId("mines-left").textContent = page.state.minesLeft - overlay.flagDelta;
}

const gestures = {
  flag: (cell) => play(cell, "flag"),
  chord: (cell) => play(cell, "chord"),
  activate(cell) {
    // A cell that is being dug will be open by the time this move is made.
    const action = cell.hasAttribute("data-pending") ? "chord" : actionOf(cell);
    play(cell, form.elements.tool.value === "flag" && action === "dig" ? "flag" : action);
  },
};

function answered({ body: answer, status, roundTripMs }, { typed, leaves }) {
  const { state, message, error } = answer;
  const hasLeft = status === 404 || (leaves && status === 200);
  if (hasLeft || (state && state.size !== page.state.size)) {
    page.state.playable = false;
    carryNoticeOver();
    return hasLeft ? location.assign(`${page.root}/?left=${page.state.game}`) : location.replace(`${page.root}/game`);
  }
  if (state) showPatch(answer, roundTripMs);
  if (status === 400 && typed) byId("typed").value ||= typed;
  byId("message").textContent = message ?? error;
  const isImportant = Boolean(status !== 200 || answer.important);
  // The open menu would cover the status line, so a typed move is answered under its field.
  const isShownInMenu = isImportant && Boolean(typed !== undefined && byId("typed").closest("[open]"));
  byId("typed-refusal").textContent = isShownInMenu ? (message ?? error) : "";
  if (isShownInMenu) byId("typed-refusal").scrollIntoView({ block: "nearest" });
  byId("message").classList.toggle("important", isImportant && !isShownInMenu);
}

function showPatch({ state, cells, regions, prefetch }, roundTripMs) {
  const before = page.state;
  page.state = state;
  if (state.game !== before.game) {
    hideEndedNotice();
    byId("start-hint")?.remove(); // What it says of the first dig may not hold for another game.
  }
  if (state.game !== before.game || !state.playable) overlay.discardNumbers();
  if (prefetch) {
    addLooks(prefetch.looks);
    overlay.numbers.add(prefetch, state.opened);
  }
  const drawnCells = overlay.revert();
  const hintedFlags = findHintedFlags();
  const opened = updateCells(cells).filter((cell) => !drawnCells.has(cell));
  // What the coach said stays while flags are set, and goes when the position changes.
  const isOutdated = state.game !== before.game || state.opened !== before.opened || state.status === "paused";
  replaceRegions(isOutdated && byId("news").firstChild ? { news: "", marks: "", ...regions } : regions);
  showState(roundTripMs);
  if (state.game === before.game && before.status !== "paused") {
    if (state.status !== before.status && ["won", "lost"].includes(state.status)) {
      animateOpening(opened);
      sound(state.status);
    } else showOpening(opened);
  }
  if (hintedFlags.some((cell) => !cell.classList.contains("flag"))) outbox.addCommand({ createRequest: createHintRefreshRequest });
  if (regions.news) {
    // A live region that has just been replaced stays silent, so another speaks for it.
    const news = [...form.querySelectorAll("[data-announce]")].map((part) => part.textContent);
    byId("announcer").textContent = news.join(" ");
    revealNews();
  }
}

function showState(roundTripMs = 0) {
  const { game, moves, status, autoFlag } = page.state;
  overlay.autoFlag = autoFlag;
  form.elements.game.value = game;
  form.elements.move.value = moves;
  if (form.dataset.status !== status) form.dataset.status = status;
  form.toggleAttribute("data-at-stake", page.state.ranked && status === "playing");
  showClock(page.state, roundTripMs);
  showTool(game);
  showRivals(page.state);
}

const createRefreshRequest = () => !byId("banner") && { url: `${page.root}/game`, method: "get" };

/** Catch up with whatever another tab has done meanwhile. */
function refresh() {
  if (document.hidden) outbox.flush();
  else outbox.addCommand({ effect: "refresh", createRequest: createRefreshRequest });
}

let releasedAt = -Infinity;
document.addEventListener("mouseup", (event) => (releasedAt = event.timeStamp));
form.addEventListener("click", (event) => {
  const cell = cellOf(event.target);
  if (!cell) return;
  event.preventDefault();
  // Assistive technology may click with no press or release before it.
  if (!event.detail && event.timeStamp - releasedAt > 20) gestures.activate(cell);
});
byId("message").addEventListener("click", ({ target }) => target.classList.remove("important"));
document.addEventListener("visibilitychange", refresh);
window.addEventListener("blur", () => outbox.flush());
window.addEventListener("pagehide", () => outbox.flushOnUnload());

// If this page answers a POST, reloading it must not send that again.
history.replaceState(null, "", `${page.root}/game`);
// The server focuses the cell where play left off. Its ring can wait for the keyboard.
const resumeAt = document.querySelector("#rows [autofocus]");
resumeAt?.blur();
resumeAt?.focus({ focusVisible: false });
byId("typed-place").append(byId("typed-move"));
enableExploring();
enableMenus();
enableNews(() => replaceRegions({ news: "", marks: "" }));
enableNotices();
enableControls(form, outbox, page, drawQueue);
enableMouse(gestures, settings.digOn);
enableTouch(gestures, Number(settings.longPress));
enableKeyboard(gestures, settings);
showState();
const snapshot = loadSnapshot();
if (snapshot) outbox.restore(snapshot);
// The page's markup has no prefetched numbers, so they come with a first request.
if (page.state.status === "playing") outbox.addCommand({ effect: "refresh", createRequest: createRefreshRequest });
drawQueue();
