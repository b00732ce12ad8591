// The board picker's promise and best times follow its switches.

import { find } from "../core/elements.js";

const form = find("#picker", HTMLFormElement);
const levels = find("#levels", HTMLFieldSetElement);

/** Name the choices on the closed panel, leaving out "Any" level and a single life. */
function showChosenRules() {
  const inputs = form.querySelectorAll("#rules :checked:enabled:not([value=''], [value='1'])");
  const labels = [...inputs].map((input) => input.nextElementSibling?.textContent);
  find("#chosen-rules", HTMLElement).textContent = labels.join(" · ");
}

function follow() {
  const chosen = new FormData(form);
  const mode = chosen.get("mode");
  const hasLevels = mode === "no-guess";
  levels.disabled = !hasLevels;
  const { value } = find("#levels :checked", HTMLInputElement);
  showChosenRules();
  const list = `${mode}/${hasLevels ? value || levels.dataset.defaultLevel : ""}`;
  for (const part of form.querySelectorAll("[data-for-mode], [data-for-list]")) {
    const wanted = part.getAttribute("data-for-mode") ?? part.getAttribute("data-for-list");
    part.toggleAttribute("hidden", wanted !== mode && wanted !== list);
  }
}

form.addEventListener("change", follow);
window.addEventListener("pageshow", follow);
follow();
