import pytest
from playwright.sync_api import expect

from tests.browser.touch_input import create_touch_dispatcher


@pytest.fixture
def touch(phone):
    return create_touch_dispatcher(phone)


def test_a_tap_digs_or_in_flag_mode_flags_and_chords(phone):
    phone.open_board()
    phone.get_cell(0, 0).tap()
    phone.expect_cell_class(0, 2, "n1")
    assert phone.page.locator(".switch").bounding_box()["y"] > 700
    phone.page.get_by_role("radio", name="Flag").tap()
    phone.get_cell(0, 3).tap()
    phone.get_cell(0, 2).tap()
    assert phone.pause_and_get_moves() == "dig/0/0 flag/0/3 chord/0/2"


@pytest.mark.parametrize("android", [True, False])
def test_a_long_press_flags_exactly_once(phone, touch, android):
    phone.open_board()
    touch("Start", phone.get_cell_center(0, 3))
    expect(phone.get_cell(0, 3)).to_have_attribute("data-held", "")
    if android:
        phone.get_cell(0, 3).dispatch_event("contextmenu")
    touch("End")
    assert phone.pause_and_get_moves() == "flag/0/3"


def test_scrolling_and_pinching_make_no_move(phone, touch):
    phone.page.clock.install()
    phone.post("/new", rows=60, cols=60, mines=500)
    phone.page.goto("/game")
    x, y = phone.get_cell_center(8, 10)
    touch("Start", (x, y))
    for step in range(1, 8):
        touch("Move", (x - 20 * step, y))
    touch("End")
    expect(phone.page.locator("#frame")).not_to_have_js_property("scrollLeft", 0)
    touch("Start", (x, y), (x - 60, y))
    phone.page.clock.run_for(450)
    touch("End")
    assert phone.pause_and_get_moves() == ""


def test_a_large_board_zooms_and_the_page_never_overflows(phone):
    phone.post("/new", rows=100, cols=100, mines=1000)
    phone.page.goto("/game")
    before = phone.get_cell(0, 0).bounding_box()["width"]
    phone.page.get_by_role("button", name="Zoom in").tap()
    assert phone.get_cell(0, 0).bounding_box()["width"] > before
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_game_is_installable(phone):
    phone.page.goto("/")
    manifest = phone.context.new_cdp_session(phone.page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    icons = manifest["manifest"]["icons"]
    assert [phone.context.request.get(icon["url"]).status for icon in icons] == [200, 200]


def test_a_long_press_on_a_number_does_nothing(phone, touch):
    phone.page.clock.install()
    phone.open_board("dig/0/0 flag/1/3")
    touch("Start", phone.get_cell_center(0, 2))
    phone.page.clock.run_for(600)
    touch("End")
    assert phone.pause_and_get_moves() == "dig/0/0 flag/1/3"


def test_quick_taps_on_one_cell_all_count_and_none_is_left_to_the_system(phone):
    phone.open_board()
    phone.page.evaluate(
        "addEventListener('touchend', (e) => (window.prevented = e.defaultPrevented))"
    )
    for point in [phone.get_cell_center(0, 2)] * 2:
        phone.page.touchscreen.tap(*point)
    assert phone.page.evaluate("window.prevented")
    assert phone.pause_and_get_moves() == "dig/0/2 chord/0/2"
