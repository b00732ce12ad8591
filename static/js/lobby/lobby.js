// The parts of the front page that show other players, kept up to date.

import { find } from "../core/elements.js";
import { subscribe } from "../core/event-stream.js";

const RETRY_MS = 500;

/** @type {Map<string, string>} */
const pendingMarkup = new Map();
/** @type {Map<string, string>} */
const shownMarkup = new Map();
let timer = 0;

/** A link must not change under the pointer or lose the focus, so such a region waits. */
function renderRegions() {
  clearTimeout(timer);
  const canHover = matchMedia("(hover: hover)").matches;
  const activeLinkSelector = canHover ? "a:hover, a:focus" : "a:active, a:focus";
  for (const [name, markup] of pendingMarkup) {
    const region = find(`#lobby-${name}`, HTMLElement);
    if (region.querySelector(activeLinkSelector)) continue;
    if (markup !== shownMarkup.get(name)) region.innerHTML = markup;
    shownMarkup.set(name, markup);
    pendingMarkup.delete(name);
  }
  if (pendingMarkup.size) timer = window.setTimeout(renderRegions, RETRY_MS);
}

subscribe(find("#lobby", HTMLElement).dataset.events ?? "", (regions) => {
  for (const [name, markup] of Object.entries(regions)) pendingMarkup.set(name, markup);
  renderRegions();
});
