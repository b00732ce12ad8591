import pytest
from playwright.sync_api import expect

from app.engine import Position
from app.services.learning.course import COURSE
from app.solver import probabilities
from tests.game_client import JSON_HEADERS
from tests.web.learning.test_lessons import solve_lesson


def test_a_new_player_takes_the_first_two_lessons(desktop):
    page = desktop.page
    page.goto("/")
    page.get_by_role("link", name="Learn to play").click()
    expect(desktop.get_cell(0, 0)).to_have_attribute("tabindex", "0")
    for cell in (2, 4), (3, 3), (3, 4):
        desktop.get_cell(*cell).click()
    page.get_by_role("link", name="Next lesson").click()
    expect(desktop.get_cell(0, 0)).to_have_attribute("tabindex", "0")
    desktop.get_cell(0, 0).click()
    expect(page.locator("#announcer")).to_contain_text("flag it instead")
    desktop.get_cell(0, 0).click(button="right")
    desktop.get_cell(0, 1).press("f")
    desktop.expect_cell_class(0, 1, "flag")
    page.reload()
    page.get_by_label("Flag", exact=True).check()
    desktop.get_cell(1, 4).press("Enter")
    expect(page.locator("#panel")).to_contain_text("Well done.")


def test_a_lesson_works_without_javascript(open_page):
    game_page = open_page(java_script_enabled=False)
    game_page.page.goto("/learn/clearing")
    game_page.page.get_by_role("link", name="Show me").click()
    game_page.page.locator("#proof-next").click()
    expect(game_page.page.locator("#proof-place")).to_have_text("Step 2 of 2")
    game_page.get_cell(0, 2).click()
    game_page.expect_cell_class(0, 2, "n1")


def test_a_hint_leads_to_a_puzzle_that_a_tap_answers(phone):
    page = phone.page
    phone.open_board("dig/0/0")
    for text in ("certainly safe", "Look at", "Practise this"):
        page.keyboard.press("h")
        expect(page.locator("#coach")).to_contain_text(text)
    page.get_by_role("button", name="Practise this").tap()
    expect(page.locator("h1")).to_contain_text("1-2")
    expect(phone.get_cell(0, 0)).to_have_attribute("tabindex", "0")
    puzzle = phone.context.request.get(page.url, headers=JSON_HEADERS).json()
    odds = probabilities(Position.parse("\n".join(puzzle["grid"]), puzzle["mines"]))
    safe_cell = phone.get_cell(*odds.position.grid.list_cells(odds.safe)[0])
    for state in ("flagged", "covered"):  # A flag is only a note here, and is read out too.
        safe_cell.press("f")
        expect(page.locator("#announcer")).to_contain_text(state)
        assert safe_cell.get_attribute("aria-label").endswith(state)
    phone.wait_for_double_tap_timeout()
    safe_cell.tap()
    expect(page.locator("#panel")).to_contain_text("Right!")
    expect(page.get_by_role("button", name="Next puzzle")).to_be_focused()


def open_lesson(game_page, name):
    game_page.page.goto(f"/learn/{name}")
    expect(game_page.get_cell(0, 0)).to_have_attribute("tabindex", "0")


@pytest.mark.parametrize(("width", "height"), [(360, 640), (390, 664)])
def test_every_lesson_shows_its_answers_and_the_way_on_without_scrolling(open_page, width, height):
    phone = open_page(viewport={"width": width, "height": height}, has_touch=True, is_mobile=True)
    page = phone.page

    def expect_in_viewport(selector):
        expect(page.locator(selector).first).to_be_attached()
        for element in page.locator(selector).all():
            expect(element).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("scrollY") == 0

    for lesson in COURSE:
        open_lesson(phone, lesson.name)
        expect_in_viewport("#task, #frame, #show-me")
        board_box = page.locator("#frame").bounding_box()
        unflagged_mines = lesson.start.required_layout.mines & ~lesson.start.flags
        if unflagged_mines:
            phone.get_cell(*lesson.start.grid.list_cells(unflagged_mines)[0]).tap()
            expect_in_viewport("#panel .slip")
            expect_in_viewport("#panel :is(#proof-next, .current .coach-words, .slip)")
        for move in solve_lesson(lesson).split():
            action, x, y = move.split("/")
            if action == "flag":
                page.get_by_label("Flag", exact=True).check()
            phone.get_cell(x, y).tap()
        expect_in_viewport("#panel .right")
        expect_in_viewport("#panel .actions")
        assert page.locator("#frame").bounding_box() == board_box


def test_show_me_keeps_the_switch(phone):
    open_lesson(phone, "flags")
    phone.page.get_by_label("Flag", exact=True).check()
    phone.page.get_by_role("link", name="Show me").tap()
    expect(phone.page.locator("#coach")).to_be_visible()
    expect(phone.page.get_by_label("Flag", exact=True)).to_be_checked()


def test_changing_language_keeps_the_moves_and_the_switch(desktop):
    open_lesson(desktop, "numbers")
    desktop.get_cell(2, 4).click()
    desktop.expect_cell_class(2, 4, "n1")
    desktop.page.get_by_label("Flag", exact=True).check()
    desktop.page.get_by_role("button", name="简体中文").click()
    expect(desktop.page.locator("html")).not_to_have_attribute("lang", "en")
    desktop.expect_cell_class(2, 4, "n1")
    expect(desktop.page.locator("[name=tool][value=flag]")).to_be_checked()
