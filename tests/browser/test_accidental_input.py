"""Accidental input, such as a double click or a stray tap, must not lose or abandon a game."""

import pytest
from playwright.sync_api import expect


def expect_game(game_page):
    return expect(game_page.page.locator("#play"))


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("opener", ["#more summary", "#sizes summary", "?"])
@pytest.mark.parametrize("clicks", [1, 2])
def test_a_click_that_closes_a_menu_digs_nothing(desktop, opener, clicks):
    desktop.open_board("dig/0/0")
    mine = desktop.get_cell_center(4, 3)
    desktop.page.keyboard.press("?") if opener == "?" else desktop.page.click(opener)
    desktop.page.mouse.click(
        *(desktop.get_cell_center(4, 0) if opener == "?" else mine), click_count=clicks
    )
    expect(desktop.page.locator("[open]")).to_have_count(0)
    assert desktop.pause_and_get_moves() == "dig/0/0"


def test_a_double_tap_that_closes_the_phones_menu_digs_nothing(phone):
    phone.open_board("dig/0/0")
    phone.page.tap("#more summary")
    for point in [phone.get_cell_center(0, 3)] * 2:
        phone.page.touchscreen.tap(*point)
    expect(phone.page.locator("[open]")).to_have_count(0)
    assert phone.pause_and_get_moves() == "dig/0/0"


def test_a_double_click_pauses_or_resumes_once(desktop):
    desktop.open_board("dig/0/0")
    for expected in ("paused", "playing"):
        desktop.page.dblclick("#pause", delay=60)
        desktop.flush_requests()
        expect_game(desktop).to_have_attribute("data-status", expected)
    assert not desktop.load_stored_game().shows_odds


def test_pressing_pause_again_on_a_slow_connection_does_not_resume(desktop):
    desktop.open_board("dig/0/0")
    release = desktop.hold_request("**/pause")
    desktop.page.keyboard.type("pp")
    release()
    expect_game(desktop).to_have_attribute("data-status", "paused")
    desktop.flush_requests()
    assert desktop.load_stored_game().paused


@pytest.mark.parametrize("size", [(1366, 650), (390, 844), (844, 390)], ids=str)
def test_no_control_moves_and_a_cell_only_to_make_room_on_an_upright_phone(open_page, size):
    game_page = open_page(viewport=dict(zip(("width", "height"), size, strict=True)))
    game_page.post("/new", preset="expert")
    game_page.page.goto("/game")
    selectors = ["#restart", "#hint", "#odds", "#pause", "#more summary"]
    is_upright = size[0] < size[1]
    selectors += [] if is_upright else ["#c9-9"]

    def get_bounding_boxes():
        return [game_page.page.locator(selector).bounding_box() for selector in selectors]

    initial_boxes = get_bounding_boxes()
    game_page.get_cell(8, 8).click()
    for key, selector in (("h", "#coach"), ("o", ".odds"), ("p", ".paused-note"), ("p", ".odds")):
        game_page.page.keyboard.press(key)
        expect(game_page.page.locator(selector).first).to_be_visible()
        assert get_bounding_boxes() == initial_boxes, key
    game = game_page.load_stored_game().game
    game_page.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).press("Space")
    expect(game_page.page.locator("#banner")).to_be_visible()
    assert get_bounding_boxes() == initial_boxes


def test_zooming_leaves_the_controls_where_they_are(phone):
    phone.open_board("dig/0/0")
    point = get_center(phone.page.locator("#zoom-in"))
    widths = []
    for _ in range(3):
        widths.append(phone.get_cell(0, 0).bounding_box()["width"])
        phone.page.touchscreen.tap(*point)
    assert widths[0] < widths[1] < widths[2]
    assert not phone.load_stored_game().shows_odds


def test_zooming_with_a_mouse_leaves_the_controls_where_they_are(desktop):
    desktop.open_board("dig/0/0")
    before = desktop.page.locator("#zoom-in").bounding_box()
    desktop.page.dblclick("#zoom-in")
    assert desktop.page.locator("#zoom-in").bounding_box() == before


def test_two_clicks_on_delete_take_one_save_and_that_can_be_undone(desktop):
    for _ in range(3):
        desktop.open_board("dig/0/0")
        desktop.post("/save")
    desktop.page.goto("/")
    delete = desktop.page.get_by_role("button", name="Delete").first
    delete.scroll_into_view_if_needed()
    point = get_center(delete)
    methods = []
    desktop.page.on("request", lambda request: methods.append(request.method))
    for _ in range(2):
        desktop.page.mouse.click(*point)
        expect(desktop.page.get_by_role("button", name="Deleted")).to_be_visible()
    expect(desktop.page.get_by_role("button", name="Resume")).to_have_count(2)
    assert get_center(desktop.page.get_by_role("button", name="Deleted")) == point
    desktop.page.get_by_role("button", name="Undo").click()
    expect(desktop.page.get_by_role("button", name="Resume")).to_have_count(3)
    assert methods.count("POST") == 2  # One deletion, and its undo.


def test_the_second_click_on_play_does_not_reach_the_board(desktop):
    desktop.page.goto("/")
    desktop.page.get_by_role("button", name="Expert").click()
    desktop.hover_cell(5, 5)
    desktop.page.mouse.down(click_count=2)
    desktop.page.mouse.up(click_count=2)
    assert desktop.pause_and_get_moves() == ""


def test_a_double_click_with_no_cookie_starts_one_attempt(desktop, open_page):
    link = "/c/" + open_page().post("/challenges", preset="expert")["code"]
    desktop.page.goto(link)
    desktop.page.fill("input[name=name]", "guest")
    point = get_center(desktop.page.get_by_role("button", name="Start my attempt"))
    release = desktop.hold_request(f"**{link}")
    desktop.page.mouse.click(*point)
    # The server handles the first click, but its response and cookie never reach the page.
    release(lambda route: route.fetch(max_redirects=0))
    assert len(desktop.get(link)["standings"]) == 1
    desktop.context.clear_cookies()
    desktop.page.mouse.click(*point)
    expect(desktop.page.locator("#board")).to_be_visible()
    assert [row["you"] for row in desktop.get(link)["standings"]] == [True]


def test_quitting_an_attempt_asks_first(desktop):
    desktop.post("/daily")
    desktop.page.goto("/game")
    expect(desktop.page.locator("#standing")).to_contain_text("one attempt")
    desktop.click_menu_item("Quit")  # Playwright dismisses the dialog.
    assert desktop.load_stored_game().is_attempt
    desktop.page.once("dialog", lambda dialog: dialog.accept())
    desktop.page.get_by_role("button", name="Quit").click()
    expect(desktop.page.get_by_role("status")).to_contain_text("given up")


@pytest.mark.parametrize("key", "hop")
def test_help_and_a_pause_ask_before_they_unrank_an_attempt(desktop, key):
    desktop.post("/daily")
    desktop.page.goto("/game")
    with desktop.page.expect_event("dialog") as dialog_info:
        desktop.page.once("dialog", lambda dialog: dialog.dismiss())
        desktop.page.keyboard.press(key)
    assert "unranked" in dialog_info.value.message
    assert desktop.load_stored_game().options.ranked


def test_a_tap_on_restart_asks_first(phone):
    phone.open_board("dig/0/0")
    phone.page.tap("#restart")  # Playwright dismisses the dialog.
    assert phone.pause_and_get_moves() == "dig/0/0"


def test_the_second_tap_on_continue_does_not_reach_the_board(phone):
    phone.open_board("dig/0/0")
    phone.page.goto("/")
    point = get_center(phone.page.get_by_role("link", name="Continue"))
    # With the clock stopped, the taps are a double tap however slowly the page loads.
    phone.page.clock.set_fixed_time(0)
    phone.page.touchscreen.tap(*point)
    phone.page.wait_for_url("**/game")
    assert phone.page.evaluate("(at) => document.elementFromPoint(...at).role", point) == "gridcell"
    phone.page.touchscreen.tap(*point)
    assert phone.pause_and_get_moves() == "dig/0/0"


def test_a_tap_on_a_notice_reaches_nothing_under_it(phone):
    phone.open_board()
    phone.context.set_offline(True)
    phone.get_cell(0, 0).tap()
    expect(phone.page.locator("#offline")).to_be_visible()
    for selector, expected_id in (("#offline", "offline"), ("#restart", "restart")):
        point = get_center(phone.page.locator(selector))
        script = "(at) => document.elementFromPoint(...at).closest('[id]').id"
        assert phone.page.evaluate(script, point) == expected_id
    phone.page.touchscreen.tap(*get_center(phone.page.locator("#offline")))
    phone.context.set_offline(False)
    assert phone.pause_and_get_moves() == "dig/0/0"


def test_a_board_from_the_front_page_asks_before_it_replaces_a_game(desktop):
    desktop.page.goto("/")
    desktop.post("/new", preset="intermediate")
    game = desktop.post("/dig/4/4")
    desktop.page.get_by_role("button", name="Expert").click()
    desktop.page.get_by_role("link", name="Keep it").click()
    assert desktop.load_stored_game().id == game["id"]
    desktop.page.click("#sizes summary")
    desktop.page.get_by_role("button", name="Expert").click()
    desktop.page.get_by_role("button", name="Give it up").click()
    expect(desktop.page.get_by_role("gridcell")).to_have_count(480)


def test_an_old_same_settings_card_asks_too(desktop):
    desktop.open_board("dig/0/3")
    desktop.page.goto(desktop.page.get_attribute("#again", "href"))
    desktop.post("/restart")
    desktop.post("/dig/0/0")
    desktop.page.get_by_role("button", name="Start", exact=True).click()
    expect(desktop.page.get_by_role("heading")).to_have_text("Give up the game in progress?")


def test_a_reload_keeps_the_switch_and_says_that_the_game_is_paused(desktop):
    desktop.open_board("dig/0/0")
    desktop.page.get_by_role("radio", name="Flag").check()
    assert desktop.pause_and_get_moves() == "dig/0/0"
    desktop.page.reload()
    expect(desktop.page.get_by_role("radio", name="Flag")).to_be_checked()
    expect(desktop.page.get_by_text("The board is hidden until you resume")).to_be_visible()


def test_a_result_takes_no_tap_until_it_can_have_been_seen(phone):
    phone.open_board()
    # With animations stopped, the tap comes at once however slow the machine is.
    phone.context.new_cdp_session(phone.page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    game = phone.load_stored_game().game
    phone.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).tap()
    phone.page.locator("#again").wait_for()
    point = get_center(phone.page.locator("#again"))
    assert phone.page.evaluate("(at) => document.elementFromPoint(...at).id", point) == "banner"


def test_deleting_a_save_while_offline_says_so_and_keeps_the_page(desktop):
    desktop.open_board("dig/0/0")
    desktop.post("/save")
    desktop.page.goto("/")
    desktop.context.set_offline(True)
    desktop.page.get_by_role("button", name="Delete").click()
    expect(desktop.page.get_by_role("alert")).to_contain_text("did not answer")
    desktop.context.set_offline(False)
    desktop.page.get_by_role("button", name="Delete").click()
    expect(desktop.page.get_by_role("button", name="Undo")).to_be_visible()
    expect(desktop.page.get_by_role("alert")).to_be_hidden()


def test_a_dig_key_that_misses_the_board_does_not_press_restart_again(desktop):
    desktop.open_board()
    previous_id = desktop.load_stored_game().id
    desktop.page.click("#restart")
    expect(desktop.page.locator("#play [name=game]")).not_to_have_value(previous_id)
    desktop.hover_cell(0, 0)
    desktop.page.keyboard.press("Space")
    desktop.expect_cell_class(0, 0, "n0")
    desktop.page.mouse.move(2, 300)
    desktop.page.keyboard.press("Space")
    assert desktop.pause_and_get_moves() == "dig/0/0"


def test_a_click_on_the_rounded_corner_of_a_cell_digs_it(desktop):
    desktop.open_board()
    box = desktop.get_cell(1, 1).bounding_box()
    desktop.page.mouse.click(box["x"] + 1, box["y"] + 1)
    assert desktop.pause_and_get_moves() == "dig/1/1"


def test_quit_and_a_restart_in_a_pause_ask_first(desktop):
    desktop.open_board("dig/0/0")
    desktop.click_menu_item("Quit")  # Playwright dismisses the dialogs.
    desktop.page.keyboard.press("Escape")
    assert desktop.pause_and_get_moves() == "dig/0/0"
    desktop.page.keyboard.press("F2")
    desktop.page.dblclick("#resume", delay=150)
    expect_game(desktop).to_have_attribute("data-status", "playing")
    assert desktop.pause_and_get_moves() == "dig/0/0"
