// Back and Forward can restore a page exactly as it was left, from the browser's memory.

const TOKEN_BYTES = 24;

function createToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(TOKEN_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A restored page must show no secret, and its forms must not pass for a double click. */
export function discardSecretsOnPageHide() {
  window.addEventListener("pagehide", () => {
    for (const field of document.querySelectorAll("input[name=token]")) {
      field.setAttribute("value", createToken());
    }
    document.getElementById("recovery-link")?.closest(".field")?.remove();
    document.getElementById("recovery-qr")?.remove();
  });
  // Back must not lead to a form that holds a recovery key.
  document.getElementById("recovery-form")?.addEventListener("submit", () => {
    history.replaceState(null, "", "login");
  });
}

/** The server changes this cookie when a player signs in, signs out or is deleted. */
export function getPlayerChange() {
  return /(?:^|; )player_change=(\w+)/.exec(document.cookie)?.[1] ?? "";
}

export function isPageOfPreviousPlayer() {
  return document.documentElement.dataset.playerChange !== getPlayerChange();
}

function reloadIfPlayerChanged() {
  if (!isPageOfPreviousPlayer()) return;
  document.body.replaceChildren();
  // A page also turns invisible while it is being left, and that navigation must go on.
  if (document.hidden) return;
  location.replace(location.pathname + location.search); // Unlike reload(), it repeats no POST.
}

/** Neither Back nor another tab may show a page of a player who has signed out. */
export function discardPagesOfPreviousPlayer() {
  const [navigation] = performance.getEntriesByType("navigation");
  if (navigation instanceof PerformanceNavigationTiming && navigation.type === "back_forward") {
    reloadIfPlayerChanged();
  } else {
    // The response itself may have changed the cookie.
    document.documentElement.dataset.playerChange = getPlayerChange();
  }
  window.addEventListener("pageshow", reloadIfPlayerChanged);
  window.addEventListener("focus", reloadIfPlayerChanged);
  document.addEventListener("visibilitychange", reloadIfPlayerChanged);
}
