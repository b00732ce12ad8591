// The functions that rooms use from the scripts that have no types. A static import would make
// `tsc` check those scripts, so they are imported dynamically, and their types are declared here.

const modules = await Promise.all(
  ["board/board", "board/explore", "board/mouse", "board/touch", "game/keyboard"].map(
    (name) => import(`../${name}.js`),
  ),
);

/** @typedef {Record<"activate" | "flag" | "chord" | "ping", (cell: Element) => void>} Gestures */

/**
 * @typedef {object} BoardModules
 * @property {(cell: Element) => string} actionOf
 * @property {(cells: Element[]) => void} animateOpening
 * @property {(x: number, y: number) => Element} cellAt
 * @property {(target: EventTarget | null) => Element | null} cellOf
 * @property {import("../game/overlay.js").PaintCell} paintCell
 * @property {() => void} panToMarks
 * @property {(markup: string) => Element} parseLook
 * @property {(cell: Element) => import("./types.js").Cell} placeOf
 * @property {(regions: Record<string, string>) => void} replaceRegions
 * @property {() => void} enableExploring
 * @property {(gestures: Gestures, digOn: string) => void} enableMouse
 * @property {(gestures: Gestures, delayMs: number) => void} enableTouch
 * @property {(gestures: Gestures, settings: object) => void} enableKeyboard
 */

/** @type {BoardModules} */
export const boardModules = Object.assign({}, ...modules);
