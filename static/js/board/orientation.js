import { find } from "../core/elements.js";

/** Whether board.css shows the board transposed, as it does a wide board on an upright screen. */
export function isTurned() {
  return getComputedStyle(find("#frame", HTMLElement)).getPropertyValue("--turned") !== "";
}
