// Keeps a room's prefetched numbers up to date, since a teammate's guess can make more cells safe.

import { sendRequest } from "../game/transport.js";

// Further guesses within the delay share one request. It is random, so that the server has cached
// the first teammate's numbers when the others ask.
const MAX_DELAY_MS = 1000;

export class Prefetcher {
  #url;
  #onResponse;
  #requiredVersion = -1;
  #receivedVersion = -1;
  #isScheduled = false;

  /**
   * @param {string} roomUrl
   * @param {(body: any) => void} onResponse
   */
  constructor(roomUrl, onResponse) {
    this.#url = roomUrl;
    this.#onResponse = onResponse;
  }

  /**
   * Request the numbers for the room at `version`, unless a move's response brings them first.
   * @param {number} version
   * @param {number} delayMs
   */
  require(version, delayMs = MAX_DELAY_MS * Math.random()) {
    this.#requiredVersion = version;
    if (this.#isScheduled || version <= this.#receivedVersion) return;
    this.#isScheduled = true;
    setTimeout(() => this.#sendRequest(), delayMs);
  }

  /** @param {number} version of the room whose numbers have arrived */
  acknowledge(version) {
    this.#receivedVersion = Math.max(version, this.#receivedVersion);
  }

  async #sendRequest() {
    const version = this.#requiredVersion;
    if (version > this.#receivedVersion) {
      const request = { url: this.#url, method: "get", needsPrefetch: true };
      const response = await sendRequest(request, String(version));
      // After a failure digs wait for the server, and the first of them brings the numbers.
      if (response?.status === 200) this.#onResponse(response.body);
    }
    this.#isScheduled = false;
    if (this.#requiredVersion !== version) this.require(this.#requiredVersion);
  }
}
