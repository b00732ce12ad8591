"""3BV, NF and milliseconds are shown to speed players, and to those who ask for them."""

import re

import pytest

from app.web.core.formatting import format_whole_seconds
from tests.web.records.stored_results import insert_results

JARGON = re.compile(r"3BV|\bNF\b|\d\.\d{3} s")
BEGINNER = {"preset": "beginner", "rows": 9, "cols": 9, "mines": 10, "bbbv": 15}


def find_jargon(page):
    """Return the jargon in the text of `page`, outside the folded figures."""
    page = re.sub(r'<details id="speed-figures">.*?</details>', "", page, flags=re.DOTALL)
    return set(JARGON.findall(re.sub(r"<[^>]*>", " ", page)))


def finish_slow_game(player, clock, outcome):
    player.start_game("portrait")
    clock.seconds += 200
    return player.win_game() if outcome == "won" else player.lose_game()


@pytest.mark.parametrize("outcome", ["won", "lost"])
def test_a_beginner_sees_no_jargon_until_they_ask(player, clock, outcome):
    game = finish_slow_game(player, clock, outcome)
    paths = "/game", f"/games/{game['id']}", f"/games/{game['id']}?move=1"
    for path in paths:
        page = player.get_page(path)
        assert find_jargon(page) == set()
        assert "Exact time: 200.000 s." in page
    player.show_speed_figures()
    for path in paths:
        assert find_jargon(player.get_page(path)) >= {"3BV", "0.000 s"}


@pytest.mark.parametrize(
    ("result", "is_shown"),
    [
        ({"elapsed_ms": 300_000}, True),
        ({"origin": "replay", "ranked": False, "listable": False}, True),
        (BEGINNER | {"elapsed_ms": 15_000}, True),
        (BEGINNER | {"elapsed_ms": 15_001}, False),
        ({"outcome": "lost"}, False),
        ({"ranked": False, "listable": False}, False),
        ({"challenge": "daily-2027-01-01", "listable": False}, False),
    ],
)
def test_the_default_follows_the_players_results(player, clock, result, is_shown):
    insert_results(player, [{"finished_at": 1} | result])
    finish_slow_game(player, clock, "lost")
    assert bool(find_jargon(player.get_page("/game"))) == is_shown
    player.client.post("/settings", data={"speed_figures": "off"})
    assert find_jargon(player.get_page("/game")) == set()


def test_whole_seconds_are_rounded_down(app):
    with app.test_request_context():
        texts = [format_whole_seconds(ms) for ms in (0, 999, 1999, 599_999, 3_725_900)]
    assert texts == ["0 s", "< 1 s", "1 s", "599 s", "1:02:05"]


def test_the_front_page_shows_a_beginner_no_milliseconds(player, clock):
    player.start_game("beginner")
    clock.seconds += 200
    player.win_game()
    player.start_game("beginner")
    clock.seconds += 7
    player.post("/save")
    page = player.get_page("/")
    assert "Best: 200 s" in page
    assert "<small>7 s" in page
