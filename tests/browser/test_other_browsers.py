"""A game, with the main gestures, in Firefox and in WebKit."""

import re
from urllib.parse import quote

import pytest

from tests.browser.engines import launch_firefox, launch_webkit
from tests.game_client import SMALL_BOARD
from tests.servers import ROOT


@pytest.fixture(params=[launch_firefox, launch_webkit])
def engine(request, tmp_path_factory):
    """Each test has its own, since WebKit's driver goes on reporting a chord's buttons as held."""
    with request.param(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def request_json(engine, method, path):
    """Make a request with the browser's cookie, and return its JSON."""
    return engine.evaluate(f"""(() => {{
      const request = new XMLHttpRequest();
      request.open("{method}", "{path}", false);
      request.setRequestHeader("Accept", "application/json");
      request.send();
      return JSON.parse(request.responseText);
    }})()""")


def open_game(engine, site, *paths):
    engine.goto(f"http://127.0.0.1:{site[0]}/settings")
    for path in paths:
        request_json(engine, "POST", path)
    engine.goto(f"http://127.0.0.1:{site[0]}/game")
    engine.wait_for_selector("#board")


def test_a_game_is_won_with_every_gesture(engine, site):
    open_game(engine, site, f"/import?board={quote(SMALL_BOARD)}")
    assert engine.evaluate("document.getElementById('c0-0').offsetWidth") == 46
    for selector, steps, result in (
        ("#c0-0", "+left -left", "#c1-2.n2"),
        ("#c0-3", "+right -right", "#c0-3.flag"),
        ("#c0-2", "+left +right -left -right", "#c1-3.n2"),
        ("#hint", "+left -left", "#coach"),
        ("#more summary", "+left -left", "#more[open]"),
        ("#c2-3", "+left -left", "#more:not([open])"),
    ):
        engine.use_mouse(selector, steps)
        engine.wait_for_selector(result)
    engine.reload()
    engine.wait_for_selector("#board")
    engine.use_mouse("#c0-0", "")
    engine.use_mouse("#c2-3", "")
    engine.press_key("f")
    engine.wait_for_selector("#c2-3.flag")
    engine.use_mouse("#c1-3", "+middle -middle")
    engine.wait_for_selector("#banner.won")
    log = request_json(engine, "GET", f"/games/{request_json(engine, 'GET', '/game')['id']}")["log"]
    assert [move[:3] for move in log] == [
        ["dig", 0, 0], ["flag", 0, 3], ["chord", 0, 2], ["flag", 2, 3], ["chord", 1, 3],
    ]  # fmt: skip
    engine.use_mouse("#again")
    engine.wait_for_selector("#c0-0.covered")


def test_the_largest_board_opens_pauses_and_restarts(engine, site):
    open_game(engine, site, "/new?rows=255&cols=255&mines=3000")
    for selector, result in (
        ("#c3-3", "#c3-3.n0"),
        ("#pause", "[data-status=paused]"),
        ("#resume", "[data-status=playing]"),
        ("#restart", "[data-status=ready]"),
    ):
        engine.use_mouse(selector)
        engine.wait_for_selector(result)


def test_the_styles_use_nothing_that_the_oldest_supported_browsers_lack():
    unsupported_pattern = (
        r":has\(|light-dark\(|\bround\(|color-mix\(|popover|^\s*&|\(scripting|\((width|height) [<>]"
    )
    for stylesheet in (ROOT / "static/css").glob("*.css"):
        assert not re.findall(unsupported_pattern, stylesheet.read_text("utf-8"), re.MULTILINE), (
            stylesheet.name
        )


def test_safe_digs_show_while_requests_fail_and_outlast_a_reload(engine, site):
    open_game(engine, site, f"/import?board={quote(SMALL_BOARD)}")
    engine.use_mouse("#c0-0", "+left -left")
    engine.wait_for_selector("#c1-2.n2")
    # Headless drivers cannot answer the prompt of `beforeunload`, so the test suppresses it.
    engine.evaluate("""(() => {
      window.fetch = () => Promise.reject(new TypeError("offline"));
      Event.prototype.preventDefault = new Proxy(Event.prototype.preventDefault, {
        apply: (original, event) => event.type === "beforeunload" || original.call(event),
      });
      return true;
    })()""")
    for cell in ("#c1-3.n2", "#c0-4.n1", "#c1-4.n2", "#c2-4.n1"):
        engine.use_mouse(cell.partition(".")[0], "+left -left")
        engine.wait_for_selector(cell)
    engine.wait_for_selector("#offline:not([hidden])")
    assert request_json(engine, "GET", "/game")["moves"] == 1
    engine.reload()
    engine.wait_for_selector("#banner.won")
