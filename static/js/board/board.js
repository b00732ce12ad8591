// Finding cells, and showing what the server says has changed.

import { fitMarks } from "./marks.js";

export { panToMarks } from "./marks.js";

export const byId = (id) => document.getElementById(id);
export const cellAt = (x, y) => byId(`c${x}-${y}`);
export const cellOf = (target) => target?.closest?.("[role=gridcell]") ?? null;
export const placeOf = (cell) => cell.id.slice(1).split("-").map(Number);

/** Like `cellOf`, but a point outside a cell's rounded corner still belongs to that cell. */
export function cellUnder({ target, clientX: x, clientY: y }) {
  if (!target?.matches?.("[role=row]")) return cellOf(target);
  const holdsPoint = (cell) => {
    const { left, right, top, bottom } = cell.getBoundingClientRect();
    return left <= x && x < right && top <= y && y < bottom;
  };
  return [...target.querySelectorAll("[role=gridcell]")].find(holdsPoint) ?? null;
}

/** The move that the server offers on a cell, read from the address that it posts to. */
export const actionOf = (cell) => cell.getAttribute("formaction").split("/").at(-3);

export function neighboursOf(cell) {
  const [x, y] = placeOf(cell);
  return [-1, 0, 1]
    .flatMap((down) => [-1, 0, 1].map((right) => cellAt(x + down, y + right)))
    .filter((near) => near && near !== cell);
}

let pressed = [];

export function showPressed(cells) {
  for (const cell of pressed) cell.removeAttribute("data-pressed");
  pressed = cells;
  for (const cell of pressed) cell.setAttribute("data-pressed", "");
}

function parse(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  return template.content;
}

export const parseLook = (markup) => parse(markup).firstElementChild;

export function paintCell(cell, model, x, y) {
  const place = { x, y, row: x + 1, column: y + 1 };
  for (const { name, value } of model.attributes) {
    const filled = value.replace(/{(\w+)}/g, (_, gap) => place[gap]);
    if (cell.getAttribute(name) !== filled) cell.setAttribute(name, filled);
  }
  cell.textContent = model.textContent;
}

const MOST_ANIMATED = 500;

/**
 * Apply the server's runs of looks, and return the cells that opened. Cells change in place, so
 * that focus and a finger stay where they are.
 */
export function updateCells({ looks, runs }) {
  const models = looks.map(parseLook);
  const rows = byId("rows").children;
  const opened = [];
  for (const [x, first, ...indices] of runs) {
    const cells = [...rows[x].children].slice(first + 1);
    indices.forEach((index, offset) => {
      const [cell, model, y] = [cells[offset], models[index], first + offset];
      if (cell.className === model.className && cell.textContent === model.textContent) return;
      if (/^n\d/.test(model.className)) opened.push(cell);
      paintCell(cell, model, x, y);
    });
  }
  fitMarks();
  return opened;
}

export function animateOpening(cells) {
  if (cells.length < 2 || cells.length > MOST_ANIMATED) return;
  for (const cell of cells) cell.setAttribute("data-opening", "");
  setTimeout(() => cells.forEach((cell) => cell.removeAttribute("data-opening")), 300);
}

/** Replace the contents of elements by id, keeping focus. */
export function replaceRegions(regions) {
  const focused = document.activeElement;
  const focusVisible = focused.matches(":focus-visible");
  for (const [id, markup] of Object.entries(regions)) byId(id).replaceChildren(parse(markup));
  fitMarks();
  if (!focused.isConnected) {
    const successor = byId(focused.id)?.matches(":not(:disabled)") && byId(focused.id);
    const standIn = document.querySelector(".proof-pager :enabled, #rows [tabindex='0']");
    (successor || standIn).focus({ preventScroll: true, focusVisible });
  }
}
