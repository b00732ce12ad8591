"""Click to number in Chromium, on Expert at five actions a second, over links with a delay.

The player digs, flags and chords whatever is nearest and provable from the numbers on the screen.
With no such move it waits for its pending digs, and then makes a lucky guess. On a board that needs
guesses, every tenth action is one too. A dig or chord is timed from the release of the button to
the end of the frame that shows all the cells that it digs.
"""

import os
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import product
from math import dist
from statistics import median
from textwrap import wrap
from time import perf_counter, sleep
from typing import NamedTuple

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import Action, Level, Move
from app.solver import probabilities
from app.solver.safe_closure import compute_safe_closure
from app.storage.database import Database
from benchmarks.common import compute_percentile, create_temporary_database, print_table, rng
from benchmarks.releases import list_releases, start_release
from tests.browser.game_page import GamePage, open_chromium
from tests.game_client import load_game_state

ACTION_INTERVAL_SECONDS = 0.2
PRESS_SECONDS = 0.04
FRAME_MS = 1000 / 60
DELAYS_MS = (0, 120, 250)
ACTION_COUNT = int(os.environ.get("ACTION_COUNT", "400"))  # The default allows a whole game.
ACTIONS_PER_GUESS = 10
FIRST_CELL = (8, 15)
GAME_OPTIONS = {
    **{f"No-guess, {level}": {"mode": "no-guess", "level": level} for level in Level},
    "Classic": {"mode": "classic"},
    "Live race": {"mode": "no-guess", "live": "yes"},
}

# `prepareClick` returns the centre of cell `id`. The next click is timed until `dugIds` are open.
INSTRUMENT_PAGE_JS = """() => {
  const isOpen = (cell) => /^n\\d$/.test(cell.classList[0]);
  const cells = [...document.querySelectorAll("#rows [role=gridcell]")];
  const pendingClicks = new Set();
  let nextClick = null;
  window.latencies = [];
  window.readOpenCells = () => cells.map((cell) => (isOpen(cell) ? "o" : ".")).join("");
  window.prepareClick = (index, id, dugIds) => {
    nextClick = { index, cells: dugIds.map((dugId) => document.getElementById(dugId)) };
    const { x, y, width, height } = document.getElementById(id).getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  window.addEventListener("mouseup", ({ timeStamp }) => {
    if (nextClick.cells.length) pendingClicks.add({ ...nextClick, timeStamp });
  }, true);
  // This runs after the page's own listener, and before any response can arrive.
  window.predictedIndices = [];
  window.addEventListener("mouseup", () => {
    if (nextClick.cells.length && nextClick.cells.every(isOpen)) {
      predictedIndices.push(nextClick.index);
    }
  });
  new MutationObserver(() => {
    for (const click of pendingClicks) {
      if (!click.cells.every(isOpen)) continue;
      pendingClicks.delete(click);
      const record = () => latencies.push([click.index, performance.now() - click.timeStamp]);
      requestAnimationFrame(() => setTimeout(record));
    }
  }).observe(document.getElementById("rows"), { subtree: true, attributeFilter: ["class"] });
}"""


class Site(NamedTuple):
    name: str
    port: int
    database: Database


@dataclass
class Latencies:
    safe_ms: list[float] = field(default_factory=list)
    guess_ms: list[float] = field(default_factory=list)
    predicted_count: int = 0  # of the safe clicks, those drawn with no response
    actions_per_second: float = 0

    def summarize(self, threshold_ms):
        instant_count = sum(latency <= threshold_ms for latency in self.safe_ms)
        return (
            self.actions_per_second,
            len(self.safe_ms),
            median(self.safe_ms),
            compute_percentile(self.safe_ms, 95),
            f"{instant_count / len(self.safe_ms):.1%}",
            f"{self.predicted_count / len(self.safe_ms):.1%}",
            len(self.guess_ms),
            median(self.guess_ms) if self.guess_ms else "",
        )


def choose_safe_move(game, visible, pointer):
    """Return the move nearest to `pointer` that the numbers in mask `visible` prove, or None.

    `game` includes the moves whose results are not on the screen yet.
    """
    grid, odds = game.grid, probabilities(replace(game, opened=visible, flags=0).position)
    chords = [Move(Action.CHORD, *cell) for cell in grid.list_cells(visible)]
    moves = [
        *filter(game.get_dug_cells, chords),
        *(Move(Action.FLAG, *cell) for cell in grid.list_cells(odds.mines & ~game.flags)),
        *(Move(Action.DIG, *cell) for cell in grid.list_cells(odds.safe & ~game.opened)),
    ]
    return min(moves, key=lambda move: dist((move.x, move.y), pointer), default=None)


def choose_lucky_guess(game):
    """Return a dig of a safe cell that no sequence of provably safe digs reaches, or None."""
    cells = game.required_layout.safe & ~game.opened & ~compute_safe_closure(game).cells
    return Move(Action.DIG, *rng.choice(game.grid.list_cells(cells))) if cells else None


def open_game(game_page, options):
    """Load a game that has had its first dig."""
    if "live" in options:
        code = game_page.post("/challenges", preset="expert", **options)["code"]
        game_page.post(f"/c/{code}/join", name="Racer")
        starts_at_ms = game_page.post(f"/c/{code}/start")["starts_at"]
        sleep(max(starts_at_ms - now_ms(), 0) / 1000 + 0.1)
        game_page.post(f"/c/{code}")
    else:
        game_page.post("/new", preset="expert", **options)
        game_page.post("/dig/{}/{}".format(*FIRST_CELL))
    game_page.page.goto("/game", wait_until="networkidle")
    game_page.page.evaluate(INSTRUMENT_PAGE_JS)


def click_cell(page, move, sample_index, dug_cells):
    arguments = [sample_index, f"c{move.x}-{move.y}", [f"c{x}-{y}" for x, y in dug_cells]]
    point = page.evaluate("(args) => prepareClick(...args)", arguments)
    button = "right" if move.action is Action.FLAG else "left"
    page.mouse.click(*point, button=button, delay=PRESS_SECONDS * 1000)


def play_game(page, game, max_action_count):
    result, pointer, action_count = Latencies(), FIRST_CELL, 0
    sample_lists = []  # for each dig or chord, the list in `result` that its latency belongs to
    start = due = perf_counter()
    while not game.over and action_count < max_action_count:
        sleep(max(due - perf_counter(), 0))
        due = max(due, perf_counter() - PRESS_SECONDS) + ACTION_INTERVAL_SECONDS
        visible = game.grid.parse_mask(wrap(page.evaluate("readOpenCells()"), game.grid.cols), "o")
        safe_move = choose_safe_move(game, visible, pointer)
        if not safe_move and visible != game.opened:
            continue
        is_guess_due = not safe_move or (action_count + 1) % ACTIONS_PER_GUESS == 0
        guess = choose_lucky_guess(game) if is_guess_due else None
        move = guess or safe_move
        dug_cells = game.grid.list_cells(game.get_dug_cells(move))
        click_cell(page, move, len(sample_lists), dug_cells)
        if dug_cells:
            sample_lists.append(result.guess_ms if guess else result.safe_ms)
        game, pointer, action_count = game.play(move), (move.x, move.y), action_count + 1
    result.actions_per_second = action_count / (perf_counter() - start)
    # This times out if a click never shows its numbers.
    page.wait_for_function(f"() => latencies.length === {len(sample_lists)}")
    for index, latency_ms in page.evaluate("latencies"):
        sample_lists[index].append(latency_ms)
    predicted_indices = page.evaluate("predictedIndices")
    result.predicted_count = sum(
        sample_lists[index] is result.safe_ms for index in predicted_indices
    )
    return result


def measure_game(browser, site, options, delay_ms, max_action_count):
    game_page = GamePage(browser, site.port, site.database, viewport={"width": 1366, "height": 768})
    with game_page.context:
        open_game(game_page, options)
        game_page.throttle_network(latency=delay_ms)
        # The name of the session cookie depends on the release.
        [cookie] = (item for item in game_page.context.cookies() if "session" in item["name"])
        game = load_game_state(site.database, cookie["value"]).game
        return play_game(game_page.page, game, max_action_count)


def measure_sites(browser, sites):
    header = ("Actions a second", "Safe clicks", "Median ms", "p95", "Within a frame of loopback")
    header += ("Drawn with no response", "Guesses", "Their median ms")
    rows, thresholds_ms = [], {}
    for delay_ms, site in product(DELAYS_MS, sites):
        options = GAME_OPTIONS["Classic"]
        result = measure_game(browser, site, options, delay_ms, ACTION_COUNT // 2)
        if not delay_ms:
            thresholds_ms[site] = median(result.safe_ms) + FRAME_MS
        rows.append((site.name, delay_ms, *result.summarize(thresholds_ms[site])))
    print_table(("Release", "Delay, ms", *header), rows)

    rows, site, delay_ms = [], sites[0], DELAYS_MS[-1]
    for name, options in GAME_OPTIONS.items():
        result = measure_game(browser, site, options, delay_ms, ACTION_COUNT)
        rows.append((name, *result.summarize(thresholds_ms[site])))
    print_table((f"At {delay_ms} ms", *header), rows)


def main():
    with ExitStack() as stack:
        sites = []
        for release in list_releases():
            url = stack.enter_context(create_temporary_database())
            server = stack.enter_context(start_release(release, url))
            database = stack.enter_context(closing(Database(url)))
            sites.append(Site(release.name, server.port, database))
        measure_sites(stack.enter_context(open_chromium()), sites)
