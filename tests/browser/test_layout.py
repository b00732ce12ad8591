"""Which elements must be in the viewport together, at common screen sizes."""

import pytest
from playwright.sync_api import expect

from tests.game_client import list_winning_moves

SCREENS = [
    (1366, 650, "expert"),
    (900, 800, "expert"),
    (360, 740, "intermediate"),
    (390, 844, "expert"),
    (844, 390, "expert"),
]
IS_ON_TOP_JS = """(node) => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const middle = [(left + right) / 2, (top + bottom) / 2];
  const points = [[left + 4, top + 4], middle, [right - 4, bottom - 4]];
  return points.every((point) => node.parentElement.contains(document.elementFromPoint(...point)));
}"""
OVERFLOWS_JS = """(node) =>
  node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight"""


@pytest.fixture(params=SCREENS, ids=str)
def screen(request, open_page):
    width, height, preset = request.param
    game_page = open_page(viewport={"width": width, "height": height}, reduced_motion="reduce")
    game_page.post("/new", preset=preset, mode="no-guess")
    game_page.post("/dig/4/4")
    game_page.page.goto("/game")
    return game_page


def assert_in_viewport(game_page, *selectors):
    for selector in selectors:
        expect(game_page.page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_the_whole_board_fits_with_its_counter_and_clock(screen):
    assert_in_viewport(screen, "#board", "#mines-left", "#clock", "#tool", "#more summary")
    assert not screen.page.locator("#frame").evaluate(OVERFLOWS_JS)
    assert not screen.page.locator("html").evaluate(OVERFLOWS_JS)


def test_the_coach_and_the_result_are_in_view_and_nothing_covers_them(screen):
    screen.page.keyboard.press("h")
    assert_in_viewport(screen, "#coach", "#board")
    assert screen.page.locator("#coach").evaluate(IS_ON_TOP_JS)
    first, *rest = list_winning_moves(screen.load_stored_game().game)
    for start in range(0, len(rest), 100):
        screen.post(f"/{first}", then=" ".join(rest[start : start + 100]))
    screen.page.reload()
    assert_in_viewport(screen, "#outcome", "#again", "#board")


@pytest.mark.parametrize("menu", ["#more", "#sizes", "#sitting"])
def test_no_menu_runs_off_the_screen_or_covers_its_button(screen, menu):
    screen.page.click(f"{menu} summary")
    assert_in_viewport(screen, f"{menu} > .card")
    screen.page.click(f"{menu} summary")  # The menu must not lie over the button that closes it.
    expect(screen.page.locator("[open]")).to_have_count(0)


@pytest.mark.parametrize(("width", "height"), [(900, 800), (1024, 768), (1280, 1024)])
def test_expert_fills_the_width_of_a_nearly_square_window(open_page, width, height):
    game_page = open_page(viewport={"width": width, "height": height})
    game_page.post("/new", preset="expert")
    game_page.page.goto("/game")
    frame_box = game_page.page.locator("#frame").bounding_box()
    assert frame_box["width"] > 0.78 * width
    game_page.page.click("#zoom-in", trial=True)
    game_page.get_cell(8, 8).click()
    game_page.expect_cell_class(8, 8, "n0")
    game = game_page.load_stored_game().game
    game_page.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).click()
    assert_in_viewport(game_page, "#board", "#outcome", "#again", "#sitting-summary")
    assert game_page.page.locator("#frame").bounding_box() == frame_box
    assert not game_page.page.locator("html").evaluate(OVERFLOWS_JS)


def test_the_front_page_starts_a_no_guess_game_in_one_click(desktop):
    desktop.page.goto("/")
    desktop.page.get_by_role("button", name="Beginner").click()
    expect(desktop.page.locator("#standing")).to_contain_text("No-guess")


def test_the_level_switch_counts_only_for_no_guess(desktop):
    for mode, level in (("No-guess", "hard"), ("Classic", None)):
        desktop.page.goto("/")
        desktop.page.locator("#rules summary").click()
        desktop.page.get_by_role("radio", name="Hard").check()
        desktop.page.get_by_role("radio", name=mode).check()
        desktop.page.get_by_role("button", name="Expert").click()
        desktop.page.wait_for_url("**/game")
        assert desktop.load_stored_game().options.level == level


def test_a_replay_frame_that_fails_says_so(desktop):
    desktop.open_board("dig/0/0 dig/0/3")
    desktop.page.get_by_role("link", name="Review").click()
    desktop.page.wait_for_load_state()
    desktop.context.set_offline(True)
    desktop.page.get_by_role("button", name="Previous move").click()
    expect(desktop.page.locator("#caption")).to_contain_text("could not be loaded")


@pytest.mark.parametrize(("rows", "cols"), [(9, 9), (24, 12), (12, 24)])
def test_an_upright_phone_turns_only_wide_boards_and_shows_them_whole(phone, rows, cols):
    phone.post("/new", rows=rows, cols=cols, mines=10)
    phone.page.goto("/game")
    (left, _), (right, _) = phone.get_cell_center(0, 0), phone.get_cell_center(0, 1)
    assert (right > left) == (cols <= rows)
    expect(phone.get_cell(rows - 1, cols - 1)).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (900, 800)])
def test_play_again_is_in_view_after_a_loss_beside_an_opponent(open_page, width, height):
    game_page = open_page(viewport={"width": width, "height": height})
    game_page.post("/new", preset="expert")
    game_page.post("/dig/8/15")
    for is_ghost_race in (False, True):
        game = game_page.load_stored_game().game
        x, y = game.grid.list_cells(game.required_layout.mines)[0]
        game_id = game_page.post(f"/dig/{x}/{y}")["id"]
        if not is_ghost_race:
            game_page.post(f"/games/{game_id}/ghost")
    game_page.page.goto("/game")
    assert_in_viewport(game_page, "#again", "#rivals")
    assert game_page.page.locator("#again").evaluate(IS_ON_TOP_JS)
