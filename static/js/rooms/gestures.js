// Turns the mouse, touch and keyboard into moves and pings, according to the Dig/Flag/Ping switch.

import { rememberTool } from "../game/input-mode.js";
import { boardModules } from "./board-modules.js";

const { actionOf, cellOf, enableExploring, enableKeyboard, enableMouse, enableTouch } =
  boardModules;

// A click with no count that follows a release this closely is that release's own.
const SYNTHETIC_CLICK_MS = 20;

/**
 * @param {HTMLFormElement} form
 * @param {{url: string, digOn: string, longPress: string}} settings
 * @param {(cell: Element, action: import("../game/prediction.js").Action) => void} play
 * @param {(cell: Element) => void} ping
 */
export function enableGestures(form, settings, play, ping) {
  const tool = /** @type {RadioNodeList | null} */ (form.elements.namedItem("tool"));
  if (tool) rememberTool(form)(settings.url);
  let moveTool = tool?.value ?? "dig";
  form.addEventListener("change", () => {
    if (tool && tool.value !== "ping") moveTool = tool.value;
  });

  /** @type {import("./board-modules.js").Gestures} */
  const gestures = {
    ping,
    flag: (cell) => play(cell, "flag"),
    chord: (cell) => play(cell, "chord"),
    activate(cell) {
      if (tool?.value === "ping") {
        tool.value = moveTool; // Ping applies to one tap.
        ping(cell);
      } else if (cell.hasAttribute("data-pending") || actionOf(cell) === "chord") {
        play(cell, "chord");
      } else {
        play(cell, tool?.value === "flag" ? "flag" : "dig");
      }
    },
  };

  let releasedAt = Number.NEGATIVE_INFINITY;
  document.addEventListener("mouseup", ({ timeStamp }) => {
    releasedAt = timeStamp;
  });
  form.addEventListener("click", (event) => {
    const cell = cellOf(event.target);
    if (!cell) return;
    event.preventDefault();
    // Assistive technology may click with no press or release before it.
    if (!event.detail && event.timeStamp - releasedAt > SYNTHETIC_CLICK_MS) gestures.activate(cell);
  });
  enableExploring();
  enableMouse(gestures, settings.digOn);
  enableTouch(gestures, Number(settings.longPress));
  enableKeyboard(gestures, settings);
}
