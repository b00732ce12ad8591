// The keys of a game. Most press one of the page's buttons.

import { byId, cellOf, cellUnder, neighboursOf } from "../board/board.js";

const FIXED_BUTTONS = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", "?": "show-help" };

export function enableKeyboard({ activate, flag, chord, ping }, { keys, shortcuts }) {
  const keyFor = (action) => (keys[action] === "Space" ? " " : keys[action].toLowerCase());
  // Space digs unless it has been given another job, as on any button.
  const onCell = { enter: activate, " ": activate };
  const buttons = { ...FIXED_BUTTONS };
  const moves = { dig: activate, flag, chord, ping, neighbours: readNeighbours };
  for (const action of Object.keys(keys)) {
    if (moves[action]) onCell[keyFor(action)] = moves[action];
    else buttons[keyFor(action)] = action;
  }
  let pointer = null; // a place, since the board can scroll under it; forgotten when focus moves
  let tabbedToControl = false;

  document.addEventListener("mousemove", (event) => (pointer = [event.clientX, event.clientY]));
  document.documentElement.addEventListener("mouseleave", () => (pointer = null));
  document.addEventListener("focusin", ({ target }) => {
    pointer = null;
    tabbedToControl = !cellOf(target) && target.matches(":focus-visible");
  });
  document.addEventListener("focusout", () => (tabbedToControl = false));

  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (/^(arrow|page|home|end$)/.test(key)) pointer = null;
    if (event.ctrlKey || event.metaKey || event.altKey || !mayAct(event, shortcuts)) return;
    if (tabbedToControl && (key === "enter" || key === " ")) return;
    const cell = (pointer && cellAtPointer(...pointer)) ?? cellOf(event.target);
    const button = buttons[key] && byId(buttons[key]);
    // A dig that just misses the board must not press the button that was last clicked.
    if (pointer && onCell[key] && event.target.matches("button, summary")) event.preventDefault();
    if (!button && !(cell && onCell[key])) return;
    event.preventDefault();
    if (event.repeat) return;
    if (button) button.click();
    else onCell[key](cell);
  });
}

function cellAtPointer(clientX, clientY) {
  return cellUnder({ target: document.elementFromPoint(clientX, clientY), clientX, clientY });
}

function mayAct({ key, target }, shortcuts) {
  if (byId("help").open) return key === "?";
  if (/^F\d/.test(key)) return true;
  if (shortcuts === "board") return Boolean(cellOf(target));
  return !target.matches("input:not([type])");
}

function readNeighbours(cell) {
  const labels = neighboursOf(cell).map((near) => near.getAttribute("aria-label"));
  byId("announcer").replaceChildren(labels.join("; "));
}
