// Keeps the page's state in its URL, for a reload, Back, a copied link and a change of language.

import { find } from "../core/elements.js";

// Safari throws after 100 calls of `replaceState` in 30 seconds. This token bucket allows 90.
const BUCKET_SIZE = 30;
const REFILL_INTERVAL_MS = 500;

let bucketFullAt = 0;
let timer = 0;

/**
 * Replace the query string: at once if the rate limit allows, or else as soon as it does.
 * @param {Record<string, string | number | false>} parameters Those that are `false` are omitted.
 */
export function replaceQuery(parameters) {
  clearTimeout(timer);
  const now = performance.now();
  const delayMs = bucketFullAt - now - (BUCKET_SIZE - 1) * REFILL_INTERVAL_MS;
  if (delayMs > 0) {
    timer = setTimeout(() => replaceQuery(parameters), delayMs);
    return;
  }
  bucketFullAt = Math.max(bucketFullAt, now) + REFILL_INTERVAL_MS;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== false) query.set(name, String(value));
  }
  history.replaceState(null, "", `?${query}`);
  find("#languages [name=next]", HTMLInputElement).value = location.pathname + location.search;
}
