"""The game page on touch screens, at the viewport sizes that their browsers leave."""

import pytest
from playwright.sync_api import expect

from tests.browser.touch_input import create_touch_dispatcher

UPRIGHT_PHONES = [(360, 640), (390, 664)]
TABLET = (768, 1024)
SCREENS = [*UPRIGHT_PHONES, (844, 390), TABLET]
# Return what is wrong with each match of a selector: it must lie in the frame, clear of the card.
LIST_HIDDEN_JS = """(selector) => {
  const [frame, card] = ["frame", "news"].map((id) => document.getElementById(id))
    .map((element) => element.getBoundingClientRect());
  const boxes = [...document.querySelectorAll(selector)].map((it) => it.getBoundingClientRect())
    .filter((box) => box.width);
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const contains = (a, b) =>
    a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
  return [
    ...(boxes.length ? [] : ["no match"]),
    ...(overlap(frame, card) ? ["the card overlaps the frame"] : []),
    ...boxes.filter((box) => !contains(frame, box)).map(() => "outside the frame"),
  ];
}"""
MARKS = "#marks :is(svg, .current) > :is(.mark, .zone)"


@pytest.fixture
def open_screen(open_page):
    def open_touch_page(size=UPRIGHT_PHONES[0], **options):
        viewport = {"width": size[0], "height": size[1]}
        return open_page(
            viewport=viewport, has_touch=True, is_mobile=True, reduced_motion="reduce", **options
        )

    return open_touch_page


def open_new_game(game_page, **fields):
    game_page.post("/new", **fields)
    game_page.page.goto("/game")


def open_corner_board(game_page, row_count, column_count):
    """Open a board whose covered cells are in the last corner, which is the nearest to the card."""
    rows = ["." * column_count] * (row_count - 2)
    rows += ["..*.".rjust(column_count, "."), "*...*.".rjust(column_count, ".")]
    game_page.open_board("dig/0/0", board="\n".join(rows))


def open_corner_proof(game_page, row_count, column_count):
    open_corner_board(game_page, row_count, column_count)
    for _ in range(3):
        with game_page.page.expect_response("**/hint"):
            game_page.page.tap("#hint")
    expect(game_page.page.locator(".proof-page.current")).to_be_in_viewport(ratio=0.9)


def assert_uncovered(game_page, selector):
    game_page.wait_until(lambda: game_page.page.evaluate(LIST_HIDDEN_JS, selector) == [])


def rotate_screen(game_page):
    size = game_page.page.viewport_size
    game_page.page.set_viewport_size({"width": size["height"], "height": size["width"]})


def get_cell_size(game_page):
    return game_page.get_cell(0, 0).bounding_box()["width"]


@pytest.mark.parametrize(
    ("size", "shape"),
    [*((size, (16, 30)) for size in SCREENS), ((360, 640), (13, 9)), ((390, 664), (9, 9))],
    ids=str,
)
def test_the_card_covers_no_mark_and_no_exploded_mine(open_screen, size, shape):
    game_page = open_screen(size)
    open_corner_proof(game_page, *shape)
    for _ in range(2):
        assert_uncovered(game_page, MARKS)
        rotate_screen(game_page)
    game_page.get_cell(shape[0] - 1, shape[1] - 2).tap()
    expect(game_page.page.locator("#again")).to_be_in_viewport(ratio=0.99)
    for _ in range(2):
        assert_uncovered(game_page, ".exploded")
        rotate_screen(game_page)


@pytest.mark.parametrize("size", [(1366, 650), (360, 640)], ids=str)
def test_the_coach_covers_no_mark_in_focus_mode(open_screen, size):
    game_page = open_screen(size)
    game_page.set_preferences(focus="on")
    open_corner_board(game_page, 16, 30)
    for _ in range(2):
        with game_page.page.expect_response("**/hint"):
            game_page.page.keyboard.press("h")
    expect(game_page.page.locator("#coach")).to_be_in_viewport(ratio=0.9)
    assert_uncovered(game_page, MARKS)


def test_a_rooms_card_leaves_the_board_and_the_players_in_view(open_screen):
    game_page = open_screen()
    code = game_page.post("/rooms", preset="intermediate")["code"]
    game_page.post(f"/rooms/{code}/join", name="Ann")
    game_page.page.goto(f"/rooms/{code}")
    expect(game_page.page.locator("#play")).to_have_attribute("data-card", "open")
    assert_uncovered(game_page, "#board")
    roster, toolbar = (
        game_page.page.locator(selector).bounding_box() for selector in ("#roster ul", ".toolbar")
    )
    assert roster["y"] + roster["height"] <= toolbar["y"]


def test_the_card_waits_for_a_finger_to_lift_and_then_guards_the_board(open_screen):
    game_page = open_screen()
    page, touch = game_page.page, create_touch_dispatcher(game_page)
    page.clock.install()
    game_page.post("/new", preset="portrait", mode="no-guess")
    game_page.post("/dig/4/4")
    game_page.open_game()
    game_page.pause_clock()
    release = game_page.hold_request("**/hint")
    page.tap("#hint")
    page.clock.run_for(10)
    cell_box, point = game_page.get_cell(4, 4).bounding_box(), game_page.get_cell_center(4, 4)
    touch("Start", point)
    release()
    page.locator("#coach").wait_for(state="attached")
    assert game_page.get_cell(4, 4).bounding_box() == cell_box
    touch("End")
    expect(page.locator("#coach")).to_be_visible()
    assert get_cell_size(game_page) < cell_box["width"]
    hits_board_js = "(at) => Boolean(document.elementFromPoint(...at).closest('#frame'))"
    assert not page.evaluate(hits_board_js, point)
    page.clock.run_for(400)
    assert page.evaluate(hits_board_js, point)


@pytest.mark.parametrize("size", UPRIGHT_PHONES, ids=str)
def test_the_portrait_preset_is_whole_with_cells_of_34_px(open_screen, size):
    game_page = open_screen(size)
    open_new_game(game_page, preset="portrait")
    assert get_cell_size(game_page) >= 34
    expect(game_page.page.locator("#board")).to_be_in_viewport(ratio=0.999)


@pytest.mark.parametrize("preset", ["beginner", "intermediate", "expert"])
def test_a_board_fills_more_than_half_of_a_tablet(open_screen, preset):
    game_page = open_screen(TABLET)
    open_new_game(game_page, preset=preset)
    box = game_page.page.locator("#frame").bounding_box()
    assert box["width"] * box["height"] > 0.55 * TABLET[0] * TABLET[1]
    expect(game_page.page.locator("#board")).to_be_in_viewport(ratio=0.999)


@pytest.mark.parametrize("size", SCREENS, ids=str)
def test_a_finger_that_rests_and_then_scrolls_sets_no_flag(open_screen, size):
    game_page = open_screen(size)
    touch = create_touch_dispatcher(game_page)
    open_new_game(game_page, rows=70, cols=40, mines=300)
    x, y = game_page.get_cell_center(10, 8)
    touch("Start", (x, y))
    expect(game_page.get_cell(10, 8)).to_have_attribute("data-held", "")
    for step in range(1, 6):
        touch("Move", (x, y - 20 * step))
    touch("End")
    expect(game_page.page.locator("#frame")).not_to_have_js_property("scrollTop", 0)
    expect(game_page.page.locator("[data-held]")).to_have_count(0)
    assert game_page.pause_and_get_moves() == ""


@pytest.mark.parametrize("size", SCREENS, ids=str)
def test_a_pinch_zooms_about_the_fingers_and_survives_a_reload(open_screen, size):
    game_page = open_screen(size)
    page, touch = game_page.page, create_touch_dispatcher(game_page)
    open_new_game(game_page, preset="expert")
    initial_size, (x, y) = get_cell_size(game_page), game_page.get_cell_center(8, 15)
    touch("Start", (x - 40, y), (x + 40, y))
    for radius in range(50, 101, 10):
        touch("Move", (x - radius, y), (x + radius, y))
    touch("End")
    expect(page.locator(".pinching")).to_have_count(0)
    assert get_cell_size(game_page) == pytest.approx(2.5 * initial_size, abs=0.5)
    assert game_page.get_cell_center(8, 15) == pytest.approx((x, y), abs=3)
    assert page.evaluate("visualViewport.scale") == 1
    page.reload()
    assert get_cell_size(game_page) == pytest.approx(2.5 * initial_size, abs=0.5)
    assert game_page.load_stored_game().moves == 0


def test_a_reload_keeps_the_zoom_and_the_latest_move_in_view_for_that_size_only(open_screen):
    game_page = open_screen()
    game_page.post("/new", preset="expert")
    game_page.post("/dig/14/28")
    game_page.page.goto("/game")
    for _ in range(3):
        game_page.page.tap("#zoom-in")
    zoomed_size = get_cell_size(game_page)
    game_page.page.reload()
    assert get_cell_size(game_page) == zoomed_size > 30
    expect(game_page.get_cell(14, 28)).to_be_in_viewport(ratio=0.99)
    open_new_game(game_page, preset="beginner")
    expect(game_page.page.locator("#board")).to_be_in_viewport(ratio=0.999)


@pytest.mark.parametrize("size", SCREENS, ids=str)
def test_a_newcomer_is_told_how_to_begin_and_the_board_stays_put(open_screen, size):
    game_page = open_screen(size)
    open_new_game(game_page, preset="portrait", mode="no-guess")
    for text in ("The first dig is always safe.", "To flag a mine, press and hold."):
        expect(game_page.page.get_by_text(text)).to_be_in_viewport(ratio=0.99)
    frame_box = game_page.page.locator("#frame").bounding_box()
    game_page.get_cell(12, 4).tap()
    expect(game_page.page.locator("#start-hint")).to_be_hidden()
    assert game_page.page.locator("#frame").bounding_box() == frame_box


def test_no_safe_first_dig_is_promised_where_it_can_lose(open_screen):
    game_page = open_screen()
    for open_game in (
        lambda: open_new_game(game_page, preset="beginner", mode="original"),
        game_page.open_board,
    ):
        open_game()
        expect(game_page.page.locator("#start-hint")).to_be_visible()
        expect(game_page.page.locator("#start-hint")).not_to_contain_text("safe")


@pytest.mark.parametrize("size", SCREENS, ids=str)
def test_a_typed_move_follows_the_labels_and_its_refusal_is_visible(open_screen, size):
    game_page = open_screen(size)
    page, is_turned = game_page.page, size[0] < size[1]
    inside, outside = ("20 3", "3 20") if is_turned else ("3 20", "20 3")
    open_new_game(game_page, preset="expert")
    page.tap("#more summary")
    page.fill("#typed", outside)
    page.press("#typed", "Enter")
    refusal = page.locator("#typed-refusal")
    expect(refusal).to_contain_text("row {}, column {} is outside".format(*outside.split()))
    expect(refusal).to_contain_text(f"Rows run from 1 to {30 if is_turned else 16}")
    expect(refusal).to_be_in_viewport(ratio=0.95)
    page.fill("#typed", inside)
    page.press("#typed", "Enter")
    game_page.expect_cell_class(2, 19, "n0")
    expect(refusal).to_be_empty()
