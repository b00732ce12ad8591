"""A page object for the game, in a Chromium context of its own."""

import shutil
import time
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from app.storage.site import get_or_create_site_id
from tests.game_client import JSON_HEADERS, PASSWORD, load_game_state
from tests.servers import require_program

TIMEOUT_SECONDS = 30  # It includes a race's countdown, and a client's longest retry delay.
DOUBLE_TAP_MS = 700  # as in double-click-guard.js
POLL_INTERVAL_MS = 10
# Digging 0/0 opens three columns. Flagging 0/3 then lets 0/2 chord, which opens 1/3.
BOARD = """
    ...*..*.
    ........
    ...*....
    .......*
    ...*..*.
"""

_nickname_numbers = count(1)


def generate_nickname():
    """Return an unused nickname. The tests share a site, on which each nickname has one owner."""
    return f"Pupil {next(_nickname_numbers)}"


def launch_chromium(browser_type, **options):
    names = ("chromium", "chromium-browser", "google-chrome")
    paths = [*filter(None, map(shutil.which, names)), browser_type.executable_path]
    path = require_program(next((path for path in paths if Path(path).exists()), None), "Chromium")
    return browser_type.launch(executable_path=path, **options)


@contextmanager
def open_chromium():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright.chromium)


class GamePage:
    def __init__(self, browser, port, database, **options):
        self.database = database
        self.has_javascript = options.get("java_script_enabled", True)
        options.setdefault("service_workers", "block")  # `page.route` misses what they fetch.
        self.context = browser.new_context(base_url=f"http://127.0.0.1:{port}", **options)
        self.context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", self._record_policy_violation)

    def _record_policy_violation(self, message):
        if "Security Policy" in message.text:
            self.errors.append(message)

    def post(self, path, **fields):
        """Make a request with the page's cookie but outside the page, as another tab would."""
        return self.context.request.post(path, form=fields, headers=JSON_HEADERS).json()

    def get(self, path):
        return self.context.request.get(path, headers=JSON_HEADERS).json()

    def create_account(self):
        self.post("/player", name=generate_nickname())
        assert "error" not in self.post("/player/password", password=PASSWORD)

    def set_preferences(self, **settings):
        self.context.request.post("/settings", form=settings)

    def throttle_network(self, latency=0, kilobits=None):
        speed = kilobits * 125 if kilobits else -1
        conditions = {"latency": latency, "downloadThroughput": speed, "uploadThroughput": speed}
        session = self.context.new_cdp_session(self.page)
        session.send("Network.emulateNetworkConditions", conditions | {"offline": False})

    def hold_request(self, pattern):
        """Intercept the next request that matches `pattern`. Return a function to release it."""
        held_routes = []
        self.page.route(pattern, lambda route: held_routes.append(route), times=1)

        def release(handle_route=lambda route: route.continue_()):
            self.wait_until(lambda: held_routes)
            handle_route(held_routes[0])

        return release

    def wait_until(self, predicate):
        """Poll `predicate`. Playwright handles events between the polls."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not predicate():
            assert time.monotonic() < deadline, f"predicate still false after {TIMEOUT_SECONDS} s"
            self.page.wait_for_timeout(POLL_INTERVAL_MS)

    def wait_for_game_clock(self, elapsed_ms):
        """Wait for the server's clock of the current game, which `page.clock` cannot advance."""
        self.wait_until(lambda: self.get("/game")["elapsed_ms"] >= elapsed_ms)

    def pause_clock(self):
        """Pause an installed `page.clock`. It runs during the call, so it also skips a minute."""
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 60)

    def wait_for_double_tap_timeout(self):
        """Call this before a tap on a random cell, which may be where the previous tap was."""
        self.page.wait_for_timeout(DOUBLE_TAP_MS)

    def flush_requests(self):
        """Wait for every request that the page has queued, by queueing a refresh behind them."""
        with self.page.expect_response("**/game?*"):
            self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def open_board(self, script="", board=BOARD):
        self.post("/import", board=board)
        for move in script.split():
            self.post(f"/{move}")
        self.open_game()

    def open_game(self):
        """Load the game page. For a game in progress, also wait for its prefetch request."""
        is_playing = self.has_javascript and self.get("/game")["status"] == "playing"
        with self.page.expect_response("**/game?*") if is_playing else nullcontext():
            self.page.goto("/game")

    def get_cell(self, x, y):
        return self.page.locator(f"#c{x}-{y}")

    def get_cell_center(self, x, y):
        box = self.get_cell(x, y).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def hover_cell(self, x, y):
        self.page.mouse.move(*self.get_cell_center(x, y))

    def click_menu_item(self, name):
        """Press a button in the game page's menu."""
        self.page.locator("#more summary").click()
        self.page.get_by_role("button", name=name).click()

    def expect_cell_class(self, x, y, class_name):
        expect(self.get_cell(x, y)).to_have_class(class_name)

    def load_stored_game(self):
        cookies = {cookie["name"]: cookie["value"] for cookie in self.context.cookies()}
        name = f"minesweeper_session_{get_or_create_site_id(self.database)}"
        return load_game_state(self.database, cookies[name])

    def pause_and_get_moves(self):
        """Pause, which flushes the request queue, and return the moves that the server stored."""
        self.page.evaluate("document.getElementById('pause').click()")
        expect(self.page.locator("#play")).to_have_attribute("data-status", "paused")
        return " ".join("{}/{}/{}".format(*move) for move in self.load_stored_game().history)
