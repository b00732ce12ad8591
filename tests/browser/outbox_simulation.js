// Runs the outbox on a virtual clock, against a model of the server, an unreliable link, reloads and
// a second tab. Returns the violations of its invariant, and counts of what the runs covered.
async ({ outboxUrl, seedCount }) => {
  const { Outbox, isRestart, summarizeSnapshot } = await import(outboxUrl);
  const FATAL_X = 13;

  async function simulate(seed, coverage) {
    let randomState = seed * 2654435761;
    const random = () => (randomState = (Math.imul(randomState, 1664525) + 1013904223) >>> 0) / 2 ** 32;
    const pick = (items) => items[Math.floor(random() * items.length)];
    let now = 0;
    let timers = [];
    const schedule = (callback, delayMs) => {
      const timer = { at: now + delayMs, callback };
      timers.push(timer);
      return () => (timers = timers.filter((other) => other !== timer));
    };
    async function advance(durationMs) {
      const end = now + durationMs;
      for (;;) {
        for (let turn = 0; turn < 5; turn++) await null; // Let resolved requests continue.
        timers.sort((a, b) => a.at - b.at);
        if (!timers.length || timers[0].at > end) break;
        const timer = timers.shift();
        now = Math.max(now, timer.at);
        timer.callback();
      }
      now = end;
    }

    // The server. A move's `y` is its unique id, and the other tab's moves have negative ones.
    const games = [];
    const commandIds = [];
    let game;
    // A game's `origin` is the restart command that created it.
    const startGame = (origin) => games.push((game = { id: `game ${games.length}`, origin, log: [], status: "playing" }));
    const getState = () => ({
      game: game.id,
      moves: game.log.length,
      status: game.status,
      playable: game.status === "playing",
    });
    const respond = (status, body) => ({ status, body, retryAfterMs: 0 });
    const conflict = (appliedCount = 0) => respond(409, { state: getState(), made: false, appliedCount });
    function handleMoves({ url, fields }) {
      const moves = `${url} ${fields.then}`.trim().split(" ").map((path) => path.split("/").slice(-2).map(Number));
      if (moves.length > 101) throw new Error(`a batch has ${moves.length} moves`);
      if (fields.game !== game.id) return conflict();
      const stored = game.log.slice(fields.move);
      let appliedCount = 0;
      while (appliedCount < stored.length && stored[appliedCount] === moves[appliedCount]?.[1]) appliedCount++;
      const isFinished = appliedCount === moves.length || (appliedCount > 0 && game.status === "lost");
      if (appliedCount < stored.length || (!isFinished && game.status !== "playing")) return conflict(appliedCount);
      for (const [x, id] of moves.slice(appliedCount)) {
        if (game.status !== "playing") break;
        game.log.push(id);
        if (x === FATAL_X) game.status = "lost";
      }
      return respond(200, { state: getState(), made: true });
    }
    function handle(request) {
      if (!game) return respond(404, { error: "No game." });
      if (request.fields.ages !== undefined) return handleMoves(request);
      if (request.url !== "refresh") {
        if (request.fields.game !== game.id || request.fields.move !== game.log.length) {
          if (!commandIds.includes(request.id)) return conflict();
          return respond(commandIds.at(-1) === request.id ? 200 : 409, { state: getState(), made: true });
        }
        if (request.url !== "restart" && game.status === "lost") return conflict();
        commandIds.push(request.id);
        if (request.url === "restart") startGame(request.fields.origin);
        else if (request.url === "save") game = null;
        else game.status = { pause: "paused", resume: "playing" }[request.url];
      }
      return respond(200, game ? { state: getState(), made: true } : {});
    }
    startGame();

    // The page.
    let faultRate = 0.25;
    let isCut = false;
    let snapshot = null;
    let page;
    const reported = { certain: 0, uncertain: 0 };
    function report({ count, isCertain, cause }) {
      reported[isCertain ? "certain" : "uncertain"] += count;
      coverage[isCertain ? cause : "uncertain"]++;
    }
    function send(request, deliver) {
      const fault = isCut ? "cut" : random() < faultRate && pick(["cut", "lostReply", "late", 503, 429, 500]);
      if (fault) coverage[fault] = (coverage[fault] ?? 0) + 1;
      if (fault === "late") schedule(() => handle(request), 3000 * random()); // after the page gave up
      schedule(() => {
        const isHandled = !fault || fault === "lostReply" || (fault === 500 && random() < 0.5);
        const response = isHandled ? handle(request) : null;
        const failure = typeof fault === "number" ? respond(fault, { error: "Failed." }) : null;
        schedule(() => deliver(fault ? failure : response), 300 * random());
      }, 300 * random());
    }
    function load() {
      if (page) page.isClosed = true;
      if (!game) {
        // The front page reports what is left, and the player starts a game there.
        if (snapshot) report(summarizeSnapshot(snapshot));
        snapshot = null;
        startGame();
      }
      const own = { state: getState(), isClosed: false };
      const whileOpen = (callback) => (...values) => own.isClosed || callback(...values);
      const environment = {
        root: "",
        now: () => now,
        schedule: (callback, delayMs) => schedule(whileOpen(callback), delayMs),
        send: (request) => new Promise((resolve) => send(request, whileOpen(resolve))),
        save: whileOpen((value) => (snapshot = JSON.parse(JSON.stringify(value)))),
        onResponse({ status, body }, request) {
          own.state = body.state ?? own.state;
          if (status === 404 || (status === 200 && request.url === "save")) own.state = { playable: false };
        },
        onDropped: report,
        onWaiting() {},
        onSettled() {},
      };
      own.outbox = new Outbox(environment, own.state);
      page = own;
      if (snapshot) own.outbox.restore(snapshot);
    }
    load();

    let moveCount = 0;
    let latestRestart;
    const intendedBoards = []; // by move id: the game on display, or the restart that was pending
    function command(url, effect, fields) {
      const request = random() < 0.1 ? null : { url, fields }; // A disabled button sends nothing.
      page.outbox.addCommand({ effect, createRequest: () => request });
    }
    function play(delayMs) {
      if (!page.state.playable && !page.outbox.has(isRestart)) return;
      intendedBoards.push(page.outbox.has(isRestart) ? latestRestart : page.state.game);
      const move = { action: "dig", x: random() < 0.03 ? FATAL_X : 0, y: moveCount++ };
      page.outbox.addMove(move, { delayMs, needsPrefetch: false });
    }
    const actions = {
      restart: () => command("restart", "restart", { origin: (latestRestart = `restart ${now}`) }),
      burst: () => Array.from({ length: random() < 0.1 ? 120 : 3 }, () => play(1000)),
      pause: () => (page.state.status === "paused" ? command("resume") : command("pause", "suspend")),
      save: () => command("save", "suspend"),
      refresh: () => command("refresh", "refresh"),
      cut: () => (isCut = !isCut),
      reload() {
        if (random() < 0.7) page.outbox.flushOnUnload();
        load();
      },
      otherTab() {
        commandIds.push("other");
        if (!game || random() < 0.3) startGame();
        else if (random() < 0.2) game = null;
        else if (game.status === "playing") game.log.push(-1 - game.log.length);
      },
    };
    for (let step = 0; step < 80; step++) {
      if (random() < 0.25) pick(Object.values(actions))();
      else if (page.state.game) play(pick([0, 1000, 1000]));
      else load();
      await advance(400 * random());
    }
    [faultRate, isCut] = [0, false];
    await advance(60_000);

    const logs = games.map(({ log }) => log.filter((id) => id >= 0));
    const stored = logs.flat();
    const lostCount = moveCount - stored.length;
    coverage.stored += stored.length;
    return [
      page.outbox.has(() => true) && "the queue never emptied",
      snapshot && "a snapshot was left",
      new Set(stored).size < stored.length && "a move was stored twice",
      stored.some((id, index) => id < stored[index - 1]) && "moves were stored out of order",
      games.some(({ id, origin }, index) => logs[index].some((move) => ![id, origin].includes(intendedBoards[move]))) &&
        "a move was stored on another board than it was made on",
      lostCount > reported.certain + reported.uncertain && "a move was lost in silence",
      lostCount < reported.certain && "a stored move was reported as not made",
    ].flatMap((violation) => (violation ? [`seed ${seed}: ${violation}`] : []));
  }

  const coverage = { stored: 0, changed: 0, ended: 0, rejected: 0, uncertain: 0 };
  const violations = [];
  for (let seed = 1; seed <= seedCount; seed++) violations.push(...(await simulate(seed, coverage)));
  return { violations, coverage };
}
