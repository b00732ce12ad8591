// Requests about a run. Each is idempotent, so it is repeated until the server responds.

const TIMEOUT_MS = 3000;
const MAX_TIMEOUT_MS = 12000;
const RETRY_DELAY_MS = 500;

/**
 * @typedef {object} Run
 * @property {number} score
 * @property {number} strikes
 * @property {number} remaining_ms
 * @property {boolean[]} answers
 * @property {{number: number, grid: string[], mines: number} | null} puzzle null once it is finished
 */

/**
 * Send `answer`, or only read the run without one. Return null if the server rejects the request.
 * @param {string} url
 * @param {URLSearchParams | null} answer
 * @param {() => void} onRetry
 * @returns {Promise<Run | null>}
 */
export async function requestRun(url, answer, onRetry) {
  for (let timeoutMs = TIMEOUT_MS; ; timeoutMs = Math.min(2 * timeoutMs, MAX_TIMEOUT_MS)) {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), timeoutMs);
    try {
      const response = await fetch(url, {
        method: answer ? "post" : "get",
        body: answer,
        headers: { Accept: "application/json" },
        signal: controller.signal,
      });
      if (response.ok) return await response.json();
      if (response.status < 500 && response.status !== 429) return null;
    } catch {
      // A network error or a timeout is retried below.
    } finally {
      clearTimeout(timer);
    }
    onRetry();
    await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
  }
}
