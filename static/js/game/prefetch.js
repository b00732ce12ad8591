// The numbers under provably safe cells, which the server sends in advance. They stay out of the DOM.

/**
 * @typedef {object} Prefetch
 * @property {[number, number, string][]} runs a row, a first column, and numbers or "." from there
 * @property {boolean} isComplete false if the server stopped early, so that there may be more
 * @property {number} safeCount the number of safe cells on the whole board
 */

export class PrefetchedNumbers {
  /** @type {Map<string, string>} */
  #numbers = new Map();
  /** The count of open cells from which an incomplete prefetch is renewed. */
  #renewalCount = Number.POSITIVE_INFINITY;
  safeCount = Number.POSITIVE_INFINITY;

  /**
   * @param {Prefetch} prefetch
   * @param {number} openedCount of the position that it was computed from
   */
  add({ runs, isComplete, safeCount }, openedCount) {
    let count = 0;
    for (const [x, firstY, numbers] of runs) {
      for (const [offset, number] of [...numbers].entries()) {
        if (number === ".") continue;
        this.#numbers.set(`${x}-${firstY + offset}`, number);
        count++;
      }
    }
    this.safeCount = safeCount;
    this.#renewalCount = isComplete || !count ? Number.POSITIVE_INFINITY : openedCount + count / 2;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  getNumber(x, y) {
    return this.#numbers.get(`${x}-${y}`);
  }

  /** @param {number} openedCount */
  needsRenewal(openedCount) {
    return openedCount >= this.#renewalCount;
  }
}
