// Shows the `grid` of a room's JSON on the page's cells.

import { find } from "../core/elements.js";
import { boardModules } from "./board-modules.js";

const { paintCell, parseLook } = boardModules;

/** The cells by row and column. */
export const cells = [...find("#rows", HTMLElement).children].map((row) =>
  [...row.children].slice(1),
);

/**
 * Return a model cell for each mark.
 * @param {HTMLElement} element has their markup in `data-looks`
 */
export function parseModels(element) {
  /** @type {Record<string, string>} */
  const looks = JSON.parse(element.dataset.looks ?? "");
  return Object.fromEntries(Object.entries(looks).map(([mark, html]) => [mark, parseLook(html)]));
}

/**
 * Paint the cells of `grid` that differ from `shownGrid`, and return them.
 * @param {string[]} shownGrid
 * @param {string[]} grid
 * @param {Record<string, Element>} models
 */
export function paintGrid(shownGrid, grid, models) {
  const changes = [];
  for (const [x, row] of grid.entries()) {
    if (row === shownGrid[x]) continue;
    for (const [y, mark] of [...row].entries()) {
      if (mark === shownGrid[x]?.[y]) continue;
      paintCell(cells[x][y], models[mark], x, y);
      changes.push({ cell: cells[x][y], x, y, mark });
    }
  }
  return changes;
}
