// The moves that the server has not acknowledged. Each is sent until it is, and is made only once.

import { getPlayerChange, isPageOfPreviousPlayer } from "../core/history-cache.js";
import { sendRequest } from "../game/transport.js";

const MAX_BATCH_MOVES = 100;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const STALL_NOTICE_MS = 3000;
const RETRIED_CLIENT_ERRORS = [401, 408, 429];

/** @typedef {import("./types.js").RoomMove} RoomMove */
/** @typedef {RoomMove & {client: string, sequence: number, needsPrefetch: boolean}} Entry */

/**
 * @typedef {object} Listener
 * @property {(body: any) => void} onAccepted
 * @property {(count: number, reason: string) => void} onRejected
 * @property {(cause: "stalled" | "failed" | null, reason?: string) => void} onWaiting
 */

export class MoveQueue {
  /** @type {Entry[]} */
  entries;
  #url;
  #storageKey;
  #listener;
  // A duplicated tab inherits `sessionStorage`, so every page numbers its own moves.
  #client = Math.random().toString(36).slice(2, 12);
  #sequence = 0;
  #isSending = false;
  #playerChange = getPlayerChange();

  /**
   * @param {string} roomUrl
   * @param {Listener} listener
   */
  constructor(roomUrl, listener) {
    this.#url = `${roomUrl}/moves`;
    this.#storageKey = `minesweeper-moves:${roomUrl}`;
    this.#listener = listener;
    const stored = JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "null");
    // The moves of a player who has signed out must not be made in the next player's name.
    this.entries = stored?.playerChange === this.#playerChange ? stored.entries : [];
    this.#saveEntries();
    window.addEventListener("pagehide", () => {
      if (this.entries.length) void this.#sendBatch(this.#getBatch());
    });
  }

  /**
   * @param {RoomMove[]} moves
   * @param {boolean} needsPrefetch
   */
  add(moves, needsPrefetch) {
    for (const move of moves) {
      this.#sequence++;
      this.entries.push({ ...move, client: this.#client, sequence: this.#sequence, needsPrefetch });
    }
    this.#saveEntries();
    void this.flush();
  }

  /** Send batches, one at a time, until the queue is empty. */
  async flush() {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      while (this.entries.length) await this.#deliverBatch();
    } finally {
      this.#isSending = false;
    }
  }

  async #deliverBatch() {
    for (let delayMs = FIRST_RETRY_MS; ; delayMs = Math.min(2 * delayMs, LAST_RETRY_MS)) {
      const batch = this.#getBatch();
      const timer = setTimeout(() => this.#listener.onWaiting("stalled"), STALL_NOTICE_MS);
      const response = await this.#sendBatch(batch);
      clearTimeout(timer);
      if (response && response.status < 500 && !RETRIED_CLIENT_ERRORS.includes(response.status)) {
        this.entries.splice(0, batch.length);
        this.#saveEntries();
        this.#listener.onWaiting(null);
        if (response.status === 200) this.#listener.onAccepted(response.body);
        else this.#listener.onRejected(batch.length, response.body.error ?? "");
        return;
      }
      this.#listener.onWaiting("failed", response?.body.error);
      const waitMs = Math.max(delayMs, response?.retryAfterMs ?? 0);
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }

  /** Return the first entries that one request can hold. */
  #getBatch() {
    const [first] = this.entries;
    const end = this.entries.findIndex(
      ({ client, game }) => client !== first.client || game !== first.game,
    );
    return this.entries.slice(0, Math.min(end < 0 ? this.entries.length : end, MAX_BATCH_MOVES));
  }

  /** @param {Entry[]} batch */
  async #sendBatch(batch) {
    if (isPageOfPreviousPlayer()) return null;
    const [{ client, sequence, game }] = batch;
    const moves = batch.map(({ verb, x, y, seenCount }) => `${verb}/${x}/${y}/${seenCount}`);
    const fields = { client, sequence, game, moves: moves.join(" ") };
    const needsPrefetch = batch.some((entry) => entry.needsPrefetch);
    return sendRequest({ url: this.#url, method: "post", fields, needsPrefetch }, game);
  }

  #saveEntries() {
    const stored = { playerChange: this.#playerChange, entries: this.entries };
    if (this.entries.length) sessionStorage.setItem(this.#storageKey, JSON.stringify(stored));
    else sessionStorage.removeItem(this.#storageKey);
  }
}
