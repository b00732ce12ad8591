"""The way from the front page to a game."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("width", "height"), [(360, 640), (390, 664)])
def test_one_tap_with_no_choice_and_no_scrolling_starts_the_portrait_board(
    open_page, width, height
):
    phone = open_page(viewport={"width": width, "height": height}, has_touch=True, is_mobile=True)
    phone.page.goto("/")
    expect(phone.page.get_by_role("radio")).to_have_count(0)
    boxes = [preset.bounding_box() for preset in phone.page.locator(".preset").all()]
    first = min(boxes, key=lambda box: box["y"])
    assert first["y"] + first["height"] < height
    phone.page.touchscreen.tap(first["x"] + 10, first["y"] + 10)
    phone.page.wait_for_url("**/game")
    assert (phone.get("/game")["rows"], phone.get("/game")["cols"]) == (13, 9)


def test_the_closed_rules_name_the_choices_which_outlast_the_game(desktop):
    desktop.page.goto("/")
    desktop.page.locator("#rules summary").click()
    desktop.page.get_by_role("radio", name="3 lives").check()
    desktop.page.get_by_role("radio", name="Easy").check()
    desktop.page.get_by_role("button", name="Expert").click()
    desktop.page.wait_for_url("**/game")
    assert desktop.get("/game")["lives"] == 3
    desktop.page.goto("/")
    expect(desktop.page.locator("#chosen-rules")).to_have_text("No-guess · Easy · 3 lives")


def test_every_mode_fits_a_phone(phone):
    phone.page.set_viewport_size({"width": 360, "height": 640})
    phone.page.goto("/")
    phone.page.locator("#rules summary").click()
    phone.page.get_by_label("Tournament").check()
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
