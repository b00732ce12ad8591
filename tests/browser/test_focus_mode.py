"""Focus mode, and the status line that only screen readers get."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_no_axe_violations

VISUALLY_HIDDEN_CLIP_PATH = "inset(50%)"


def open_in_focus_mode(game_page, script="dig/0/0"):
    game_page.set_preferences(focus="on")
    game_page.open_board(script)
    return game_page.page


def test_the_description_of_a_move_is_only_for_screen_readers(desktop):
    desktop.open_board("dig/0/0")
    desktop.get_cell(1, 4).click()
    message = desktop.page.locator("#message[role=status]")
    expect(message).to_contain_text("row 2, column 5")
    expect(message).to_have_css("clip-path", VISUALLY_HIDDEN_CLIP_PATH)


def test_the_start_hint_is_shown_until_the_first_dig(desktop):
    desktop.open_board()
    start_hint = desktop.page.get_by_text("Dig any cell to begin")
    expect(start_hint).to_be_visible()
    desktop.get_cell(0, 0).click()
    expect(start_hint).to_be_hidden()


@pytest.mark.parametrize("java_script_enabled", [True, False])
def test_entering_and_leaving_focus_mode_keeps_the_game(open_page, java_script_enabled):
    game_page = open_page(java_script_enabled=java_script_enabled)
    game_page.open_board()
    game_page.get_cell(0, 0).click()
    game_page.expect_cell_class(0, 0, "n0")
    page = game_page.page
    game_page.click_menu_item("Focus mode")
    for selector in ("header.site", "#hint", "#more", "#sizes", "#sitting"):
        expect(page.locator(selector)).to_be_hidden()
    for selector in ("#board", "#mines-left", "#clock", "#restart"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    # Without JavaScript, only the switch can set a flag.
    expect(page.locator("#tool")).to_be_visible(visible=not java_script_enabled)
    page.get_by_role("button", name="Leave focus mode").click()
    expect(page.locator("#hint")).to_be_visible()
    game_page.expect_cell_class(0, 0, "n0")


@pytest.mark.parametrize("size", [(1366, 650), (900, 800), (360, 640), (844, 390)], ids=str)
def test_the_result_is_shown_without_moving_the_board(open_page, size):
    game_page = open_page(viewport=dict(zip(("width", "height"), size, strict=True)))
    page = open_in_focus_mode(game_page)
    frame_box = page.locator("#frame").bounding_box()
    game_page.get_cell(0, 3).click()
    for selector in ("#outcome", "#progress-made", "#again"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    assert page.locator("#frame").bounding_box() == frame_box
    page.keyboard.press("F2")
    game_page.expect_cell_class(0, 3, "covered")


def test_a_phone_keeps_the_flag_switch(phone):
    page = open_in_focus_mode(phone)
    page.get_by_role("radio", name="Flag").check()
    phone.get_cell(0, 3).tap()
    phone.expect_cell_class(0, 3, "flag")
    assert_no_axe_violations(page)


def test_a_hidden_switch_is_not_left_on_flag(desktop):
    desktop.open_board("dig/0/0")
    desktop.page.get_by_role("radio", name="Flag").check()
    desktop.click_menu_item("Focus mode")
    expect(desktop.page.locator("#leave-focus")).to_be_visible()
    desktop.get_cell(1, 3).click()
    desktop.expect_cell_class(1, 3, "n2")


def test_a_rejected_request_is_reported(desktop):
    page = open_in_focus_mode(desktop)
    page.route("**/hint*", lambda route: route.fulfill(status=400, json={"error": "Rejected."}))
    page.keyboard.press("h")
    expect(page.locator("#message.important")).to_have_text("Rejected.")
    expect(page.locator("#message")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#message")).not_to_have_css("clip-path", VISUALLY_HIDDEN_CLIP_PATH)
