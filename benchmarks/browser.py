"""Page load and input latency in Chromium, against gunicorn on loopback."""

import time
from statistics import median

from app.storage.database import Database
from benchmarks.common import (
    BOARDS,
    compute_percentile,
    create_temporary_database,
    print_table,
    sample_single_digs,
)
from tests.browser.game_page import GamePage, open_chromium
from tests.servers import start_gunicorn

# From the release of the button to just after the frame that shows the number.
WATCH_REPAINT_JS = """() => document.addEventListener("mouseup", ({ target, timeStamp }) => {
  window.repainted = new Promise((resolve) => {
    const done = () => setTimeout(() => resolve(performance.now() - timeStamp));
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(done);
    }).observe(target, { attributeFilter: ["class"] });
  });
}, true)"""
WAIT_FOR_PAINT_JS = """new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"""


def measure_load_and_click(game_page, setup):
    game_page.post("/new", **vars(setup))
    game_page.post("/dig/4/4")
    load_times = []
    for _ in range(3):
        game_page.page.goto("/")
        game_page.page.goto("/game")
        load_times.append(game_page.page.evaluate(WAIT_FOR_PAINT_JS))
    game_page.page.evaluate(WATCH_REPAINT_JS)
    click_times = []
    visible_cells = [
        (x, y)
        for x, y in sample_single_digs(game_page.load_stored_game().game, 10**6)
        if x < 16 and y < 30
    ]
    for cell in visible_cells[:80]:
        game_page.hover_cell(*cell)
        game_page.page.mouse.down()
        game_page.page.wait_for_timeout(60)
        game_page.page.mouse.up()
        click_times.append(game_page.page.evaluate("window.repainted"))
    return median(load_times), median(click_times), compute_percentile(click_times, 95)


def measure_full_reveal(game_page, setup):
    """Time a dig that opens every cell, to the frame that shows it."""
    game_page.post("/new", rows=setup.rows, cols=setup.cols, mines=1)
    game_page.page.goto("/game")
    start = time.perf_counter()
    game_page.get_cell(4, 4).click()
    game_page.page.wait_for_function("() => document.getElementById('c4-4').className === 'n0'")
    game_page.page.evaluate(WAIT_FOR_PAINT_JS)
    return (time.perf_counter() - start) * 1000


def main():
    with (
        create_temporary_database() as url,
        start_gunicorn(url) as server,
        open_chromium() as browser,
    ):
        game_page = GamePage(
            browser, server.port, Database(url), viewport={"width": 1280, "height": 800}
        )
        print_table(
            ("Board", "Page load, ms", "Click to repaint, median", "p95", "Every cell opening"),
            (
                (
                    name,
                    *measure_load_and_click(game_page, setup),
                    measure_full_reveal(game_page, setup),
                )
                for name, setup in BOARDS.items()
            ),
        )
