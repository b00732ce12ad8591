import pytest
from playwright.sync_api import expect


def perform_gesture(game_page, gesture):
    """Steps are a cell to point at ("1/2"), or a button to press ("+left") or release ("-left")."""
    mouse = game_page.page.mouse
    for step in gesture.split():
        if step == "away":
            mouse.move(2, 300)
        elif step[0] in "+-":
            (mouse.down if step[0] == "+" else mouse.up)(button=step[1:])
        else:
            game_page.hover_cell(*step.split("/"))


@pytest.mark.parametrize(
    ("gesture", "moves"),
    [
        ("1/4 +left -left", "dig/1/4"),
        ("1/4 +left away -left", ""),
        ("1/4 +left 1/5 -left", ""),
        ("1/4 +left 1/5 1/4 -left", "dig/1/4"),
        ("0/3 +right", "flag/0/3"),
        ("0/3 +right -right +right -right", "flag/0/3 flag/0/3"),
        ("0/2 +left -left", "chord/0/2"),
        ("0/2 +middle -middle", "chord/0/2"),
        ("0/2 +left +right -left -right", "chord/0/2"),
        ("0/2 +right +left -right 1/4 -left", "chord/0/2"),
        ("0/3 +right 0/2 +left -left -right", "flag/0/3 chord/0/2"),
        ("0/2 +left +right away -left -right", ""),
    ],
)
def test_a_gesture_makes_exactly_its_moves(desktop, gesture, moves):
    desktop.open_board("dig/0/0")
    perform_gesture(desktop, gesture)
    assert desktop.pause_and_get_moves() == f"dig/0/0 {moves}".strip()
    expect(desktop.page.locator("[data-pressed], [data-pending], [data-flip]")).to_have_count(0)


def test_a_press_and_a_flag_show_before_the_server_responds(desktop):
    def get_background_color(x, y):
        return desktop.get_cell(x, y).evaluate("cell => getComputedStyle(cell).backgroundColor")

    def get_flag_shape(x, y):
        return desktop.get_cell(x, y).evaluate("cell => getComputedStyle(cell, '::after').clipPath")

    desktop.open_board("dig/0/0 flag/4/3")
    desktop.page.route("**/flag/**", lambda _: None)
    perform_gesture(desktop, "0/3 +right -right 1/5 +left")
    assert get_flag_shape(0, 3) == get_flag_shape(4, 3) != get_flag_shape(3, 5)
    assert get_background_color(1, 5) != get_background_color(3, 5)
    desktop.page.evaluate("window.dispatchEvent(new Event('blur'))")
    assert get_background_color(1, 5) == get_background_color(3, 5)


def test_a_whole_game_and_the_next_need_no_page_load(desktop):
    page = desktop.page
    page.goto("/")
    page.get_by_role("button", name="Intermediate").click()
    desktop.get_cell(8, 8).click()
    desktop.expect_cell_class(8, 8, "n0")
    page.evaluate("window.samePage = true")
    frame = page.locator("#frame").bounding_box()
    game = desktop.load_stored_game().game
    desktop.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).click()
    expect(page.locator("#banner")).to_contain_text("You lost")
    expect(page.locator(".mine")).to_have_count(39)
    assert page.locator("#frame").bounding_box() == frame
    page.get_by_role("button", name="Play on").click()
    expect(page.locator(".mine")).to_have_count(0)
    desktop.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).click()
    page.get_by_role("link", name="Play again").click()
    expect(page.locator(".covered")).to_have_count(256)
    assert page.evaluate("window.samePage")


def test_the_largest_board_opens_at_once_and_keeps_its_focus(desktop):
    desktop.open_board(board="*.*" + "." * 252 + ("\n" + "." * 255) * 254)
    desktop.get_cell(200, 200).click()
    # Not `expect`, which describes all 65,025 cells each time that it has to wait.
    desktop.page.wait_for_function("() => document.activeElement.matches('#c200-200.n0')")
    desktop.hover_cell(200, 200)
    desktop.page.mouse.down()
    desktop.page.mouse.up()
    desktop.page.wait_for_function("() => document.getElementsByName('move')[0].value === '2'")
    assert desktop.load_stored_game().history[1] == ("chord", 200, 200)


def test_digging_on_press_digs_once_and_leaves_chords_to_the_release(desktop):
    desktop.set_preferences(dig_on="press")
    desktop.open_board()
    perform_gesture(desktop, "0/2 +left")
    desktop.expect_cell_class(0, 2, "n1")
    perform_gesture(desktop, "-left +left away -left")
    assert desktop.pause_and_get_moves() == "dig/0/2"


@pytest.mark.parametrize(
    ("gesture", "moves"),
    [
        ("1/4 +left -left", "dig/1/4"),
        ("1/4 +left 1/5 -left", "dig/1/5"),
        ("1/4 +left away 1/5 -left", "dig/1/5"),
        ("1/4 +left away -left", ""),
        ("away +left 1/5 -left", ""),
        ("0/3 +right 1/4 -right", "flag/0/3"),
        ("0/2 +right +left -right 1/4 -left", "chord/0/2"),
    ],
)
def test_with_dig_on_drag_the_release_selects_the_cell(desktop, gesture, moves):
    desktop.set_preferences(dig_on="drag")
    desktop.open_board("dig/0/0")
    perform_gesture(desktop, gesture)
    assert desktop.pause_and_get_moves() == f"dig/0/0 {moves}".strip()


def test_with_dig_on_drag_the_pressed_cell_follows_the_pointer(desktop):
    desktop.set_preferences(dig_on="drag")
    desktop.open_board("dig/0/0")
    perform_gesture(desktop, "1/4 +left 1/5")
    expect(desktop.page.locator("[data-pressed]")).to_have_id("c1-5")


@pytest.mark.parametrize(("sound", "tones"), [(None, 0), ("on", 1)])
def test_sound_is_off_at_first(desktop, sound, tones):
    if sound:
        desktop.set_preferences(sound=sound)
    desktop.page.add_init_script("window.tones = 0; OscillatorNode.prototype.stop = () => tones++;")
    desktop.open_board()
    desktop.get_cell(0, 3).click(button="right")
    desktop.expect_cell_class(0, 3, "flag")
    assert desktop.page.evaluate("window.tones") == tones
