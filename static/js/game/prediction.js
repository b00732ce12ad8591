// The part of the rules that the page needs to draw a move before the server responds.
// It uses only open and prefetched numbers. The server's response always replaces its result.

/** @typedef {"dig" | "flag" | "chord"} Action */
/** @typedef {{action: Action, x: number, y: number}} Move */
/** @typedef {[number, number]} Cell row and column */

/**
 * @typedef {object} Board
 * @property {number} rows
 * @property {number} cols
 * @property {(x: number, y: number) => string} getMark "." if covered, "F" if flagged, "X" for a mine
 *   that has cost a life, or a digit
 * @property {boolean} [autoFlag] whether the mines that a number has settled are flagged
 * @property {(x: number, y: number) => string | undefined} getPrefetchedNumber
 */

/**
 * @typedef {object} Prediction
 * @property {[number, number, string][]} changes the row, column and new mark of each changed cell
 * @property {Cell[]} pendingCells the cells that the move digs, if only the server knows the result
 */

const NUMBERS = "12345678";

/**
 * @param {Board} board
 * @param {Move} move
 * @returns {Prediction}
 */
export function predictMove(board, move) {
  const { action, x, y } = move;
  if (action === "flag") {
    const toggled = { ".": "F", F: "." }[board.getMark(x, y)];
    const isLocked = toggled === "." && board.autoFlag && isSettledMine(board, x, y);
    return { changes: toggled && !isLocked ? [[x, y, toggled]] : [], pendingCells: [] };
  }
  const dugCells = listDugCells(board, move);
  const changes = floodFrom(board, dugCells);
  if (!changes) return { changes: [], pendingCells: dugCells };
  const flags = board.autoFlag ? listAutomaticFlags(board, changes) : [];
  return { changes: [...changes, ...flags], pendingCells: [] };
}

/**
 * List the flags on the mines that are settled once `openedCells` are open.
 * @param {Board} board before the move
 * @param {Prediction["changes"]} openedCells
 * @returns {Prediction["changes"]}
 */
function listAutomaticFlags(board, openedCells) {
  const { cols } = board;
  const numbers = new Map(openedCells.map(([x, y, number]) => [x * cols + y, number]));
  /** @type {Board} */
  const after = { ...board, getMark: (x, y) => numbers.get(x * cols + y) ?? board.getMark(x, y) };
  /** @type {Set<number>} Only a number on or beside an opened cell can have become settled. */
  const numberIndices = new Set(numbers.keys());
  for (const [x, y] of openedCells) {
    for (const [row, col] of listNeighbours(after, x, y, NUMBERS))
      numberIndices.add(row * cols + col);
  }
  /** @type {Map<number, [number, number, string]>} */
  const flags = new Map();
  for (const index of numberIndices) {
    const [x, y] = [Math.floor(index / cols), index % cols];
    if (!isSettledNumber(after, x, y)) continue;
    for (const [row, col] of listNeighbours(after, x, y, "."))
      flags.set(row * cols + col, [row, col, "F"]);
  }
  return [...flags.values()];
}

/**
 * @param {Board} board
 * @param {number} x
 * @param {number} y
 */
function isSettledNumber(board, x, y) {
  return board.getMark(x, y) === String(listNeighbours(board, x, y, ".FX").length);
}

/**
 * @param {Board} board
 * @param {number} x
 * @param {number} y of a covered cell
 */
function isSettledMine(board, x, y) {
  return listNeighbours(board, x, y, NUMBERS).some(([row, col]) =>
    isSettledNumber(board, row, col),
  );
}

/**
 * @param {Board} board
 * @param {Move} move a dig or a chord
 * @returns {Cell[]}
 */
function listDugCells(board, { action, x, y }) {
  const mark = board.getMark(x, y);
  if (action === "dig") return mark === "." ? [[x, y]] : [];
  const flagCount = listNeighbours(board, x, y, "FX").length;
  return mark === String(flagCount) ? listNeighbours(board, x, y, ".") : [];
}

/**
 * Return the cells that digging `dugCells` opens, or null if one of them was not prefetched.
 * @param {Board} board
 * @param {Cell[]} dugCells
 */
function floodFrom(board, dugCells) {
  /** @type {Prediction["changes"]} */
  const changes = [];
  const indices = new Set(dugCells.map(([x, y]) => x * board.cols + y));
  // A Set's iterator also visits the entries that are added meanwhile.
  for (const index of indices) {
    const [x, y] = [Math.floor(index / board.cols), index % board.cols];
    const number = board.getPrefetchedNumber(x, y);
    if (number === undefined) return null;
    changes.push([x, y, number]);
    if (number !== "0") continue;
    for (const [row, col] of listNeighbours(board, x, y, ".")) indices.add(row * board.cols + col);
  }
  return changes;
}

/**
 * @param {Board} board
 * @param {number} x
 * @param {number} y
 * @param {string} marks Only the neighbours that have one of these marks are listed.
 */
function listNeighbours({ rows, cols, getMark }, x, y, marks) {
  /** @type {Cell[]} */
  const neighbours = [];
  for (let row = Math.max(x - 1, 0); row <= Math.min(x + 1, rows - 1); row++) {
    for (let col = Math.max(y - 1, 0); col <= Math.min(y + 1, cols - 1); col++) {
      if ((row !== x || col !== y) && marks.includes(getMark(row, col)))
        neighbours.push([row, col]);
    }
  }
  return neighbours;
}
