// Plays back a room's board from its log, with a pointer on each player's latest move.

import { find } from "../core/elements.js";
import { predictMove } from "../game/prediction.js";
import { boardModules } from "./board-modules.js";
import { paintGrid, parseModels } from "./grid.js";
import { retainMarkers, showPointer } from "./pointer-layer.js";

const MAX_PAUSE_MS = 2000; // A longer pause between two moves is shortened.

const form = find("#replay", HTMLFormElement);
const slider = find("#position", HTMLInputElement);
const playButton = find("#playback", HTMLButtonElement);
const caption = find("#caption", HTMLElement);
const models = parseModels(form);
/**
 * @type {{
 *   grid: string[],
 *   players: import("./types.js").Player[],
 *   log: [import("../game/prediction.js").Action, number, number, number, number][],
 * }}
 */
const { grid: finalGrid, players, log } = JSON.parse(form.dataset.replay ?? "");
const hitIndices = new Set(JSON.parse(form.dataset.hits ?? ""));

/** @type {string[][]} the marks after `moveCount` moves */
let marks = [];
let moveCount = Number.POSITIVE_INFINITY;
/** @type {string[]} */
let shownGrid = [];
/** @type {Map<number, import("./types.js").Cell>} by player number */
const latestCells = new Map();
let timer = 0;

/** @type {import("../game/prediction.js").Board} */
const board = {
  rows: finalGrid.length,
  cols: finalGrid[0].length,
  getMark: (x, y) => marks[x][y].replace("X", "F"),
  // Every cell that a move opens has its number in the final grid.
  getPrefetchedNumber: (x, y) => finalGrid[x][y],
};

/** @param {number} targetCount */
function seekTo(targetCount) {
  if (targetCount < moveCount) {
    marks = finalGrid.map((row) => [...row].fill("."));
    moveCount = 0;
    latestCells.clear();
  }
  for (; moveCount < targetCount; moveCount++) {
    const [action, x, y, , player] = log[moveCount];
    latestCells.set(player, [x, y]);
    const { changes } = predictMove(board, { action, x, y });
    for (const [row, col, mark] of changes) marks[row][col] = mark;
    if (action === "flag" && hitIndices.has(moveCount)) marks[x][y] = "X";
  }
}

/** @param {number} targetCount */
function showMove(targetCount) {
  seekTo(Math.min(Math.max(targetCount, 1), log.length));
  const grid = moveCount === log.length ? finalGrid : marks.map((row) => row.join(""));
  paintGrid(shownGrid, grid, models);
  shownGrid = grid;
  slider.valueAsNumber = moveCount;
  retainMarkers(players.filter(({ number }) => latestCells.has(number)));
  for (const player of players) showPointer(player, latestCells.get(player.number) ?? null);
  const author = players.find(({ number }) => number === log[moveCount - 1][4]);
  const position = form.dataset.caption?.replace("{move}", String(moveCount));
  caption.textContent = author ? `${position} · ${author.name}` : `${position}`;
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  clearTimeout(timer);
  playButton.setAttribute("aria-pressed", String(isPlaying));
  caption.setAttribute("aria-live", isPlaying ? "off" : "polite");
}

function scheduleNextMove() {
  if (moveCount === log.length) return setPlaying(false);
  const nextMs = log[moveCount][3];
  const pauseMs = Math.min(nextMs - log[moveCount - 1][3], MAX_PAUSE_MS);
  const speed = Number(find("#speed", HTMLSelectElement).value);
  timer = window.setTimeout(() => {
    let targetCount = moveCount + 1;
    while (log[targetCount]?.[3] === nextMs) targetCount++;
    showMove(targetCount);
    scheduleNextMove();
  }, pauseMs / speed);
}

/** @param {number} targetCount */
function pauseAt(targetCount) {
  setPlaying(false);
  showMove(targetCount);
}

playButton.addEventListener("click", () => {
  const wasPlaying = playButton.getAttribute("aria-pressed") === "true";
  setPlaying(!wasPlaying);
  if (wasPlaying) return;
  if (moveCount === log.length) showMove(1);
  scheduleNextMove();
});
slider.addEventListener("input", () => pauseAt(slider.valueAsNumber));
find("#step-back", HTMLElement).addEventListener("click", () => pauseAt(moveCount - 1));
find("#step-forward", HTMLElement).addEventListener("click", () => pauseAt(moveCount + 1));
boardModules.enableExploring();
showMove(slider.valueAsNumber);
