// Deleting a saved game, or undoing that, changes its row in place, so the page does not jump.

import { find } from "../core/elements.js";

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!(form instanceof HTMLFormElement && button instanceof HTMLButtonElement)) return;
  const row = form.closest("li");
  if (!row || !button.hasAttribute("data-in-place")) return;
  event.preventDefault();
  const address = button.getAttribute("formaction") ?? form.action;
  const page = await fetch(address, { method: "post", body: new FormData(form) })
    .then((response) => response.text())
    .catch(() => null);
  find("#saved-offline", HTMLElement).hidden = page !== null;
  if (page === null) return;
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById(row.id);
  if (fresh) {
    row.className = fresh.className;
    form.replaceWith(...fresh.querySelectorAll("form"));
    row.querySelector("button")?.focus({ preventScroll: true });
  } else {
    // The server has a question or a refusal, which needs a page of its own.
    form.action = address;
    form.submit();
  }
});
