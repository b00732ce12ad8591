// Keeps a match's result and rematch offer up to date, on the race page and on the game page.

import { subscribe } from "../core/event-stream.js";

/** @param {HTMLFormElement} form */
function followMatch(form) {
  /** @type {Record<string, string>} */
  let markupByRegion = {};
  /** @type {WeakMap<Element, string>} */
  const shownMarkup = new WeakMap();

  function showRegions() {
    for (const region of document.querySelectorAll("[data-match-region]")) {
      const markup = markupByRegion[region.getAttribute("data-match-region") ?? ""];
      if (markup === undefined || markup === shownMarkup.get(region)) continue;
      const hadFocus = region.contains(document.activeElement);
      shownMarkup.set(region, markup);
      region.innerHTML = markup;
      if (hadFocus) region.querySelector("button")?.focus();
    }
  }

  const unsubscribe = subscribe(form.dataset.events ?? "", (state) => {
    markupByRegion = state;
    showRegions();
  });

  // The game page replaces its banner, which may have been rendered before the latest event.
  const news = document.querySelector("#news");
  if (news) new MutationObserver(showRegions).observe(news, { childList: true });

  // The panel of the rivals is hidden when the player starts another game on this page.
  const rivals = document.querySelector("#rivals");
  if (!rivals) return;
  new MutationObserver(() => {
    unsubscribe();
    document.querySelector("#match-notice")?.remove();
  }).observe(rivals, { attributeFilter: ["hidden"] });
}

// Without JavaScript, this link leads to the page that has the button.
document.addEventListener(
  "click",
  (event) => {
    const link = event.target instanceof Element && event.target.closest("#next-match");
    const form = document.querySelector("#match-request");
    if (!link || !(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  },
  { capture: true },
);

const matchForm = document.querySelector("#match");
if (matchForm instanceof HTMLFormElement) followMatch(matchForm);
