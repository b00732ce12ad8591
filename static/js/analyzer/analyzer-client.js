// Sends the analyzer's form, and shows the answer without leaving the page.

import { find } from "../core/elements.js";

const form = find("#analysis", HTMLFormElement);
const answer = find("#answer", HTMLElement);
let busy = false;
let outdated = false;

/**
 * Ask about the form as it stands. Only the answer to the newest question is ever shown.
 * @param {() => void} onShown
 */
export async function ask(onShown) {
  outdated = true;
  if (busy) return;
  busy = true;
  answer.setAttribute("aria-busy", "true");
  let page = null;
  while (outdated) {
    outdated = false;
    page = await fetchPage();
  }
  busy = false;
  answer.removeAttribute("aria-busy");
  show(page);
  onShown();
}

async function fetchPage() {
  const body = new URLSearchParams({
    position: find("#position", HTMLTextAreaElement).value,
    mines: find("#mines", HTMLInputElement).value,
    default_mines: find("#default-mines", HTMLInputElement).value,
  });
  try {
    const response = await fetch(form.action, { method: "POST", body });
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

/** @param {Document | null} page */
function show(page) {
  const fresh = page?.getElementById("answer");
  if (!page || !fresh) {
    answer.textContent = page?.getElementById("error")?.textContent ?? answer.dataset.offline ?? "";
    return;
  }
  answer.replaceChildren(...fresh.childNodes);
  if (!understood()) return;
  showBoard(page);
  find("#link", HTMLInputElement).value = page.getElementById("link")?.getAttribute("value") ?? "";
}

/** Cells change in place where they can, so that the focus and the scrolling stay. */
function showBoard(/** @type {Document} */ page) {
  const sizeOn = (/** @type {Document} */ of) =>
    of.getElementById("board")?.getAttribute("aria-label");
  if (sizeOn(page) !== sizeOn(document)) {
    find("#edited", HTMLElement).replaceChildren(
      ...(page.getElementById("edited")?.childNodes ?? []),
    );
    find("#c0-0", HTMLElement).dispatchEvent(new FocusEvent("focusin", { bubbles: true })); // It is the tab stop.
    return;
  }
  for (const model of page.querySelectorAll("[role=gridcell]")) {
    const cell = find(`#${model.id}`, HTMLElement);
    const label = model.getAttribute("aria-label") ?? "";
    if (cell.className === model.className && cell.getAttribute("aria-label") === label) continue;
    cell.className = model.className;
    cell.textContent = model.textContent;
    cell.setAttribute("aria-label", label);
  }
  find("#marks", HTMLElement).replaceChildren(...(page.getElementById("marks")?.childNodes ?? []));
}

/**
 * What the server made of the text, or null if it was no grid.
 * @returns {{rows: string[], mines: string, disagreeing: [number, number][]} | null}
 */
export function understood() {
  const {
    rows = "null",
    mines = "",
    disagreeing = "[]",
  } = document.getElementById("understood")?.dataset ?? {};
  return (
    JSON.parse(rows) && { rows: JSON.parse(rows), mines, disagreeing: JSON.parse(disagreeing) }
  );
}
