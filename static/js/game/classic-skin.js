// The classic skin's seven-segment counters, and its face while a cell is pressed.
// Both observe the page, so the game's other scripts do not depend on the skin.

import { find } from "../core/elements.js";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const MIN_DIGIT_COUNT = 3;
const [DIGIT_WIDTH, DIGIT_HEIGHT] = [26, 46];
// The standard names: a to f run clockwise from the top, and g is the middle.
const SEGMENT_PATHS = {
  a: "m4 3h18l-5 5h-8z",
  b: "m23 4v16l-2 2-3-3v-10z",
  c: "m23 42v-16l-2-2-3 3v10z",
  d: "m4 43h18l-5-5h-8z",
  e: "m3 42v-16l2-2 3 3v10z",
  f: "m3 4v16l2 2 3-3v-10z",
  g: "m6 23 2.5-2.5h9l2.5 2.5-2.5 2.5h-9z",
};
/** @type {Record<string, string>} */
const LIT_SEGMENTS = {
  0: "abcdef",
  1: "bc",
  2: "abdeg",
  3: "abcdg",
  4: "bcfg",
  5: "acdfg",
  6: "acdefg",
  7: "abc",
  8: "abcdefg",
  9: "abcdfg",
  "-": "g",
};

/**
 * Pad `value` with zeros after any sign, as in "007" and "-05". A longer one keeps every digit.
 * @param {number} value
 */
function formatCounter(value) {
  const sign = value < 0 ? "-" : "";
  return sign + String(Math.abs(value)).padStart(MIN_DIGIT_COUNT - sign.length, "0");
}

/**
 * @param {string} character a digit or "-"
 * @param {number} index
 */
function createSegments(character, index) {
  return Object.entries(SEGMENT_PATHS).map(([name, outline]) => {
    const segment = document.createElementNS(SVG_NAMESPACE, "path");
    segment.setAttribute("d", `M${index * DIGIT_WIDTH} 0${outline}`);
    segment.classList.toggle("lit", LIT_SEGMENTS[character].includes(name));
    return segment;
  });
}

/** @param {HTMLElement} counter an element whose text is an integer, kept for screen readers */
function attachSegmentDisplay(counter) {
  const display = document.createElementNS(SVG_NAMESPACE, "svg");
  display.classList.add("segments");
  display.setAttribute("aria-hidden", "true");
  display.setAttribute("preserveAspectRatio", "none");
  let shownText = "";

  function updateDisplay() {
    const text = formatCounter(Number(counter.textContent));
    if (text === shownText) return;
    shownText = text;
    display.setAttribute("viewBox", `0 0 ${text.length * DIGIT_WIDTH} ${DIGIT_HEIGHT}`);
    display.replaceChildren(...[...text].flatMap(createSegments));
  }

  updateDisplay();
  counter.classList.add("unseen");
  counter.after(display);
  new MutationObserver(updateDisplay).observe(counter, { childList: true });
}

/** @param {HTMLElement} face gets `data-tense` while any cell is pressed or awaits the server */
function observePressedCells(face) {
  /** @type {Set<Node>} */
  const pressedCells = new Set();
  const attributeFilter = ["data-pressed", "data-pending"];
  new MutationObserver((mutations) => {
    for (const { target } of mutations) {
      const cell = /** @type {Element} */ (target);
      if (attributeFilter.some((name) => cell.hasAttribute(name))) pressedCells.add(cell);
      else pressedCells.delete(cell);
    }
    face.toggleAttribute("data-tense", pressedCells.size > 0);
  }).observe(find("#rows", HTMLElement), { attributeFilter, subtree: true });
}

attachSegmentDisplay(find("#mines-left", HTMLElement));
attachSegmentDisplay(find("#clock", HTMLElement));
observePressedCells(find("#restart", HTMLElement));
