// The card for the coach and the result. The stylesheets give it space of its own, according to
// the stage's `data-card`: "open", "folded", or absent if the card is empty.

import { panToElements, panToMarks } from "../board/marks.js";
import { find } from "../core/elements.js";

// How long the board ignores new presses after the card has resized it.
const RESIZE_GUARD_MS = 350;

let isFolded = false;
let isBoardTouched = false;
let isLayoutDeferred = false;
let guardTimer = 0;

/** @param {() => void} dismissCoach */
export function enableNews(dismissCoach) {
  const news = find("#news", HTMLElement);
  news.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#dismiss"))) return;
    if (!document.querySelector("#banner")) return dismissCoach();
    isFolded = !isFolded;
    updateLayout();
  });
  new MutationObserver(updateLayout).observe(news, { childList: true });
  for (const type of /** @type {const} */ (["touchstart", "touchend", "touchcancel"])) {
    document.addEventListener(type, trackTouches);
  }
  matchMedia("(orientation: portrait)").addEventListener("change", panToSubject);
  revealNews();
}

/** Show new content from its start, unfolded. */
export function revealNews() {
  isFolded = false;
  find("#news", HTMLElement).scrollTop = 0;
  updateLayout();
}

/** @param {TouchEvent} event */
function trackTouches({ touches }) {
  const frame = find("#frame", HTMLElement);
  isBoardTouched = [...touches].some(
    ({ target }) => target instanceof Node && frame.contains(target),
  );
  if (isLayoutDeferred) updateLayout();
}

/** Update `data-card`. That may resize the board, so it is deferred while a finger is on it. */
function updateLayout() {
  const stage = find("#play", HTMLElement);
  const news = find("#news", HTMLElement);
  isLayoutDeferred = isBoardTouched;
  news.classList.toggle("deferred", isLayoutDeferred && !stage.dataset.card);
  if (isLayoutDeferred) return;

  const serializeBoardBox = () => JSON.stringify(find(".board", Element).getBoundingClientRect());
  const previousBox = serializeBoardBox();
  if (news.firstChild) stage.dataset.card = isFolded ? "folded" : "open";
  else delete stage.dataset.card;
  panToSubject();
  if (serializeBoardBox() !== previousBox) guardBoard();
}

/** Ignore presses briefly, since a finger that is already descending aims at the old layout. */
function guardBoard() {
  const { classList } = find(".field-of-play", HTMLElement);
  classList.add("guarded-board");
  clearTimeout(guardTimer);
  guardTimer = setTimeout(() => classList.remove("guarded-board"), RESIZE_GUARD_MS);
}

/** Pan to what the card describes. After a loss, the exploded mine has priority over the marks. */
function panToSubject() {
  panToMarks();
  const mines = [...document.querySelectorAll('[data-status="lost"] .exploded')];
  panToElements(mines);
  // A game with several lives has several exploded mines, and only the last has marks.
  if (mines.length > 1) panToMarks();
}

/** Return the flagged cells, if removing one of their flags could make the shown hint false. */
export function findHintedFlags() {
  return document.querySelector("#flag-hint") ? [...document.querySelectorAll("#rows .flag")] : [];
}

/** Return a request for the shown hint at its current step, or null if it is no longer shown. */
export function createHintRefreshRequest() {
  const hint = document.querySelector("#flag-hint");
  if (!(hint instanceof HTMLElement)) return null;
  return { url: hint.dataset.url, fields: { step: hint.dataset.step } };
}
