// What the outbox needs from the browser: HTTP, timers, and storage that outlasts a reload.

import { askForSitePassword } from "../core/site-password.js";

const SNAPSHOT_KEY = "minesweeper-outbox";
const INITIAL_TIMEOUT_MS = 10_000;
const MAX_TIMEOUT_MS = 40_000;

let timeoutMs = INITIAL_TIMEOUT_MS;

/**
 * Return the response, or null if no complete JSON response arrives in time.
 * @param {import("./outbox.js").Request} request
 * @param {string} pageToken names what the page shows, so that the server can send only the changes
 * @returns {Promise<import("./outbox.js").Response & {roundTripMs: number} | null>}
 */
export async function sendRequest({ url, method, fields = {}, id, needsPrefetch }, pageToken) {
  const form = new URLSearchParams(
    Object.entries(fields).map(([name, value]) => [name, `${value}`]),
  );
  const headers = {
    Accept: "application/json",
    "X-Seen": pageToken,
    "X-Change": id ?? Math.random().toString(36).slice(2),
    ...(needsPrefetch && { "X-Prefetch": "1" }),
  };
  const options = { headers, keepalive: true, signal: AbortSignal.timeout(timeoutMs) };
  const sentAt = performance.now();
  try {
    const response = await (method === "get"
      ? fetch(`${url}?${form}`, options)
      : fetch(url, { ...options, method: "post", body: form }));
    const body = await response.json();
    timeoutMs = INITIAL_TIMEOUT_MS;
    if (response.status === 401) askForSitePassword();
    const retryAfterMs = Number(response.headers.get("Retry-After")) * 1000;
    return { status: response.status, body, retryAfterMs, roundTripMs: performance.now() - sentAt };
  } catch {
    // On a slow link, a large response may only need more time.
    if (options.signal.aborted) timeoutMs = Math.min(2 * timeoutMs, MAX_TIMEOUT_MS);
    return null;
  }
}

/**
 * @param {() => void} callback
 * @param {number} delayMs
 */
export function scheduleCallback(callback, delayMs) {
  const timer = setTimeout(callback, delayMs);
  return () => clearTimeout(timer);
}

/** @param {import("./outbox.js").Snapshot | null} snapshot */
export function saveSnapshot(snapshot) {
  if (snapshot) sessionStorage.setItem(SNAPSHOT_KEY, JSON.stringify(snapshot));
  else sessionStorage.removeItem(SNAPSHOT_KEY);
}

/** @returns {import("./outbox.js").Snapshot | null} */
export function loadSnapshot() {
  return JSON.parse(sessionStorage.getItem(SNAPSHOT_KEY) ?? "null");
}
