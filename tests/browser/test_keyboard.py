from playwright.sync_api import expect

from tests.game_client import SMALL_BOARD


def press_keys(game_page, keys):
    for key in keys.split():
        game_page.page.keyboard.press(key)


def test_the_grid_is_one_tab_stop_and_keys_never_wrap(desktop):
    desktop.open_board()
    desktop.page.locator("#restart").focus()
    for keys, cell in [
        ("Tab ArrowLeft ArrowUp", (0, 0)),
        ("End ArrowRight", (0, 7)),
        ("PageDown ArrowDown", (4, 7)),
        ("Home ArrowUp ArrowRight", (3, 1)),
        ("Tab Tab Shift+Tab Shift+Tab PageUp", (0, 1)),
    ]:
        press_keys(desktop, keys)
        expect(desktop.get_cell(*cell)).to_be_focused()
    press_keys(desktop, "Tab")
    expect(desktop.page.locator("#hint")).to_be_focused()


def test_keys_play_and_focus_stays_put(desktop):
    desktop.open_board()
    desktop.get_cell(0, 2).focus()
    press_keys(desktop, "Enter ArrowRight f ArrowLeft")
    desktop.expect_cell_class(0, 2, "n1")
    press_keys(desktop, "Space")
    desktop.expect_cell_class(1, 3, "n2")
    expect(desktop.get_cell(0, 2)).to_be_focused()
    assert desktop.pause_and_get_moves() == "dig/0/2 flag/0/3 chord/0/2"


def test_keys_act_on_the_cell_under_the_pointer(desktop):
    desktop.open_board()
    desktop.hover_cell(0, 3)
    press_keys(desktop, "f")
    desktop.hover_cell(1, 4)
    press_keys(desktop, "Space")
    assert desktop.pause_and_get_moves() == "flag/0/3 dig/1/4"


def test_pause_restart_and_the_list_of_keys(desktop):
    desktop.open_board("dig/0/0")
    press_keys(desktop, "p")
    desktop.expect_cell_class(0, 0, "covered")
    press_keys(desktop, "p")
    desktop.expect_cell_class(0, 0, "n0")
    press_keys(desktop, "?")
    expect(desktop.page.get_by_role("dialog")).to_contain_text("F2")
    press_keys(desktop, "Escape F2")
    desktop.expect_cell_class(0, 0, "covered")


def test_the_move_box_takes_letters_and_keeps_a_typo(desktop):
    desktop.open_board()
    desktop.page.locator("#more summary").click()
    box = desktop.page.get_by_label("Row and column")
    box.press_sequentially("p 1\n")
    expect(desktop.page.locator("#message")).to_contain_text("two numbers")
    expect(box).to_have_value("p 1")
    box.fill("2，5")
    box.press("Enter")
    assert desktop.pause_and_get_moves() == "dig/1/4"


def test_a_screen_reader_hears_moves_neighbours_and_the_finished_board(desktop):
    desktop.open_board()
    desktop.get_cell(0, 0).evaluate("cell => { cell.focus(); cell.click(); }")
    expect(desktop.page.get_by_role("status")).to_contain_text("15 cells opened")
    press_keys(desktop, "End n")
    expect(desktop.page.locator("#announcer")).to_contain_text("Row 2, column 7: covered")
    press_keys(desktop, "ArrowLeft Enter")
    expect(desktop.page.locator("#announcer")).to_contain_text("A mistake")
    press_keys(desktop, "ArrowLeft ArrowLeft ArrowLeft")
    expect(desktop.page.get_by_role("gridcell", name="Row 1, column 4: mine")).to_be_focused()


def test_the_coach_goes_step_by_step_and_leaves_with_the_next_move(desktop):
    page = desktop.page
    desktop.open_board("dig/0/0", board=SMALL_BOARD)
    for text in ("certainly safe", "Look at the numbers", "1-2-1 pattern"):
        press_keys(desktop, "h")
        expect(page.locator("#coach")).to_contain_text(text)
    expect(page.locator("#announcer")).to_contain_text("safe")
    expect(page.locator(".mark-safe")).to_be_visible()
    press_keys(desktop, "o")
    expect(desktop.get_cell(0, 3)).to_have_text("100")
    desktop.get_cell(1, 3).click()
    desktop.expect_cell_class(1, 3, "n2")
    expect(page.locator("#coach, #marks svg")).to_have_count(0)


def test_the_cell_under_the_pointer_is_found_after_scrolling(desktop):
    desktop.post("/new", rows=60, cols=60, mines=500)
    desktop.page.goto("/game")
    desktop.hover_cell(5, 5)
    desktop.page.locator("#frame").evaluate("frame => frame.scrollBy(0, 240)")
    press_keys(desktop, "f")
    assert desktop.pause_and_get_moves() == "flag/15/5"


def test_enter_presses_a_button_that_was_tabbed_to_wherever_the_pointer_is(desktop):
    desktop.open_board("dig/0/0")
    press_keys(desktop, "Tab")
    desktop.hover_cell(0, 3)
    press_keys(desktop, "Enter")
    expect(desktop.page.locator("#coach")).to_be_visible()
    assert desktop.pause_and_get_moves() == "dig/0/0"


def test_a_challenge_opens_in_sight_and_restarting_it_asks_first(desktop):
    code = desktop.post("/challenges", rows=100, cols=100, mines=2000)["code"]
    desktop.post(f"/c/{code}")
    desktop.page.goto("/game")
    expect(desktop.get_cell(50, 50)).to_be_in_viewport()
    attempt, dialog_messages = desktop.load_stored_game().id, []
    desktop.page.once(
        "dialog", lambda dialog: (dialog_messages.append(dialog.message), dialog.dismiss())
    )
    press_keys(desktop, "F2")
    assert dialog_messages == ["This is your one attempt at this board. Give it up?"]
    assert desktop.load_stored_game().id == attempt


def test_an_arrow_key_at_the_edge_takes_control_back_from_the_pointer(desktop):
    desktop.open_board()
    desktop.get_cell(0, 0).focus()
    desktop.hover_cell(3, 3)
    press_keys(desktop, "ArrowUp f")
    assert desktop.pause_and_get_moves() == "flag/0/0"


def test_the_arrows_follow_the_screen_on_a_board_that_is_turned(phone):
    phone.open_board()
    phone.get_cell(0, 0).focus()
    press_keys(phone, "ArrowDown ArrowDown ArrowRight")
    expect(phone.get_cell(1, 2)).to_be_focused()


def test_keys_can_be_remapped(desktop):
    page = desktop.page
    page.goto("/settings")
    page.get_by_label("Flag", exact=True).press("h")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("“H” is set for two things")
    page.get_by_label("Flag", exact=True).press("Space")
    page.get_by_label("Dig, or chord").press("d")
    page.get_by_role("button", name="Save").click()
    desktop.open_board()
    desktop.get_cell(0, 0).focus()
    press_keys(desktop, "d End Space f")
    assert desktop.pause_and_get_moves() == "dig/0/0 flag/0/7"
