// The queue of moves and commands that the server has not acknowledged, as a state machine.
//
//   idle -> batching -> sending -> idle      A move may wait for others to share its request.
//                       sending <-> backoff  A request is repeated until it gets a response.
//
// Invariant: every move that is added is stored by the server once, or is reported to `onDropped`.
// One request is in flight at a time. It names the game and the move that it follows, and the server
// skips the moves that it already has, so it is always safe to repeat.

const MAX_BATCH_SIZE = 101; // the move in the URL, and the 100 that `then` may hold
const MAX_SERVER_ERROR_RETRIES = 2; // A 500 is a bug, which may recur for ever.
const RETRY_DELAYS_MS = [100, 300, 1000];
// A stall is reported this long after the oldest move was made, but not before a request is this old.
const STALL_AGE_MS = 1900;
const MIN_STALL_MS = 900;

/**
 * @typedef {import("./prediction.js").Move & {
 *   kind: "move", madeAt: number, dueAt: number, needsPrefetch: boolean, isSent: boolean
 * }} QueuedMove
 *
 * @typedef {object} Command
 * @property {"command"} kind
 * @property {string} [id] of the button that was pressed
 * @property {"restart" | "suspend" | "refresh" | "navigate"} [effect] to suspend is to pause, save
 *   or quit
 * @property {() => Request | null | undefined} createRequest called once, when its turn comes
 * @property {Request | null} [request]
 *
 * @typedef {object} Request
 * @property {string} url
 * @property {string} [method]
 * @property {Record<string, string | number>} [fields]
 * @property {string} [id] the same for every attempt at a command
 * @property {boolean} [needsPrefetch]
 *
 * @typedef {{game: string, moves: number}} Base the game and the move count that the queue follows
 *
 * @typedef {object} Response
 * @property {number} status
 * @property {number} retryAfterMs 0 if the server named no delay
 * @property {{
 *   state?: Base & {playable: boolean, status: string}, made?: boolean, appliedCount?: number,
 *   message?: string, error?: string
 * }} body
 *
 * @typedef {object} Dropped
 * @property {number} count
 * @property {boolean} isCertain false if the server may have stored some of them
 * @property {"changed" | "ended" | "rejected"} cause
 * @property {string} [reason] the server's message, if it rejected the request
 *
 * @typedef {{base: Base, moves: QueuedMove[], orphanCount: number}} Snapshot
 *
 * @typedef {object} Environment
 * @property {string} root the prefix of the game's URLs
 * @property {() => number} now the wall time, which outlasts a reload
 * @property {(callback: () => void, delayMs: number) => () => void} schedule returns a cancel function
 * @property {(request: Request) => Promise<Response | null>} send resolves to null on failure
 * @property {(snapshot: Snapshot | null) => void} save
 * @property {(response: Response, request: Request) => void} onResponse
 * @property {(dropped: Dropped) => void} onDropped
 * @property {(cause: "stalled" | "failed" | null, reason?: string) => void} onWaiting
 * @property {() => void} onSettled called whenever entries have left the queue
 */

export class Outbox {
  /** @type {"idle" | "batching" | "sending" | "backoff"} */
  #phase = "idle";
  /** @type {(QueuedMove | Command)[]} */
  #queue = [];
  #failureCount = 0;
  #serverErrorCount = 0;
  #cancelTimer = () => {};
  #base;
  #environment;

  /**
   * @param {Environment} environment
   * @param {Base} base
   */
  constructor(environment, { game, moves }) {
    this.#environment = environment;
    this.#base = { game, moves };
  }

  /**
   * Take over the queue of the page that this one has replaced. Call this before adding to it.
   * @param {Snapshot} snapshot
   */
  restore(snapshot) {
    const isSameGame = snapshot.base.game === this.#base.game;
    const dropped = summarizeSnapshot(isSameGame ? { ...snapshot, moves: [] } : snapshot);
    if (dropped.count) this.#environment.onDropped(dropped);
    if (isSameGame && snapshot.moves.length) {
      this.#base = snapshot.base;
      this.#queue = snapshot.moves.map((move) => ({ ...move, dueAt: 0, needsPrefetch: true }));
    }
    this.#advance();
  }

  /**
   * @param {import("./prediction.js").Move} move
   * @param {{delayMs: number, needsPrefetch: boolean}} options
   */
  addMove(move, { delayMs, needsPrefetch }) {
    const madeAt = this.#environment.now();
    const dueAt = madeAt + delayMs;
    this.#queue.push({ ...move, kind: "move", madeAt, dueAt, needsPrefetch, isSent: false });
    this.#advance();
  }

  /** @param {Omit<Command, "kind">} command */
  addCommand(command) {
    this.#queue.push({ ...command, kind: "command" });
    this.#advance();
  }

  /** Send the queued moves as soon as no request is in flight. */
  flush() {
    for (const move of this.#queue.filter(isMove)) move.dueAt = 0;
    this.#advance();
  }

  /** The page is unloading, so send the moves now, even if a request is in flight. */
  flushOnUnload() {
    const batch = this.#listBatch();
    if (batch.length) this.#environment.send(this.#createMoveRequest(batch));
  }

  /** @param {(entry: QueuedMove | Command) => boolean} predicate */
  has(predicate) {
    return this.#queue.some(predicate);
  }

  /**
   * List the entries that the page must draw over `state`.
   * @param {Base} state After a reload, it may include the first few moves.
   */
  listUnconfirmed(state) {
    const confirmedCount = Math.min(state.moves - this.#base.moves, this.#listBatch().length);
    return this.#queue.slice(Math.max(confirmedCount, 0));
  }

  #advance() {
    this.#save();
    if (this.#phase === "sending" || this.#phase === "backoff") return;
    this.#cancelTimer();
    const dueAt = this.#queue.reduce((min, entry) => Math.min(min, getDueAt(entry)), Infinity);
    const delayMs = dueAt - this.#environment.now();
    if (!this.#queue.length) this.#phase = "idle";
    else if (delayMs > 0) this.#wait("batching", delayMs);
    else this.#sendHead();
  }

  /**
   * @param {"batching" | "backoff"} phase
   * @param {number} delayMs
   */
  #wait(phase, delayMs) {
    this.#phase = phase;
    this.#cancelTimer = this.#environment.schedule(() => this.#sendHead(), delayMs);
  }

  async #sendHead() {
    this.#phase = "sending";
    const [head] = this.#queue;
    const batch = this.#listBatch();
    const wasSent = batch.some((move) => move.isSent);
    const request = isMove(head) ? this.#createMoveRequest(batch) : this.#getRequest(head);
    if (!request) {
      this.#queue.shift();
      if (isRestart(head)) this.#dropMoves({ cause: "changed" });
      return this.#finishRequest();
    }
    const { now, onWaiting, schedule, send } = this.#environment;
    const ageMs = isMove(head) ? now() - head.madeAt : 0;
    const stallMs = Math.min(Math.max(STALL_AGE_MS - ageMs, MIN_STALL_MS), STALL_AGE_MS);
    const cancelStall = schedule(() => this.#failureCount || onWaiting("stalled"), stallMs);
    const response = await send(request);
    cancelStall();
    if (!response || this.#shouldRetry(response.status, isMove(head))) {
      onWaiting("failed", response?.body.error);
      const backoffMs = RETRY_DELAYS_MS[Math.min(this.#failureCount++, RETRY_DELAYS_MS.length - 1)];
      // The jitter keeps the pages that an overloaded server has rejected from returning together.
      return this.#wait("backoff", (response?.retryAfterMs || backoffMs) * (1 + Math.random() / 2));
    }
    this.#failureCount = 0;
    this.#serverErrorCount = 0;
    onWaiting(null);
    if (isMove(head)) this.#settleMoves(batch.length, wasSent, response);
    else this.#settleCommand(head, response);
    const { state } = response.body;
    if (state) this.#base = { game: state.game, moves: state.moves };
    this.#save();
    try {
      this.#environment.onResponse(response, request);
    } finally {
      this.#finishRequest();
    }
  }

  /**
   * @param {number} status
   * @param {boolean} hasMoves
   */
  #shouldRetry(status, hasMoves) {
    if (status === 500) return hasMoves && this.#serverErrorCount++ < MAX_SERVER_ERROR_RETRIES;
    return status > 500 || status === 401 || (status === 429 && hasMoves);
  }

  #finishRequest() {
    this.#phase = "idle";
    this.#environment.onSettled();
    this.#advance();
  }

  /**
   * @param {number} batchSize
   * @param {boolean} wasSent whether an earlier attempt may have stored some of the batch
   * @param {Response} response
   */
  #settleMoves(batchSize, wasSent, { status, body }) {
    const { state, made, appliedCount = 0 } = body;
    if (status === 200 && state) {
      this.#queue.splice(0, Math.min(state.moves - this.#base.moves, batchSize));
      if (!state.playable) this.#dropMoves({ cause: getUnplayableCause(state) });
      return;
    }
    this.#queue.splice(0, made ? batchSize : appliedCount);
    // The server can tell which moves it has only while their game is the current one.
    const isCertain = made || (status !== 500 && (!wasSent || state?.game === this.#base.game));
    if (isConflict(status)) this.#dropAll(isCertain);
    else this.#dropMoves({ cause: "rejected", reason: body.message ?? body.error, isCertain });
  }

  /**
   * @param {Command} command
   * @param {Response} response
   */
  #settleCommand({ effect }, { status, body }) {
    this.#queue.shift();
    const { state } = body;
    const isNewGame = state !== undefined && state.game !== this.#base.game;
    const hasMoved = isNewGame || (state !== undefined && state.moves !== this.#base.moves);
    if (isConflict(status) || (effect === "refresh" && hasMoved)) {
      this.#dropAll(true);
      if (isNewGame && status === 409) this.#report(0, { cause: "changed" });
    } else if (effect === "restart" ? !isNewGame : isNewGame) {
      // The moves that follow were made on another board than the one that the server has.
      this.#dropMoves({ cause: status === 200 ? "changed" : "rejected", reason: body.error });
    } else if (status === 200 && !state?.playable) {
      this.#dropMoves({ cause: getUnplayableCause(state) });
    }
  }

  /** @param {boolean} isCertain */
  #dropAll(isCertain) {
    const count = this.#queue.filter(isMove).length;
    this.#queue = [];
    if (count) this.#report(count, { cause: "changed", isCertain });
  }

  /**
   * Drop the moves before the next restart, since they were made on the current board.
   * @param {Pick<Dropped, "cause"> & Partial<Dropped>} details
   */
  #dropMoves(details) {
    const current = this.#queue.splice(0, findIndexOrEnd(this.#queue, isRestart));
    this.#queue.unshift(...current.filter((entry) => !isMove(entry)));
    const count = current.filter(isMove).length;
    if (!count) return;
    // The player must stay on this page to read the report.
    this.#queue = this.#queue.filter((entry) => isMove(entry) || entry.effect !== "navigate");
    this.#report(count, details);
  }

  /**
   * @param {number} count
   * @param {Pick<Dropped, "cause"> & Partial<Dropped>} details
   */
  #report(count, details) {
    this.#environment.onDropped({ count, isCertain: true, ...details });
  }

  #listBatch() {
    const leading = this.#queue.slice(0, MAX_BATCH_SIZE);
    const end = findIndexOrEnd(leading, (entry) => !isMove(entry));
    return leading.slice(0, end).filter(isMove);
  }

  /**
   * @param {QueuedMove[]} batch is marked as sent
   * @returns {Request}
   */
  #createMoveRequest(batch) {
    for (const move of batch) move.isSent = true;
    this.#save();
    const { now, root } = this.#environment;
    const [first, ...rest] = batch.map(({ action, x, y }) => `${action}/${x}/${y}`);
    const ages = batch.map(({ madeAt }) => Math.max(Math.round(now() - madeAt), 0)).join(" ");
    return {
      url: `${root}/${first}`,
      // biome-ignore lint/suspicious/noThenProperty: `then` is a field of the HTTP interface.
      fields: { then: rest.join(" "), ages, game: this.#base.game, move: this.#base.moves },
      needsPrefetch: batch.some((move) => move.needsPrefetch),
    };
  }

  /** @param {Command} command */
  #getRequest(command) {
    if (command.request === undefined) {
      const request = command.createRequest();
      const fields = { ...request?.fields, game: this.#base.game, move: this.#base.moves };
      const id = Math.random().toString(36).slice(2);
      command.request = request ? { ...request, fields, id, needsPrefetch: true } : null;
    }
    return command.request;
  }

  /** Commands do not outlast a reload, and so neither do the moves that follow a restart. */
  #save() {
    const moves = this.#queue.slice(0, findIndexOrEnd(this.#queue, isRestart)).filter(isMove);
    const totalCount = this.#queue.filter(isMove).length;
    const snapshot = { base: this.#base, moves, orphanCount: totalCount - moves.length };
    this.#environment.save(totalCount ? snapshot : null);
  }
}

/**
 * Describe the moves of a `snapshot` that cannot be sent any more.
 * @param {Snapshot} snapshot
 * @returns {Dropped}
 */
export function summarizeSnapshot({ moves, orphanCount }) {
  const isCertain = !moves.some((move) => move.isSent);
  return { count: moves.length + orphanCount, isCertain, cause: "changed" };
}

/**
 * @param {QueuedMove | Command} entry
 * @returns {entry is QueuedMove}
 */
export function isMove(entry) {
  return entry.kind === "move";
}

/** @param {QueuedMove | Command} entry */
export function isRestart(entry) {
  return !isMove(entry) && entry.effect === "restart";
}

/** @param {QueuedMove | Command} entry */
function getDueAt(entry) {
  return isMove(entry) ? entry.dueAt : 0;
}

/** @param {{status: string} | undefined} state of a game that takes no moves */
function getUnplayableCause(state) {
  return state && state.status !== "paused" ? "ended" : "changed";
}

/** @param {number} status 409 if the game has changed, 404 if there is none */
function isConflict(status) {
  return status === 409 || status === 404;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} predicate
 */
function findIndexOrEnd(items, predicate) {
  const index = items.findIndex(predicate);
  return index < 0 ? items.length : index;
}
