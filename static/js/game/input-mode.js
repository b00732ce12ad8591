// The Dig/Flag switch keeps its setting through a reload. A new game starts on Dig.

import { find } from "../core/elements.js";

const KEY = "minesweeper-flagging";

function isSwitchRendered() {
  return find("#tool", HTMLElement).getClientRects().length > 0;
}

/**
 * @param {HTMLFormElement} form
 * @returns {(game: string) => void} a function to call with the id of the game on show
 */
export function rememberTool(form) {
  const tool = /** @type {RadioNodeList} */ (form.elements.namedItem("tool"));
  let shown = "";
  form.addEventListener("change", () => {
    sessionStorage.setItem(KEY, tool.value === "flag" ? shown : "");
  });
  return (game) => {
    if (game !== shown) {
      // Focus mode may hide the switch, and then the player could not set it back to Dig.
      const isFlagging = sessionStorage.getItem(KEY) === game && isSwitchRendered();
      tool.value = isFlagging ? "flag" : "dig";
    }
    shown = game;
  };
}
