import json

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_no_axe_violations
from tests.browser.game_page import generate_nickname
from tests.game_client import list_winning_moves


def visit_every_page(game_page, other_player):
    """Visit each page in each state that changes its markup, yielding the tab that shows it."""
    page = game_page.page
    game_page.post("/player", name=f"扫雷 {generate_nickname()}".ljust(32, "W"))
    game_page.post("/daily")
    game_page.post("/flag/0/0")
    game_page.post("/flag/0/0")
    for move in list_winning_moves(game_page.load_stored_game().game):
        game_page.post(f"/{move}")
    page.goto("/game")
    yield page
    game_page.open_board("dig/0/0")
    game_page.post("/save")
    game_page.open_board("dig/0/0 flag/0/3 flag/1/4")
    for key, result in (("o", ".odds"), ("h", "#coach"), ("p", "#pause.primary"), ("?", "#help")):
        page.keyboard.press(key)
        expect(page.locator(result).first).to_be_visible()
        yield page
    page.goto("/")
    for summary in page.locator("summary").all():
        summary.click()
    yield page
    game_page.post("/resume")
    lost_game_id = game_page.post("/dig/2/3")["id"]
    for path in (
        *(
            "/game",
            f"/games/{lost_game_id}?move=3&odds=1",
            "/daily",
            "/challenges",
            "/history",
            "/stats",
        ),
        *("/leaderboard?preset=intermediate&mode=no-guess", "/leaderboards"),
        *("/player", "/settings", "/nowhere"),
        *("/learn", "/learn/1-2?help=1", "/matchmaking", "/rooms"),
        *("/daily/archive", "/analyze", "/analyze?position=.....%0A11211%0A00000&mines=2"),
    ):
        page.goto(path)
        yield page
    other_player.page.goto(game_page.post("/player/recovery")["link"])
    yield other_player.page


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_is_accessible_and_fits(open_page, scheme, width):
    options = {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}
    for page in visit_every_page(open_page(**options), open_page(**options)):
        assert_no_axe_violations(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url


def test_cells_still_differ_in_forced_colours(open_page):
    game_page = open_page(forced_colors="active")
    game_page.open_board("dig/0/0 flag/0/3")
    screenshots = [game_page.get_cell(*cell).screenshot() for cell in ((1, 1), (0, 3), (1, 5))]
    assert len(set(screenshots)) == 3


def test_settings_persist(desktop):
    page = desktop.page
    page.goto("/settings")
    for label, choice in (("Theme", "Dark"), ("Cell size", "Small"), ("Long-press", "800 ms")):
        page.get_by_label(label).select_option(label=choice)
    page.get_by_role("button", name="Save").click()
    desktop.open_board()
    desktop.click_menu_item("简体中文")
    expect(page.get_by_role("radio", name="插旗")).to_be_attached()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert json.loads(page.get_attribute("#play", "data-settings"))["longPress"] == "800"
    expect(desktop.get_cell(0, 0)).to_have_css("width", "24px")


def test_a_replay_plays_steps_and_scrubs(desktop):
    page = desktop.page
    desktop.open_board("dig/0/0 flag/0/3 chord/0/2 dig/2/3")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("slider").fill("1")
    desktop.expect_cell_class(0, 3, "covered")
    page.get_by_role("button", name="Next move").click()
    desktop.expect_cell_class(0, 3, "flag")
    page.get_by_label("Odds").check()
    expect(desktop.get_cell(1, 3)).to_have_text("0")
    page.get_by_role("button", name="Play back").click()
    desktop.expect_cell_class(2, 3, "exploded")
    expect(page.get_by_role("button", name="Play back")).to_have_attribute("aria-pressed", "false")
    page.get_by_role("link", name="Move 4").click()
    expect(page.locator("#caption")).to_contain_text("Blunder")
    page.get_by_role("button", name="Play on from this move").click()
    desktop.expect_cell_class(1, 3, "n2")
    desktop.expect_cell_class(2, 3, "covered")
