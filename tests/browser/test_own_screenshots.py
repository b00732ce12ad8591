"""The screenshot reader, on this game's own page."""

import pytest
from playwright.sync_api import expect

from app.formats.screenshots.pipeline import read_screenshot

WIDE_BOARD = """
    ....*......*...*..
    .......*.....*....
    ....*....*......*.
    ...........*......
    .....*..*.....*..*
    ..*...............
    ......*..*..*...*.
    *...*.............
    ..*....*..*...*..*
"""
MOVES = "dig/0/0 flag/0/4 dig/1/4 dig/1/5 dig/3/8 dig/5/12 dig/7/6"


@pytest.mark.parametrize(
    ("device", "skin", "theme"),
    [
        ("desktop", "modern", "light"),
        ("desktop", "classic", "dark"),
        ("phone", "modern", "dark"),
        ("phone", "classic", "light"),
    ],
)
def test_a_page_that_shows_odds_is_read(request, device, skin, theme):
    game_page = request.getfixturevalue(device)
    game_page.set_preferences(skin=skin, theme=theme)
    game_page.open_board(MOVES, WIDE_BOARD)
    game_page.page.click("#odds")
    expect(game_page.page.locator(".odds").first).to_be_visible()
    rows = game_page.get("/game")["grid"]
    if device == "phone":  # An upright screen turns a wide board.
        rows = ["".join(column) for column in zip(*rows, strict=True)]
    assert read_screenshot(game_page.page.screenshot(animations="disabled")).grid == rows
