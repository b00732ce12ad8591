// The analyzer's board as an editor. Every edit is written to the text box, which is what is sent.

import { ask, understood } from "./analyzer-client.js";
import { cellAt, cellOf, panToMarks, placeOf } from "../board/board.js";
import { find } from "../core/elements.js";
import { enableExploring } from "../board/explore.js";
import { UndoHistory } from "./undo-history.js";

const CYCLE = ".123456780F";
const LOOKS = { ".": "covered", F: "flag" };
const KEYS = { f: "F", F: "F", "!": "F", "?": ".", Backspace: ".", Delete: "." };
const BEGINNER_MINES = 10;
const MAX_SIDE = 255;
const TYPING_PAUSE_MS = 250;

const text = find("#position", HTMLTextAreaElement);
const [mines, height, width] = ["mines", "height", "width"].map((id) => find(`#${id}`, HTMLInputElement));
const editor = find("#edited", HTMLElement);
const undo = find("#undo", HTMLButtonElement);
const defaultMines = find("#default-mines", HTMLInputElement);
const undoHistory = new UndoHistory(text, mines, undo);
let rows = understood()?.rows ?? covered(height.defaultValue, width.defaultValue);
let typing = 0;

function covered(rowCount, columnCount) {
  return Array(Number(rowCount)).fill(".".repeat(columnCount));
}

function paint(x, y) {
  const [cell, mark] = [cellAt(x, y), rows[x][y]];
  if (!cell) return;
  cell.className = LOOKS[mark] ?? `n${mark}`;
  cell.textContent = mark in LOOKS || mark === "0" ? "" : mark;
}

function markBoardOutdated() {
  editor.toggleAttribute("data-outdated", text.value.trim() !== "");
}

function refuseOutdatedEdit() {
  const isOutdated = editor.hasAttribute("data-outdated");
  if (isOutdated && !typing && !understood()) text.focus();
  return isOutdated;
}

function analyze() {
  clearTimeout(typing);
  typing = 0;
  if (text.value.trim()) ask(onAnswer);
}

function onAnswer() {
  const known = understood();
  for (const cell of editor.querySelectorAll("[data-disagrees]")) delete cell.dataset.disagrees;
  if (!known) {
    // The odds and marks on the board belong to an earlier position.
    rows.forEach((row, x) => [...row].forEach((_, y) => paint(x, y)));
    find("#marks", HTMLElement).replaceChildren();
    return;
  }
  rows = known.rows;
  if (!typing) {
    editor.removeAttribute("data-outdated");
    if (mines.value === defaultMines.value && known.mines !== mines.value) adoptHeaderCount(known.mines);
  }
  for (const [field, size] of [[height, rows.length], [width, rows[0].length]]) {
    if (document.activeElement !== field) field.value = size;
  }
  for (const place of known.disagreeing) cellAt(...place).dataset.disagrees = "";
  const link = new URL(find("#link", HTMLInputElement).value);
  const address = link.search + link.hash;
  history.replaceState(null, "", find("#analysis", HTMLFormElement).action + address);
  document.querySelector("#languages [name=next]").value = location.pathname + address;
}

function adoptHeaderCount(count) {
  if (mines.value) mines.value = defaultMines.value = count;
  undoHistory.amendEdit();
}

function setRows(changed) {
  rows = changed;
  editor.removeAttribute("data-outdated");
  // The count may have stood above the grid. The blank board starts with Beginner's.
  mines.value ||= text.value ? (understood()?.mines ?? "") : BEGINNER_MINES;
  text.value = rows.join("\n");
  undoHistory.recordEdit();
  analyze();
}

function undoEdit() {
  undoHistory.undoEdit();
  if (!text.value.trim()) {
    text.value = covered(height.defaultValue, width.defaultValue).join("\n");
    mines.value ||= BEGINNER_MINES;
    undoHistory.amendEdit();
  }
  defaultMines.value = mines.value;
  markBoardOutdated();
  analyze();
}

function setCell(cell, markFor) {
  if (refuseOutdatedEdit()) return;
  const [x, y] = placeOf(cell);
  const old = rows[x]?.[y];
  delete cell.dataset.unsure;
  if (!old || markFor(old) === old) return;
  setRows(rows.map((row, index) => (index === x ? row.slice(0, y) + markFor(old) + row.slice(y + 1) : row)));
  paint(x, y);
}

function brush(old) {
  return document.querySelector("#brush :checked").value || CYCLE[(CYCLE.indexOf(old) + 1) % CYCLE.length];
}

function resize() {
  if (refuseOutdatedEdit()) {
    [height.value, width.value] = [rows.length, rows[0].length];
    return;
  }
  const side = (field, now) => {
    const typed = Number.parseInt(field.value.normalize("NFKC"), 10);
    field.value = Math.min(typed > 0 ? typed : now, MAX_SIDE);
    return Number(field.value);
  };
  const blank = covered(side(height, rows.length), side(width, rows[0].length));
  if (blank.length === rows.length && blank[0].length === rows[0].length) return;
  setRows(blank.map((row, x) => ((rows[x] ?? "") + row).slice(0, row.length)));
}

editor.addEventListener("click", ({ target }) => {
  const cell = cellOf(target);
  if (!cell) return;
  cell.tabIndex = 0;
  cell.focus({ preventScroll: true });
  setCell(cell, brush);
});
editor.addEventListener("contextmenu", (event) => {
  if (!cellOf(event.target)) return;
  event.preventDefault();
  setCell(cellOf(event.target), (old) => (old === "F" ? "." : "F"));
});
editor.addEventListener("keydown", (event) => {
  const [cell, key] = [cellOf(event.target), event.key];
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const mark = /^[0-8.]$/.test(key) ? key : KEYS[key];
  if (modified && key === "z") undo.click();
  else if (modified || !cell) return;
  else if (mark) setCell(cell, () => mark);
  else if (key === "Enter" || key === " ") setCell(cell, brush);
  else return;
  event.preventDefault();
});

undo.addEventListener("click", undoEdit);
find("#clear", HTMLButtonElement).addEventListener("click", () => {
  setRows(covered(rows.length, rows[0].length));
});
for (const field of [height, width]) field.addEventListener("change", resize);
for (const field of [text, mines]) {
  field.addEventListener("input", () => {
    defaultMines.value = field === text ? mines.value : "";
    if (field === text) markBoardOutdated();
    clearTimeout(typing);
    typing = setTimeout(analyze, TYPING_PAUSE_MS);
  });
}
find("#analysis", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  text.value = text.value.trim() ? text.value : rows.join("\n");
  undoHistory.amendEdit();
  analyze();
});

// A link to a very large position has it in the fragment, which the server never sees.
const linked = new URLSearchParams(location.hash.slice(1));
if (linked.has("position")) {
  [text.value, mines.value] = [linked.get("position"), linked.get("mines")];
  undoHistory.amendEdit();
  markBoardOutdated();
  analyze();
} else if (understood()) onAnswer();
else markBoardOutdated();
for (const place of JSON.parse(document.getElementById("unsure")?.dataset.cells ?? "[]")) {
  cellAt(...place).dataset.unsure = "";
}
enableExploring();
panToMarks();
