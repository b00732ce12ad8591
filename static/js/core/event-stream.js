// A resource's state as server-sent events. `event_streams.py` is the other end.

import { askForSitePassword } from "./site-password.js";

const SILENCE_TIMEOUT_MS = 12_000; // The server sends something every 5 s.
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 8000;
const MAX_HIDDEN_POLLING_MS = 30 * 60 * 1000; // A forgotten tab must not poll for ever.

/**
 * @typedef {object} StreamOptions
 * @property {(signal: string) => void} [onSignal] gets each transient text
 * @property {(isConnected: boolean) => void} [onConnection] is told of each failure and recovery
 * @property {boolean} [pollWhileHidden] for news that a player must get in a hidden tab too
 */

/**
 * Call `onState` with the current state, and with each later one. It may get a state twice.
 *
 * A browser opens only six connections to a host, so a hidden tab holds none.
 *
 * @param {string} url
 * @param {(state: any) => void} onState
 * @param {StreamOptions} [options]
 * @returns {() => void} a function that unsubscribes
 */
export function subscribe(url, onState, { onSignal, onConnection, pollWhileHidden } = {}) {
  /** @type {EventSource | null} */
  let source = null;
  let timer = 0;
  let visibilityChangedAt = Date.now();
  let retryMs = FIRST_RETRY_MS;
  const listeners = new AbortController();

  function disconnect() {
    clearTimeout(timer);
    source?.close();
    source = null;
  }

  /** @param {number} delayMs */
  function scheduleConnect(delayMs) {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      onConnection?.(false);
      connect();
    }, delayMs);
  }

  function shouldConnect() {
    const mayPoll = pollWhileHidden && Date.now() - visibilityChangedAt < MAX_HIDDEN_POLLING_MS;
    return !document.hidden || mayPoll;
  }

  function handleVisibilityChange() {
    visibilityChangedAt = Date.now();
    connect();
  }

  function recordActivity() {
    if (!shouldConnect()) return disconnect();
    retryMs = FIRST_RETRY_MS;
    scheduleConnect(SILENCE_TIMEOUT_MS);
    onConnection?.(true);
  }

  /** The browser reconnects after a network error, but gives up after an HTTP error. */
  function handleError() {
    if (source?.readyState !== EventSource.CLOSED) return;
    void checkSitePassword(url);
    scheduleConnect(retryMs * (1 + Math.random()));
    retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
  }

  function connect() {
    disconnect();
    if (!shouldConnect()) return;
    const address = new URL(url, location.href);
    if (document.hidden) address.searchParams.set("poll", "yes");
    source = new EventSource(address);
    for (const type of ["open", "message", "signal", "heartbeat"]) {
      source.addEventListener(type, recordActivity);
    }
    source.addEventListener("message", ({ data }) => onState(JSON.parse(data)));
    source.addEventListener("signal", ({ data }) => onSignal?.(data));
    source.addEventListener("error", handleError);
    scheduleConnect(SILENCE_TIMEOUT_MS);
  }

  const { signal } = listeners;
  document.addEventListener("visibilitychange", handleVisibilityChange, { signal });
  window.addEventListener("online", connect, { signal });
  window.addEventListener("pagehide", disconnect, { signal });
  window.addEventListener("pageshow", (event) => event.persisted && connect(), { signal });
  connect();
  return () => {
    listeners.abort();
    disconnect();
  };
}

/**
 * An EventSource does not tell which HTTP error it got.
 *
 * @param {string} url
 */
async function checkSitePassword(url) {
  const response = await fetch(url, { method: "HEAD" }).catch(() => null);
  if (response?.status === 401) askForSitePassword();
}
