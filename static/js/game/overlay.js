// Draws unacknowledged moves over the board that the server has confirmed, and can revert them.

import { predictMove } from "./prediction.js";
import { PrefetchedNumbers } from "./prefetch.js";

/** @typedef {(cell: Element, model: Element, x: number, y: number) => void} PaintCell */

export class Overlay {
  /** @type {Map<Element, {model: Element, x: number, y: number}>} copies of the confirmed cells */
  #originals = new Map();
  /** @type {Element[]} */
  #pendingCells = [];
  #cells;
  #paintCell;
  #isBlank = false;
  /** @type {Record<string, Element>} a cell for each mark, with placeholders for its position */
  models = {};
  numbers = new PrefetchedNumbers();
  /** Whether the game flags the mines that a number has settled. */
  autoFlag = false;
  /** How many more cells are flagged, and open, than the server has confirmed. */
  flagDelta = 0;
  openedDelta = 0;

  /**
   * @param {Element[][]} cells by row and column
   * @param {PaintCell} paintCell
   */
  constructor(cells, paintCell) {
    this.#cells = cells;
    this.#paintCell = paintCell;
  }

  /** Whether a move is drawn whose result only the server knows. */
  get hasPendingCells() {
    return this.#pendingCells.length > 0;
  }

  /**
   * Draw `move`, or else press the cells that it digs.
   * @param {import("./prediction.js").Move} move
   */
  drawMove(move) {
    const { changes, pendingCells } = predictMove(this.#createBoard(), move);
    for (const [x, y, mark] of changes) this.#setMark(x, y, mark);
    for (const [x, y] of pendingCells) {
      this.#cells[x][y].setAttribute("data-pending", "");
      this.#pendingCells.push(this.#cells[x][y]);
    }
    const openedCells = changes
      .filter(([, , mark]) => /\d/.test(mark))
      .map(([x, y]) => this.#cells[x][y]);
    this.openedDelta += openedCells.length;
    return { openedCells, isResolved: pendingCells.length === 0 };
  }

  /** Draw the covered board of a new game, to which the prefetched numbers do not apply. */
  drawRestart() {
    this.#clearPendingCells();
    this.#isBlank = true;
    for (const [x, row] of this.#cells.entries()) {
      for (const [y, cell] of row.entries()) {
        if (cell.className !== "covered") this.#setMark(x, y, ".");
      }
    }
  }

  /** Restore the confirmed board, and return the cells that were drawn differently. */
  revert() {
    const drawnCells = new Set(this.#originals.keys());
    for (const [cell, { model, x, y }] of this.#originals) this.#paintCell(cell, model, x, y);
    this.#originals.clear();
    this.#clearPendingCells();
    this.#isBlank = false;
    this.flagDelta = 0;
    this.openedDelta = 0;
    return drawnCells;
  }

  discardNumbers() {
    this.numbers = new PrefetchedNumbers();
  }

  /** @returns {import("./prediction.js").Board} */
  #createBoard() {
    return {
      rows: this.#cells.length,
      cols: this.#cells[0].length,
      getMark: (x, y) => getMark(this.#cells[x][y]),
      autoFlag: this.autoFlag,
      getPrefetchedNumber: (x, y) => (this.#isBlank ? undefined : this.numbers.getNumber(x, y)),
    };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {string} mark
   */
  #setMark(x, y, mark) {
    const cell = this.#cells[x][y];
    if (!this.#originals.has(cell)) {
      const model = /** @type {Element} */ (cell.cloneNode(true));
      // Only what a look sets is restored. Focus and presses change the other attributes.
      for (const name of model.getAttributeNames()) {
        if (!this.models[mark].hasAttribute(name)) model.removeAttribute(name);
      }
      this.#originals.set(cell, { model, x, y });
    }
    this.flagDelta += Number(mark === "F") - Number("FX".includes(getMark(cell)));
    this.#paintCell(cell, this.models[mark], x, y);
  }

  #clearPendingCells() {
    for (const cell of this.#pendingCells) cell.removeAttribute("data-pending");
    this.#pendingCells = [];
  }
}

/** @param {Element} cell */
function getMark({ classList: [kind] }) {
  if (kind === "exploded") return "X";
  if (kind === "flag" || kind === "wrong") return "F";
  return /^n\d$/.test(kind) ? kind[1] : ".";
}
