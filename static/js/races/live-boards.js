// The other racers' boards, each drawn on a canvas. races/standings.html has their markup.

import { find } from "../core/elements.js";

/**
 * @typedef {object} Board
 * @property {string} key
 * @property {string} name
 * @property {string} result
 * @property {string[]} lines one for each row, with the marks of the HTTP interface's `grid`
 * @property {[number, number]} latest the row and column of the latest move
 * @property {boolean} isPartial
 */

const CELL_PX = 28;
const GAP_PX = 2;

/** @type {WeakMap<Element, string>} */
const drawnBoards = new WeakMap();

/**
 * A board keeps its index when the ranks change, so that it does not move on the screen.
 *
 * @param {Board[]} boards
 */
export function showBoards(boards) {
  const list = find("#boards", HTMLUListElement);
  const itemTemplate = find("#boards-blank", HTMLTemplateElement).content.firstElementChild;
  const items = new Map([...list.querySelectorAll("li")].map((item) => [item.dataset.key, item]));
  const unused = [...items.values()].filter(
    (item) => !boards.some(({ key }) => key === item.dataset.key),
  );
  for (const board of boards) {
    const item =
      items.get(board.key) ??
      unused.shift() ??
      list.appendChild(/** @type {HTMLLIElement} */ (itemTemplate?.cloneNode(true)));
    fillItem(item, board);
  }
  for (const item of unused) item.remove();
  list.dataset.count = String(boards.length);
}

/**
 * @param {HTMLLIElement} item
 * @param {Board} board
 */
function fillItem(item, board) {
  const serialized = JSON.stringify(board);
  if (drawnBoards.get(item) === serialized) return;
  drawnBoards.set(item, serialized);
  item.dataset.key = board.key;
  item.classList.toggle("partial", board.isPartial);
  item.querySelector(".name")?.replaceChildren(board.name);
  item.querySelector(".result")?.replaceChildren(board.result);
  const canvas = item.querySelector("canvas");
  if (canvas) drawBoard(canvas, board);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Board} board
 */
function drawBoard(canvas, { lines, latest }) {
  canvas.width = lines[0].length * CELL_PX;
  canvas.height = lines.length * CELL_PX;
  const context = canvas.getContext("2d");
  if (!context) return;
  const style = getComputedStyle(document.documentElement);
  const getColor = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  context.font = `800 ${0.72 * CELL_PX}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  lines.forEach((line, x) => {
    [...line].forEach((mark, y) => {
      const [left, top] = [y * CELL_PX, x * CELL_PX];
      const { background, text, color } = getCellStyle(mark);
      context.fillStyle = getColor(background);
      context.fillRect(left + GAP_PX / 2, top + GAP_PX / 2, CELL_PX - GAP_PX, CELL_PX - GAP_PX);
      context.fillStyle = getColor(color);
      if (mark === "F") drawFlag(context, left, top);
      else context.fillText(text, left + CELL_PX / 2, top + 0.54 * CELL_PX);
    });
  });
  context.strokeStyle = getColor("ink");
  context.lineWidth = 3;
  context.strokeRect(latest[1] * CELL_PX, latest[0] * CELL_PX, CELL_PX, CELL_PX);
}

/**
 * Return a cell's text, and the names of the CSS variables with its colours.
 *
 * @param {string} mark
 */
function getCellStyle(mark) {
  if (mark === "X") return { background: "bad", text: "×", color: "card" };
  if (mark === "." || mark === "F") return { background: "covered", text: "", color: "gold" };
  return { background: "open", text: mark === "0" ? "" : mark, color: `n${mark}` };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 */
function drawFlag(context, left, top) {
  context.save();
  context.translate(left, top);
  context.scale(CELL_PX / 10, CELL_PX / 10);
  context.fill(new Path2D("M2.8 1.8 8.2 4 3.8 6V8.3H2.8Z"));
  context.restore();
}
