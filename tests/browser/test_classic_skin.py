"""The classic skin's counters and face."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_no_axe_violations
from tests.game_client import list_winning_moves

# Samples the centre of each segment of each digit: top, upper left, upper right, middle, lower
# left, lower right and bottom.
READ_SEGMENTS_JS = """(display) => {
  const centers = [[13, 5], [5, 13], [21, 13], [13, 23], [5, 33], [21, 33], [13, 41]];
  const litPaths = [...display.querySelectorAll(".lit")];
  const isLit = (x, y) => litPaths.some((path) => path.isPointInFill(new DOMPoint(x, y)));
  return Array.from({ length: display.viewBox.baseVal.width / 26 }, (_, index) =>
    centers.map(([x, y]) => Number(isLit(index * 26 + x, y))).join(""));
}"""
CHARACTERS_BY_SEGMENTS = {
    "1110111": "0", "0010010": "1", "1011101": "2", "1011011": "3", "0111010": "4", "1101011": "5",
    "1101111": "6", "1010010": "7", "1111111": "8", "1111011": "9", "0001000": "-",
}  # fmt: skip


@pytest.fixture
def classic(desktop):
    desktop.set_preferences(skin="classic")
    desktop.open_board("dig/0/0")
    return desktop


def read_counter(game_page, counter_id):
    patterns = game_page.page.locator(f"#{counter_id} + .segments").evaluate(READ_SEGMENTS_JS)
    return "".join(CHARACTERS_BY_SEGMENTS[pattern] for pattern in patterns)


def test_the_counters_follow_the_game(classic):
    assert read_counter(classic, "mines-left") == "006"
    for x, y in [(0, 3), (1, 3), (2, 3), (3, 3), (4, 3), (0, 4), (1, 4)]:
        classic.get_cell(x, y).click(button="right")
    classic.wait_until(lambda: read_counter(classic, "mines-left") == "-01")
    classic.wait_until(lambda: int(read_counter(classic, "clock")) > 0)
    expect(classic.page.locator("#mines-left")).to_have_text("-1")
    assert_no_axe_violations(classic.page)


def test_a_counter_shows_every_digit_of_a_long_number(classic):
    classic.page.evaluate("document.getElementById('mines-left').textContent = 1234567890")
    assert read_counter(classic, "mines-left") == "1234567890"


def test_the_face_differs_for_a_press_a_loss_and_a_win(classic):
    page, face = classic.page, classic.page.locator("#restart")
    screenshots = [face.screenshot()]
    classic.hover_cell(0, 3)
    page.mouse.down()
    screenshots.append(face.screenshot())
    page.mouse.up()
    expect(page.locator("#banner.lost")).to_be_visible()
    screenshots.append(face.screenshot())
    page.get_by_role("button", name="Play on").click()
    classic.expect_cell_class(0, 3, "covered")
    expect(page.locator("#restart[data-tense]")).to_have_count(0)
    for move in list_winning_moves(classic.load_stored_game().game):
        classic.post(f"/{move}")
    page.reload()
    screenshots.append(face.screenshot())
    assert len(set(screenshots)) == 4
