// Turns the pages of a proof with no request, since the coach's card holds them all.

import { find } from "../core/elements.js";
import { fitMarks } from "./marks.js";

/** @param {() => void} showMarks Brings the marks of the new page into view. */
export function enableProofPages(showMarks) {
  /** @param {MouseEvent} event */
  function onClick(event) {
    const button = event.target instanceof Element && event.target.closest(".proof-pager button");
    if (!button) return;
    event.preventDefault(); // Without the script, the button sends its form.
    turn(button.id === "proof-next" ? 1 : -1);
    showMarks();
  }
  document.addEventListener("click", onClick);
  fitMarks();
}

/** @param {number} step -1 for the page before, and 1 for the next. */
function turn(step) {
  const pages = [...document.querySelectorAll(".proof-page")];
  const drawings = document.querySelectorAll(".proof-drawing");
  const wanted = pages.findIndex((page) => page.classList.contains("current")) + step;
  pages.forEach((page, index) => {
    page.classList.toggle("current", index === wanted);
    drawings[index]?.classList.toggle("current", index === wanted);
  });
  find("#proof-spoken", HTMLElement).textContent = pages[wanted].getAttribute("data-spoken");
  find("#proof-place", HTMLElement).textContent = pages[wanted].getAttribute("data-place");

  const back = find("#proof-back", HTMLButtonElement);
  const next = find("#proof-next", HTMLButtonElement);
  back.disabled = wanted === 0;
  next.disabled = wanted === pages.length - 1;
  // A button that has just been disabled would drop the keyboard's focus.
  const [pressed, other] = step > 0 ? [next, back] : [back, next];
  if (pressed.disabled) other.focus({ preventScroll: true });
}
