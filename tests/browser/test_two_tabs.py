"""A move applies only to the board that was displayed, and the page reports dropped moves."""

import pytest
from playwright.sync_api import expect

SEVEN_CELLS = [(x, 7) for x in range(5)] + [(0, 6), (1, 6)]


def expect_dropped_moves_notice(game_page):
    return expect(game_page.page.locator("#unmade"))


def flag_cells(game_page, cells):
    for point in [game_page.get_cell_center(*cell) for cell in cells]:
        game_page.page.mouse.click(*point, button="right")


def send_first_flag_alone(game_page):
    """Flag 0/0, wait until its request is held, and return the function that releases it."""
    release = game_page.hold_request("**/flag/0/0")
    with game_page.page.expect_request("**/flag/0/0"):
        flag_cells(game_page, [(0, 0)])
    return release


def refocus_tab(game_page):
    release = game_page.hold_request("**/game?*")
    game_page.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    return release


def test_a_click_is_not_played_in_a_game_that_another_tab_started(desktop):
    desktop.open_board("dig/0/0")
    desktop.post("/restart")
    desktop.post("/dig/1/5")
    release = refocus_tab(desktop)
    desktop.get_cell(0, 3).click()
    release()
    expect_dropped_moves_notice(desktop).to_contain_text("1 move was not made")
    assert desktop.pause_and_get_moves() == "dig/1/5"


def test_a_flag_that_another_tab_set_is_not_toggled_off(desktop):
    desktop.open_board("dig/0/0")
    desktop.post("/flag/0/3")
    release = refocus_tab(desktop)
    flag_cells(desktop, [(0, 3)])
    release()
    expect_dropped_moves_notice(desktop).to_be_visible()
    assert desktop.pause_and_get_moves() == "dig/0/0 flag/0/3"


def test_coming_back_to_an_unchanged_game_loses_no_click(desktop):
    desktop.open_board("dig/0/0")
    release = refocus_tab(desktop)
    flag_cells(desktop, [(0, 3)])
    release()
    assert desktop.pause_and_get_moves() == "dig/0/0 flag/0/3"
    expect_dropped_moves_notice(desktop).to_be_hidden()


def test_undo_in_a_stale_tab_says_why_it_shows_another_game(desktop):
    desktop.open_board("dig/0/0 dig/0/3")
    desktop.post("/daily")
    desktop.page.get_by_role("button", name="Play on").click()
    expect(desktop.page.get_by_role("gridcell")).to_have_count(256)
    expect_dropped_moves_notice(desktop).to_contain_text("The board had changed")


def test_the_count_of_moves_that_were_not_made_is_true_and_stays(desktop):
    desktop.open_board()
    release = send_first_flag_alone(desktop)
    flag_cells(desktop, SEVEN_CELLS)
    release(lambda route: (route.fetch(), desktop.post("/flag/4/4"), route.abort()))
    expect_dropped_moves_notice(desktop).to_contain_text("7 moves were not made")
    expect(desktop.page.locator(".flag")).to_have_count(2)
    flag_cells(desktop, [(2, 2)])
    assert desktop.pause_and_get_moves() == "flag/0/0 flag/4/4 flag/2/2"
    expect_dropped_moves_notice(desktop).to_contain_text("7 moves were not made")
    desktop.page.once("dialog", lambda dialog: dialog.accept())
    desktop.page.keyboard.press("F2")
    expect_dropped_moves_notice(desktop).to_be_hidden()


def test_flags_set_offline_stay_while_the_client_reconnects(desktop):
    desktop.open_board()
    release_first = send_first_flag_alone(desktop)
    flag_cells(desktop, SEVEN_CELLS)
    release_rest = desktop.hold_request("**/flag/0/7")
    release_first()
    desktop.wait_until(lambda: desktop.page.input_value("[name=move]") == "1")
    expect(desktop.page.locator(".flag")).to_have_count(8)
    release_rest(lambda route: (route.fetch(), route.abort()))
    expect(desktop.page.locator("[name=move]")).to_have_value("8")
    expect(desktop.page.locator(".flag")).to_have_count(8)


def test_a_crash_in_the_middle_of_a_queue_stops_the_moves_that_built_on_it(desktop):
    desktop.open_board("dig/0/0")
    error = {"status": 500, "json": {"error": "It went wrong."}}
    desktop.page.route("**/flag/0/3", lambda route: route.fulfill(**error))
    flag_cells(desktop, [(0, 3)])
    desktop.get_cell(0, 2).click()
    expect_dropped_moves_notice(desktop).to_contain_text("2 moves may not have been made. It went")
    expect(desktop.page.locator(".flag, [data-pending]")).to_have_count(0)
    flag_cells(desktop, [(2, 3)])
    assert desktop.pause_and_get_moves() == "dig/0/0 flag/2/3"


@pytest.mark.parametrize("status", [429, 503])
def test_moves_that_the_server_defers_are_kept_and_sent_again(desktop, status):
    desktop.open_board()
    release = desktop.hold_request("**/flag/0/0")
    flag_cells(desktop, [(0, 0), (0, 1)])
    rejection = {"status": status, "json": {"error": "Not now."}, "headers": {"Retry-After": "1"}}
    release(lambda route: route.fulfill(**rejection))
    expect(desktop.page.get_by_role("alert")).to_contain_text("Not now. Your moves are kept")
    assert desktop.pause_and_get_moves() == "flag/0/0 flag/0/1"


@pytest.mark.parametrize(("path", "message"), [("/save", "saved for later"), ("/quit", "given up")])
def test_a_click_after_another_tab_left_the_game_says_what_happened(desktop, path, message):
    desktop.open_board("dig/0/0")
    desktop.post(path)
    desktop.get_cell(1, 3).click()
    expect(desktop.page.get_by_role("status")).to_contain_text(message)


def test_saving_offline_waits_for_the_connection_even_after_play_again(desktop):
    desktop.open_board("dig/0/3")
    desktop.page.get_by_role("link", name="Play again").click()
    desktop.expect_cell_class(0, 3, "covered")
    desktop.context.set_offline(True)
    flag_cells(desktop, [(0, 3)])
    desktop.click_menu_item("Save for later")
    expect(desktop.page.get_by_role("alert")).to_contain_text("connection is lost")
    desktop.context.set_offline(False)
    desktop.page.get_by_role("button", name="Resume").click()
    desktop.expect_cell_class(0, 3, "flag")


def test_a_loss_on_the_largest_board_arrives_over_a_slow_connection(desktop):
    desktop.post("/new", rows=255, cols=255, mines=13_000, mode="original")
    game = desktop.load_stored_game().game
    desktop.page.goto("/game")
    desktop.throttle_network(kilobits=200)
    x, y = game.grid.list_cells(game.required_layout.mines)[0]
    desktop.hover_cell(x, y)
    desktop.page.mouse.down()
    desktop.page.mouse.up()
    desktop.page.wait_for_function("() => document.getElementById('banner')")
