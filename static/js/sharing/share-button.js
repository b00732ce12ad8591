// The buttons of the `share_button` macro: the system's share sheet, or else the clipboard.

const CONFIRMATION_MS = 2500;
// The player closed the share sheet, or clicked again while it was open.
const IGNORED_SHARE_ERRORS = ["AbortError", "InvalidStateError"];

/** Listen on the document, because the result of a game is added after the page has loaded. */
export function enableShareButtons() {
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("[data-share]") : null;
    const field = button?.parentElement?.querySelector("input");
    if (button instanceof HTMLElement && field) shareLink(button, field);
  });
}

/**
 * Copy the value of `field`, which must be displayed, and leave it selected.
 * @param {HTMLInputElement} field
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copyField(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Over plain HTTP, as on a home network, browsers offer only the older command.
    return document.execCommand("copy");
  }
}

/**
 * @param {HTMLElement} button
 * @param {HTMLInputElement} field holds the link
 */
async function shareLink(button, field) {
  if (await tryShareSheet({ text: button.dataset.share, url: field.value })) return;
  const label = field.closest("label");
  label?.classList.replace("unscripted", "copying");
  if (!(await copyField(field))) {
    label?.classList.remove("copying"); // The field stays visible, to be copied manually.
    field.focus();
    return;
  }
  label?.classList.replace("copying", "unscripted");
  button.focus({ preventScroll: true });
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), CONFIRMATION_MS);
}

/**
 * @param {ShareData} data
 * @returns {Promise<boolean>} false if the browser has no share sheet, or refuses to open it
 */
async function tryShareSheet(data) {
  try {
    await navigator.share(data);
    return true;
  } catch (error) {
    return error instanceof DOMException && IGNORED_SHARE_ERRORS.includes(error.name);
  }
}
