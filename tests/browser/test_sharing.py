"""The Share button, and a win that is sent as a time to beat."""

import pytest
from playwright.sync_api import expect

from tests.game_client import SMALL_BOARD

LAST_CELLS = ((0, 4), (1, 3), (1, 4), (2, 4))
REMOVE_SHARE_SHEET = "delete Navigator.prototype.share;"
REMOVE_CLIPBOARD = "delete Navigator.prototype.clipboard;"  # as over plain HTTP


def dig_last_cells(game_page):
    game_page.page.wait_for_load_state()
    for cell in LAST_CELLS:
        game_page.get_cell(*cell).click()
    expect(game_page.page.locator("#outcome")).to_have_text("You won!")


def read_clipboard(game_page):
    game_page.context.grant_permissions(["clipboard-read"])
    page = game_page.context.new_page()
    page.goto("/")
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("script", ["", REMOVE_CLIPBOARD], ids=["secure", "plain-http"])
def test_a_win_is_copied_from_its_banner_and_raced(desktop, open_page, script):
    desktop.page.add_init_script(REMOVE_SHARE_SHEET + script)
    desktop.open_board("dig/0/0", SMALL_BOARD)
    dig_last_cells(desktop)
    button = desktop.page.locator("#invite")
    button.focus()
    desktop.page.keyboard.press("Enter")
    expect(button).to_have_accessible_name("Copied")
    expect(button).to_be_focused()

    friend = open_page()
    friend.page.goto(read_clipboard(desktop))
    expect(friend.page.get_by_role("gridcell")).to_have_count(0)
    friend.page.get_by_role("button", name="Take it on").click()
    friend.expect_cell_class(0, 0, "n0")
    dig_last_cells(friend)
    expect(friend.page.locator("#ghost-result")).to_contain_text("the ghost")


def test_the_share_sheet_gets_the_link_and_closing_it_copies_nothing(phone):
    phone.page.add_init_script("""
        navigator.share = async (data) => {
          window.shared = data;
          throw new DOMException("closed", "AbortError");
        };
    """)
    phone.page.goto("/daily")
    button = phone.page.locator("[data-share]")
    button.tap()
    phone.wait_until(lambda: phone.page.evaluate("window.shared"))
    shared = phone.page.evaluate("window.shared")
    assert shared["url"].endswith(f"/c/{phone.get('/daily')['code']}")
    assert "Daily board" in shared["text"]
    assert read_clipboard(phone) != shared["url"]
    expect(button).to_have_accessible_name("Share")


def test_the_link_is_shown_if_copying_is_refused(desktop):
    refuse_command = "document.execCommand = () => false;"
    desktop.page.add_init_script(REMOVE_SHARE_SHEET + REMOVE_CLIPBOARD + refuse_command)
    desktop.page.goto("/daily")
    desktop.page.get_by_role("button", name="Share").click()
    expect(desktop.page.get_by_role("textbox", name="Share this link")).to_be_focused()
    expect(desktop.page.get_by_text("Copied")).to_be_hidden()


def test_without_javascript_the_link_is_in_a_field(open_page):
    game_page = open_page(java_script_enabled=False)
    game_page.open_board("dig/0/0", SMALL_BOARD)
    dig_last_cells(game_page)
    page = game_page.page
    page.goto(page.get_by_role("textbox", name="Beat my time").input_value())
    page.get_by_role("button", name="Take it on").click()
    game_page.expect_cell_class(0, 0, "n0")
