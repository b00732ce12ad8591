import pytest
from playwright.sync_api import expect


def test_statistics_use_the_browsers_time_zone(open_page):
    page = open_page(timezone_id="Asia/Shanghai").page
    page.goto("/stats")
    expect(page.locator("#periods")).to_contain_text("Asia/Shanghai")


@pytest.mark.parametrize("width", [1280, 360])
def test_history_sorts_in_both_directions(open_page, width):
    game_page = open_page(viewport={"width": width, "height": 640})
    game_page.open_board("dig/0/0 dig/2/3")
    page = game_page.page
    page.goto("/history")
    for expected_order in ("descending", "ascending"):
        page.get_by_role("link", name="Efficiency").first.click()
        header = page.get_by_role("columnheader", name="Efficiency")
        expect(header).to_have_attribute("aria-sort", expected_order)
