// The game page's menus, and its list of controls.

import { find } from "../core/elements.js";

function closeMenus() {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.removeAttribute("open");
  }
}

export function enableMenus() {
  const help = find("#help", HTMLDialogElement);
  find("#show-help", HTMLButtonElement).addEventListener("click", () => {
    closeMenus();
    if (help.open) help.close();
    else help.showModal();
  });
  help.addEventListener("click", ({ target, clientX, clientY }) => {
    const { left, right, top, bottom } = help.getBoundingClientRect();
    const isInside = left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
    if (target === help && !isInside) help.close();
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && !target.closest("details.menu")) closeMenus();
  });
}
