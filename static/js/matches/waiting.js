// The waiting page: it tells the server that its player is there, and leaves once there is a match.

import { find } from "../core/elements.js";
import { subscribe } from "../core/event-stream.js";

const HEARTBEAT_MS = 2000; // The server stops pairing a player after 6 s of silence.

const form = find("#waiting", HTMLFormElement);
const { status: statusUrl = "", events = "", away = "", remainingMs } = form.dataset;
const computerDueAt = performance.now() + Number(remainingMs);
let isLeaving = false;

/** @param {{status: string}} state */
function handleStatus({ status }) {
  if (status === "waiting" || isLeaving) return;
  isLeaving = true;
  location.replace(statusUrl); // It redirects to the match.
}

async function reportPresence() {
  if (document.hidden) return;
  const options = { headers: { Accept: "application/json" } };
  const response = await fetch(statusUrl, options).catch(() => null);
  if (response?.ok) handleStatus(await response.json());
}

function reportAbsence() {
  if (!isLeaving) navigator.sendBeacon(away);
}

function showRemainingSeconds() {
  const seconds = Math.max(Math.ceil((computerDueAt - performance.now()) / 1000), 0);
  find("#remaining", HTMLElement).textContent = String(seconds);
}

// Closing the tab and leaving the page also hide the document.
document.addEventListener("visibilitychange", () =>
  document.hidden ? reportAbsence() : reportPresence(),
);
form.addEventListener("submit", () => {
  isLeaving = true;
});
window.addEventListener("pageshow", () => {
  isLeaving = false;
  void reportPresence();
});
setInterval(reportPresence, HEARTBEAT_MS);
setInterval(showRemainingSeconds, 200);
subscribe(events, handleStatus);
