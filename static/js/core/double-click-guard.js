// The second half of a double click must not act on whatever the first half brought under it.

const KEY = "minesweeper-last-tap";
const DOUBLE_TAP_MS = 700;
const DOUBLE_TAP_PX = 24;
const CONTROLS = "[role=grid], button:not([role=gridcell]), a, summary, label, input, textarea";

/** @param {Event} event */
function controlOf({ target }) {
  const control = target instanceof Element ? target.closest(CONTROLS) : null;
  // A control that is drawn afresh keeps its id, and is still the same one.
  return { name: control?.id || control, once: Boolean(control?.hasAttribute("data-once")) };
}

export function guardSecondClicks() {
  /** @type {{name: string | Element | null, x: number, y: number, time: number} | null} */
  let first = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  // The first tap may lead to another page, which then gets the second.
  window.addEventListener("pagehide", () => {
    sessionStorage.setItem(KEY, JSON.stringify(first && { ...first, name: null }));
  });
  let ignoring = false;

  /**
   * @param {MouseEvent} event
   * @param {boolean} isSecond
   */
  function press(event, isSecond) {
    const { name, once } = controlOf(event);
    ignoring = isSecond && name !== null && (once || name !== first?.name);
    if (!ignoring) first = { name, x: event.clientX, y: event.clientY, time: Date.now() };
  }

  /** @param {PointerEvent} event */
  function followsTap({ clientX, clientY }) {
    if (!first || Date.now() - first.time > DOUBLE_TAP_MS) return false;
    return Math.hypot(clientX - first.x, clientY - first.y) < DOUBLE_TAP_PX;
  }

  /** @param {Event} event */
  function swallow(event) {
    // A click with no count comes from the keyboard, or from a script.
    if (!ignoring || (event.type === "click" && !(/** @type {MouseEvent} */ (event).detail)))
      return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  let byMouse = true;
  window.addEventListener(
    "pointerdown",
    (event) => {
      byMouse = event.pointerType === "mouse";
      if (byMouse) ignoring = false;
      else press(event, followsTap(event));
    },
    true,
  );
  window.addEventListener("mousedown", (event) => byMouse && press(event, event.detail > 1), true);
  for (const type of ["pointerdown", "mousedown", "click"]) {
    window.addEventListener(type, swallow, true);
  }
}
