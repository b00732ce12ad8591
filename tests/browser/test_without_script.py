import pytest
from playwright.sync_api import expect

from tests.game_client import SMALL_BOARD


@pytest.fixture
def desktop(open_page):
    return open_page(java_script_enabled=False, reduced_motion="reduce")


def test_enter_in_a_custom_field_starts_that_board(desktop):
    desktop.page.goto("/")
    desktop.page.get_by_text("Custom size").click()
    desktop.page.get_by_label("Height").fill("12")
    desktop.page.get_by_label("Height").press("Enter")
    expect(desktop.page.get_by_role("gridcell")).to_have_count(12 * 20)


def test_a_whole_game_and_its_review(desktop):
    page = desktop.page
    desktop.open_board(board=SMALL_BOARD)
    expect(page.get_by_role("button", name="Zoom in")).to_be_hidden()
    desktop.get_cell(0, 0).click()
    desktop.expect_cell_class(0, 0, "n0")
    page.get_by_role("radio", name="Flag").check()
    desktop.get_cell(0, 3).click()
    desktop.expect_cell_class(0, 3, "flag")
    desktop.get_cell(0, 2).click()
    desktop.expect_cell_class(1, 3, "n2")
    page.get_by_role("radio", name="Dig").check()
    for row in (1, 2, 3):
        page.get_by_label("Row and column").fill(f"{row} 5")
        page.get_by_label("Row and column").press("Enter")
        expect(desktop.get_cell(row - 1, 4)).not_to_have_class("covered")
    expect(page.locator("#banner")).to_contain_text("You won!")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Previous move").click()
    desktop.expect_cell_class(2, 4, "covered")
    page.get_by_role("button", name="Play on from this move").click()
    desktop.get_cell(2, 3).click()
    page.get_by_role("link", name="Play again").click()
    page.get_by_role("button", name="Start").first.click()
    expect(page.locator(".covered")).to_have_count(15)


def test_a_reload_and_going_back_show_the_board_with_a_true_message(desktop):
    page = desktop.page
    desktop.open_board()
    desktop.get_cell(0, 0).click()
    desktop.get_cell(1, 3).click()
    page.wait_for_url("**/dig/1/3")
    page.reload()
    expect(page.locator("#message")).to_contain_text("already been done")
    page.go_back()
    desktop.expect_cell_class(0, 0, "n0")
    page.goto("/dig/0/7")
    desktop.expect_cell_class(1, 3, "n2")
    assert desktop.load_stored_game().moves == 2


def test_moves_can_be_typed_one_after_another(desktop):
    desktop.open_board()
    desktop.page.get_by_label("Row and column").focus()
    for row in (1, 2):
        expect(desktop.page.get_by_label("Row and column")).to_be_focused()
        desktop.page.keyboard.type(f"{row} 5\n")
        expect(desktop.get_cell(row - 1, 4)).not_to_have_class("covered")


@pytest.mark.parametrize("name", ["Hint", "Odds", "Pause", "Save for later"])
def test_unranking_an_attempt_asks_first(desktop, name):
    desktop.post("/daily")
    desktop.page.goto("/game")
    desktop.click_menu_item(name) if name.startswith("Save") else desktop.page.click(
        f"#{name.lower()}"
    )
    continue_button = desktop.page.get_by_role("button", name="Go on, unranked")
    expect(continue_button).to_be_visible()
    assert desktop.load_stored_game().options.ranked
    continue_button.click()
    expect(desktop.page.locator("#play, #saved")).to_be_visible()
    home = desktop.get("/")
    assert home["saved"] if name.startswith("Save") else not home["game"]["ranked"]


@pytest.mark.parametrize("requests", [["/daily"], ["/new?preset=expert", "/dig/4/4"]], ids=str)
def test_quitting_asks_first(desktop, requests):
    for path in requests:
        desktop.post(path)
    desktop.page.goto("/game")
    desktop.click_menu_item("Quit")
    desktop.page.get_by_role("button", name="Give it up").click()
    expect(desktop.page.get_by_role("status")).to_contain_text("given up")


def test_a_phone_scrolls_to_the_coach(open_page):
    game_page = open_page(java_script_enabled=False, viewport={"width": 390, "height": 844})
    game_page.post("/new", preset="expert")
    game_page.post("/dig/4/4")
    game_page.page.goto("/game")
    game_page.page.get_by_role("button", name="Hint").click()
    expect(game_page.page.locator("#coach")).to_be_in_viewport(ratio=0.9)
