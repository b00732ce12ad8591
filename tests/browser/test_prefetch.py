"""Safe moves are drawn without the server, and a move that is drawn is stored or reported."""

import re

import pytest
from playwright.sync_api import expect

from tests.game_client import list_winning_moves

# After dig/0/0, 1/3 is provably safe. 0/3 and 0/6 are mines.
PENDING = "[data-pending]"


def open_prefetched_board(game_page):
    game_page.open_board("dig/0/0")
    game_page.flush_requests()


def flag_cell(game_page, x, y):
    game_page.get_cell(x, y).click(button="right")


def test_a_safe_chord_and_the_counter_show_with_no_connection(desktop):
    open_prefetched_board(desktop)
    expect(desktop.get_cell(1, 3)).to_have_attribute("aria-label", "Row 2, column 4: covered")
    desktop.context.set_offline(True)
    flag_cell(desktop, 0, 3)
    expect(desktop.page.locator("#mines-left")).to_have_text("5")
    desktop.get_cell(0, 2).click()
    desktop.expect_cell_class(1, 3, "n2")
    expect(desktop.get_cell(1, 3)).to_have_attribute("aria-label", "Row 2, column 4: 2")
    desktop.context.set_offline(False)
    assert desktop.pause_and_get_moves() == "dig/0/0 flag/0/3 chord/0/2"


def test_a_guess_and_the_neighbours_of_an_unproved_chord_look_pressed(desktop):
    open_prefetched_board(desktop)
    desktop.context.set_offline(True)
    flag_cell(desktop, 1, 3)  # a wrong flag
    desktop.get_cell(0, 2).click()
    desktop.get_cell(0, 6).click()
    expect(desktop.page.locator(f".covered{PENDING}")).to_have_count(2)
    expect(desktop.page.locator(f"#c0-3{PENDING}")).to_have_count(1)
    desktop.context.set_offline(False)
    desktop.expect_cell_class(0, 3, "exploded")
    expect(desktop.page.locator(PENDING)).to_have_count(0)
    expect(desktop.page.locator("#unmade")).to_contain_text(
        "1 move was not made. The game had already ended."
    )


def test_a_no_guess_game_is_played_to_its_end_offline_and_keeps_its_times(desktop):
    desktop.post("/new", preset="intermediate", mode="no-guess", level="evil")
    game_id = desktop.post("/dig/8/8")["id"]
    desktop.open_game()
    desktop.flush_requests()
    moves = list_winning_moves(desktop.load_stored_game().game)
    desktop.context.set_offline(True)
    for move in moves:
        desktop.page.mouse.click(*desktop.get_cell_center(*move.split("/")[1:]))
    expect(desktop.page.locator("#rows .covered")).to_have_count(40)
    desktop.context.set_offline(False)
    expect(desktop.page.locator("#banner")).to_contain_text("You won")
    times = [entry[-1] for entry in desktop.get(f"/games/{game_id}")["log"]]
    assert len(times) == len(moves) + 1
    assert times == sorted(times)
    assert len(set(times)) > len(times) / 2


def test_drawn_moves_share_a_request(desktop):
    desktop.page.clock.install(time=0)
    open_prefetched_board(desktop)
    desktop.page.clock.pause_at(60)
    flag_cell(desktop, 0, 3)
    desktop.page.clock.run_for(400)
    desktop.get_cell(1, 3).click()
    with desktop.page.expect_request("**/flag/0/3") as request:
        desktop.page.clock.run_for(600)
    assert request.value.post_data_json.items() >= {"then": "dig/1/3", "ages": "1000 600"}.items()


def test_a_stall_is_shown_within_two_seconds_and_its_moves_outlast_a_reload(desktop):
    desktop.page.clock.install(time=0)
    open_prefetched_board(desktop)
    desktop.page.clock.pause_at(60)
    desktop.page.route("**/flag/**", lambda route: None)
    flag_cell(desktop, 0, 3)
    desktop.page.clock.run_for(2000)
    expect(desktop.page.get_by_role("alert")).to_contain_text("Waiting for the server")
    desktop.page.on("dialog", lambda dialog: dialog.accept())
    desktop.page.reload()
    desktop.expect_cell_class(0, 3, "flag")
    desktop.page.unroute("**/flag/**")
    desktop.page.reload()
    assert desktop.pause_and_get_moves() == "dig/0/0 flag/0/3"


@pytest.mark.parametrize("button", ["pause", "save"])
def test_a_move_after_an_unsent_pause_or_save_is_reported(desktop, button):
    open_prefetched_board(desktop)
    desktop.context.set_offline(True)
    desktop.page.evaluate(f"document.getElementById('{button}').click()")
    flag_cell(desktop, 0, 3)
    desktop.expect_cell_class(0, 3, "covered")
    desktop.context.set_offline(False)
    if button == "save":
        desktop.page.wait_for_url(re.compile("left="))
    expect(desktop.page.locator("#unmade")).to_contain_text("1 move was not made. You had already")


@pytest.mark.parametrize("reloads", [False, True])
def test_moves_in_a_game_that_another_tab_saved_are_reported(desktop, reloads):
    open_prefetched_board(desktop)
    release = desktop.hold_request("**/flag/0/3")
    for x in (0, 2):
        flag_cell(desktop, x, 3)
    desktop.post("/save")
    if reloads:
        desktop.page.on("dialog", lambda dialog: dialog.accept())
        desktop.page.reload()
    else:
        release()
    desktop.page.wait_for_url(re.compile(r"/(\?|$)"))
    expect(desktop.page.get_by_role("alert")).to_contain_text(re.compile("2 moves (were|may) not"))


def test_a_click_just_after_restart_opens_the_new_board(desktop):
    open_prefetched_board(desktop)
    release = desktop.hold_request("**/restart")
    desktop.page.keyboard.press("F2")
    desktop.expect_cell_class(0, 0, "covered")
    desktop.get_cell(0, 1).click()
    expect(desktop.page.locator(f"#c0-1{PENDING}")).to_have_count(1)
    release()
    desktop.expect_cell_class(0, 1, "n0")
    assert desktop.pause_and_get_moves() == "dig/0/1"


def test_a_slow_response_does_not_set_the_clock_back(desktop):
    desktop.page.clock.install()
    open_prefetched_board(desktop)
    held_routes = []
    desktop.page.route("**/dig/1/3", lambda route: held_routes.append((route, route.fetch())))
    desktop.get_cell(1, 3).click()
    desktop.wait_until(lambda: held_routes)
    desktop.page.clock.fast_forward(5000)
    seconds = int(desktop.page.inner_text("#clock"))
    route, response = held_routes[0]
    route.fulfill(response=response)
    expect(desktop.page.locator("[name=move]")).to_have_value("2")
    assert int(desktop.page.inner_text("#clock")) >= seconds >= 5


def test_dropped_moves_cancel_a_link_and_their_notice_ends_with_the_game(desktop):
    open_prefetched_board(desktop)
    desktop.context.set_offline(True)
    desktop.get_cell(0, 3).click()
    flag_cell(desktop, 2, 3)
    desktop.page.get_by_role("link", name="Learn").click()
    desktop.context.set_offline(False)
    desktop.expect_cell_class(0, 3, "exploded")
    expect(desktop.page.locator("#unmade")).to_contain_text("1 move was not made")
    desktop.page.get_by_role("button", name="Play on").click()
    desktop.expect_cell_class(0, 3, "covered")
    expect(desktop.page.locator("#unmade")).to_be_hidden()


def test_the_clock_resumes_from_where_a_break_stopped_it(desktop):
    desktop.page.clock.install(time=0)
    open_prefetched_board(desktop)
    desktop.page.clock.pause_at(600)
    desktop.context.set_offline(True)
    expect(desktop.page.locator("#clock")).to_have_text("300")
    flag_cell(desktop, 0, 3)
    desktop.page.clock.run_for(3500)
    expect(desktop.page.locator("#clock")).to_have_text(re.compile("^30[23]$"))
