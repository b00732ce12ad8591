// The board that the server has confirmed, with the player's unacknowledged moves drawn over it.

import { fitMarks } from "../board/marks.js";
import { Overlay } from "../game/overlay.js";
import { boardModules } from "./board-modules.js";
import { cells, paintGrid, parseModels } from "./grid.js";

const { animateOpening, paintCell, placeOf } = boardModules;

/** A player cannot have noticed a teammate's change that is younger than this. */
const REACTION_MS = 300;

/** @typedef {import("./types.js").Room} Room */
/** @typedef {import("./types.js").RoomMove} RoomMove */

export class SharedBoard {
  overlay = new Overlay(cells, paintCell);
  room;
  /** @type {{time: number, moveCount: number, cells: Set<Element>}[]} with the previous count */
  #recentChanges = [];

  /**
   * @param {Room} room
   * @param {HTMLElement} form
   */
  constructor(room, form) {
    this.room = room;
    this.overlay.models = parseModels(form);
  }

  get openedCount() {
    return this.room.grid.join("").replace(/\D/g, "").length;
  }

  /**
   * Show `room`, and return whether it has an open cell that was not prefetched.
   * @param {Room} room
   * @param {RoomMove[]} queuedMoves
   */
  update(room, queuedMoves) {
    const previous = this.room;
    const pendingCells = new Set(document.querySelectorAll("#rows [data-pending]"));
    const drawnCells = this.overlay.revert();
    const changes = paintGrid(previous.grid, room.grid, this.overlay.models);
    this.room = room;
    const undrawn = changes.filter(({ cell }) => !drawnCells.has(cell));
    if (room.id === previous.id) {
      const others = undrawn.map(({ cell }) => cell).filter((cell) => !pendingCells.has(cell));
      const change = { time: performance.now(), moveCount: previous.moves, cells: new Set(others) };
      this.#recentChanges = [...this.#listUnnoticedChanges(), change];
      animateOpening(undrawn.filter(({ mark }) => /\d/.test(mark)).map(({ cell }) => cell));
    } else {
      this.#recentChanges = [];
      this.overlay.discardNumbers();
    }
    if (room.status === "playing") {
      for (const move of queuedMoves) if (move.game === room.id) this.#drawMove(move);
    }
    fitMarks();
    const { numbers } = this.overlay;
    return changes.some(({ x, y, mark }) => /\d/.test(mark) && !numbers.getNumber(x, y));
  }

  /**
   * Draw a gesture, and return the moves that it stands for.
   * @param {Element} cell
   * @param {import("../game/prediction.js").Action} action
   */
  play(cell, action) {
    const [x, y] = placeOf(cell);
    const unnoticed = this.#listUnnoticedChanges();
    // The player meant what a teammate has just done, not to undo the flag or chord on the number.
    const isSuperseded = action !== "dig" && unnoticed.some((change) => change.cells.has(cell));
    const isRevealed = !cell.matches(".covered, .flag") && action !== "chord";
    if (isSuperseded || isRevealed) return { moves: [], openedCells: [], isResolved: true };
    const verb = action === "flag" && cell.matches(".flag") ? "unflag" : action;
    const seenCount = unnoticed[0]?.moveCount ?? this.room.moves;
    /** @type {RoomMove} */
    const move = { verb, x, y, game: this.room.id, seenCount };
    const { openedCells, isResolved } = this.#drawMove(move);
    if (action === "flag" || !isResolved) return { moves: [move], openedCells, isResolved };
    // These cells are provably safe, so as digs they open whatever happens to the flags meanwhile.
    const reach = action === "chord" ? 1 : 0;
    /** @type {RoomMove[]} */
    const moves = openedCells
      .map(placeOf)
      .filter(([row, col]) => Math.abs(row - x) <= reach && Math.abs(col - y) <= reach)
      .map(([row, col]) => ({ ...move, verb: "dig", x: row, y: col }));
    return { moves, openedCells, isResolved };
  }

  /** @param {RoomMove} move */
  #drawMove({ verb, x, y }) {
    if (verb === "dig" || verb === "chord") return this.overlay.drawMove({ action: verb, x, y });
    const hasEffect = cells[x][y].matches(verb === "flag" ? ".covered" : ".flag");
    if (hasEffect) this.overlay.drawMove({ action: "flag", x, y });
    return { openedCells: [], isResolved: true };
  }

  #listUnnoticedChanges() {
    return this.#recentChanges.filter(({ time }) => performance.now() - time < REACTION_MS);
  }
}
