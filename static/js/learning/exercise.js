// A lesson or a puzzle without page loads. The server sends whole pages, and this shows what differs.

import { revealMarks } from "../board/marks.js";
import { find } from "../core/elements.js";

/**
 * @typedef {object} BoardTools
 * @property {(target: EventTarget | null) => HTMLButtonElement | null} cellOf
 * @property {(regions: Record<string, string>) => void} replaceRegions
 * @property {() => void} panToMarks
 */

/**
 * Take over the page's clicks and keys, and return the gestures for the mouse and for touch.
 * @param {HTMLFormElement} form
 * @param {BoardTools} board
 */
export function enableExercise(form, board) {
  const send = moveSender(form, board);
  const gestures = {
    /** @param {HTMLButtonElement} cell */
    activate(cell) {
      if (!cell.hasAttribute("data-flip")) send(cell);
    },
    /** @param {HTMLButtonElement} cell */
    flag(cell) {
      // In a puzzle a flag is only a note, which the server never hears of.
      if (!("puzzle" in form.elements)) send(cell, "flag");
      else if (cell.classList.contains("covered")) toggleNote(cell, form);
    },
    /** @param {HTMLButtonElement} cell */
    chord(cell) {
      if (cell.formAction.includes("/chord/")) send(cell);
    },
  };

  form.addEventListener("change", () => updateAddress(form, location.href));
  form.addEventListener("click", (event) => {
    const cell = board.cellOf(event.target);
    if (!cell) return;
    event.preventDefault();
    // A click with no count comes from the keyboard or from assistive technology.
    if (!event.detail) gestures.activate(cell);
  });
  form.addEventListener("keydown", (event) => {
    const cell = board.cellOf(event.target);
    const key = event.key === " " ? "space" : event.key.toLowerCase();
    if (!cell || event.ctrlKey || event.metaKey) return;
    if (key !== form.dataset.flagKey?.toLowerCase()) return;
    event.preventDefault();
    gestures.flag(cell);
  });
  return gestures;
}

/**
 * Store `address` and the selected tool wherever a page load starts from: the address bar, the
 * language form and the "Show me" link.
 * @param {HTMLFormElement} form
 * @param {string} address
 */
function updateAddress(form, address) {
  const tool = new FormData(form).get("tool");
  /** @param {string} href */
  function addTool(href) {
    const url = new URL(href);
    if (typeof tool === "string") url.searchParams.set("tool", tool);
    return url.pathname + url.search;
  }
  history.replaceState(null, "", addTool(address));
  find("#languages [name=next]", HTMLInputElement).value = addTool(address);
  const helpLink = document.getElementById("show-me");
  if (helpLink instanceof HTMLAnchorElement) helpLink.href = addTool(helpLink.href);
}

/**
 * @param {HTMLButtonElement} cell
 * @param {HTMLFormElement} form
 */
function toggleNote(cell, form) {
  const { covered = "", flagged = "" } = form.dataset;
  const [before, after] = cell.toggleAttribute("data-flip")
    ? [covered, flagged]
    : [flagged, covered];
  const label = (cell.getAttribute("aria-label") ?? "").replace(before, after);
  cell.setAttribute("aria-label", label);
  find("#announcer", HTMLElement).textContent = label;
}

/**
 * Each move waits for the answer to the one before, since it needs the board that that one leaves.
 * @param {HTMLFormElement} form
 * @param {BoardTools} board
 * @returns {(cell: HTMLButtonElement, gesture?: string) => void}
 */
function moveSender(form, board) {
  const trouble = find("#trouble", HTMLElement);
  let queue = Promise.resolve();

  /**
   * @param {string} address
   * @param {string} gesture
   */
  async function exchange(address, gesture) {
    const body = new FormData(form);
    body.set("gesture", gesture);
    const response = await fetch(address, { method: "post", body });
    trouble.hidden = response.ok;
    if (response.status !== 200) return;
    show(new DOMParser().parseFromString(await response.text(), "text/html"), board);
    updateAddress(form, response.url);
  }

  return ({ formAction }, gesture = "") => {
    queue = queue
      .then(() => exchange(formAction, gesture))
      .catch(() => {
        trouble.hidden = false;
      });
  };
}

/**
 * @param {Document} page
 * @param {BoardTools} board
 */
function show(page, board) {
  const spoken = [];
  // Cells change in place, so that focus and a finger stay where they are.
  for (const model of page.querySelectorAll("[role=gridcell]")) {
    const cell = find(`#${model.id}`, HTMLElement);
    if (cell.className === model.className) continue;
    for (const { name, value } of model.attributes) cell.setAttribute(name, value);
    cell.textContent = model.textContent;
    spoken.push(model.getAttribute("aria-label"));
  }
  const regions = ["left", "marks", "panel"].map((id) => [id, page.getElementById(id)?.innerHTML]);
  board.replaceRegions(Object.fromEntries(regions));
  board.panToMarks();
  revealMarks();

  for (const part of document.querySelectorAll("[data-announce]")) spoken.push(part.textContent);
  find("#announcer", HTMLElement).textContent = spoken.join(" ");
  const wayOn = document.querySelector("#panel [autofocus]");
  if (wayOn instanceof HTMLElement) wayOn.focus({ preventScroll: true });
}
