// A run without page loads. The server judges each answer and keeps the time.

import { find } from "../core/elements.js";
import { boardModules } from "../rooms/board-modules.js";
import { requestRun } from "./run-client.js";

/** @typedef {import("./run-client.js").Run} Run */

const { cellOf, enableExploring, paintCell, parseLook, placeOf } = boardModules;

// No player reads a new puzzle this fast, so an earlier tap was meant for the previous one.
// It is also the default double-click interval of Windows and macOS.
const INPUT_DELAY_MS = 500;
const TICK_MS = 200;
const URGENT_SECONDS = 15;

const form = find("#rush", HTMLFormElement);
const numberField = find("#rush [name=number]", HTMLInputElement);
const timeLeft = find("#time-left", HTMLElement);
/** @type {Record<string, string>} */
const looks = JSON.parse(form.dataset.looks ?? "");
/** @type {Run} */
const initialRun = JSON.parse(form.dataset.run ?? "");

// Date.now() keeps counting while a phone sleeps, unlike performance.now().
let deadline = Date.now() + initialRun.remaining_ms;
let puzzleShownAt = -Infinity;
let isAnswering = false;
let isRefreshing = false;
let isLeaving = false;

/** @param {string} name */
function showVerdict(name) {
  for (const label of find("#verdict", HTMLElement).querySelectorAll("span")) {
    label.hidden = label.dataset.verdict !== name;
  }
}

/** @param {NonNullable<Run["puzzle"]>} puzzle */
function showPuzzle({ number, grid, mines }) {
  grid.forEach((row, x) => {
    [...row].forEach((mark, y) => {
      paintCell(find(`#c${x}-${y}`, HTMLElement), parseLook(looks[mark]), x, y);
    });
  });
  const flagCount = grid.join("").split("F").length - 1;
  find("#mines-left", HTMLElement).textContent = String(mines - flagCount);
  numberField.value = String(number);
  puzzleShownAt = performance.now();
}

/** @param {Run | null} run */
function showRun(run) {
  if (!run?.puzzle) {
    // The server renders the result, or the reason for its rejection.
    if (!isLeaving) location.replace(form.action);
    isLeaving = true;
    return;
  }
  if (run.puzzle.number < Number(numberField.value)) return; // A later response came first.
  deadline = Date.now() + run.remaining_ms;
  const verdict = run.answers.length ? (run.answers.at(-1) ? "right" : "wrong") : "none";
  showVerdict(verdict);
  if (run.puzzle.number === Number(numberField.value)) return;
  find("#score", HTMLElement).textContent = String(run.score);
  find("#strikes", HTMLElement).textContent = String(run.strikes);
  form.dataset.flash = verdict;
  showPuzzle(run.puzzle);
}

/** @param {URLSearchParams | null} answer */
async function synchronizeRun(answer) {
  showRun(await requestRun(form.action, answer, () => showVerdict("offline")));
}

/** @param {Element} cell */
async function submitAnswer(cell) {
  const [x, y] = placeOf(cell).map(String);
  isAnswering = true;
  delete form.dataset.flash;
  cell.toggleAttribute("data-pending", true);
  await synchronizeRun(new URLSearchParams({ number: numberField.value, x, y }));
  cell.removeAttribute("data-pending");
  isAnswering = isLeaving;
}

async function refreshRun() {
  if (isAnswering || isRefreshing || isLeaving) return;
  isRefreshing = true;
  await synchronizeRun(null);
  isRefreshing = false;
}

function updateClock() {
  const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  timeLeft.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  timeLeft.classList.toggle("urgent", seconds <= URGENT_SECONDS);
  if (!seconds) refreshRun();
}

form.addEventListener("click", (event) => {
  const cell = cellOf(event.target);
  if (!cell) return;
  event.preventDefault();
  const isRepeat = performance.now() - puzzleShownAt < INPUT_DELAY_MS;
  if (!isAnswering && !isRepeat && cell.classList.contains("covered")) submitAnswer(cell);
});
form.addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
});
// A long press, which sets a flag in a game, must not open a menu over the board.
find("#board", HTMLElement).addEventListener("contextmenu", (event) => event.preventDefault());

// Another tab may have answered, and Back may restore this page.
document.addEventListener("visibilitychange", () => document.hidden || refreshRun());
window.addEventListener("focus", refreshRun);

enableExploring();
setInterval(updateClock, TICK_MS);
