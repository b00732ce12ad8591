from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.boards import parse_layout
from tests.formats.images import SKINS, encode_image, render_screenshot
from tests.formats.recordings import build_avf

ROWS = ["....1000", "..F21000", "...21111", "......7.", "........"]
SEND_FILES = """([kind, files]) => {
  const data = new DataTransfer();
  for (const [name, text] of files) {
    data.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
  }
  const event = kind === "paste"
    ? new ClipboardEvent(kind, { clipboardData: data, bubbles: true })
    : new DragEvent(kind, { dataTransfer: data, bubbles: true });
  document.body.dispatchEvent(event);
}"""


def send_files(game_page, kind, files):
    game_page.page.evaluate(
        SEND_FILES, [kind, [[name, b64encode(data).decode()] for name, data in files]]
    )


def test_the_odds_follow_clicks_keys_and_resizing(desktop):
    page = desktop.page
    page.goto("/analyze")
    for field, value in (("#height", "2"), ("#width", "3"), ("#mines", "2")):
        page.fill(field, value)
        page.press(field, "Tab")
    expect(desktop.get_cell(1, 2)).to_have_text("33")
    desktop.get_cell(0, 0).click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("1")
    expect(desktop.get_cell(1, 2)).to_have_text("50")
    expect(page.locator("#position")).to_have_value("1..\n1..")
    expect(page.locator("#coach")).to_contain_text("best guess")

    page.keyboard.press("2")
    expect(page.locator("[data-disagrees]")).to_have_count(2)
    page.click("#undo")
    expect(page.locator("[data-disagrees]")).to_have_count(0)
    expect(desktop.get_cell(1, 2)).to_have_text("50")


def expect_fields(page, position, mines):
    expect(page.locator("#position")).to_have_value(position)
    expect(page.locator("#mines")).to_have_value(mines)


@pytest.mark.parametrize("order", [("#position", "#mines"), ("#mines", "#position")])
def test_undo_restores_a_grid_together_with_its_count(desktop, order):
    page = desktop.page
    page.goto("/analyze?mines=2&position=1..%0A1..")
    desktop.get_cell(0, 2).click(button="right")
    for values in ({"#position": "1...", "#mines": "3"}, {"#position": "1....", "#mines": "4"}):
        for field in order:
            page.fill(field, values[field])
    expect(desktop.get_cell(0, 4)).to_be_visible()
    for expected in (("1...", "3"), ("1.F\n1..", "2"), ("1..\n1..", "2")):
        page.click("#undo")
        expect_fields(page, *expected)
    expect(desktop.get_cell(1, 2)).to_have_text("50")
    expect(page.locator("#undo")).to_be_disabled()


def test_undo_keeps_a_count_that_was_corrected_long_before_a_paste(desktop):
    page = desktop.page
    page.clock.install()
    page.goto("/analyze?mines=2&position=1..%0A1..")
    page.fill("#mines", "3")
    page.clock.fast_forward(60_000)
    page.fill("#position", "1...\n1...\n....")
    page.fill("#mines", "4")
    page.click("#undo")
    expect_fields(page, "1..\n1..", "3")


def test_undo_of_the_first_edit_restores_the_blank_board(desktop):
    page = desktop.page
    page.goto("/analyze")
    page.locator("#position").press_sequentially("2\n1..\n1..")
    expect(desktop.get_cell(1, 2)).to_have_text("50")
    page.click("#undo")
    expect(desktop.get_cell(8, 8)).to_have_text("12")
    expect(page.locator("#undo")).to_be_disabled()


def test_a_refused_grid_survives_edits_of_the_board(desktop):
    page, mistyped = desktop.page, "1..\n1.q"
    page.goto("/analyze?mines=2&position=...%0A...")
    page.fill("#position", mistyped)
    expect(page.locator("#answer")).to_contain_text('Unknown mark "q"')
    desktop.get_cell(0, 0).click()
    expect(page.locator("#position")).to_be_focused()
    desktop.get_cell(0, 1).click(button="right")
    page.fill("#height", "5")
    page.press("#height", "Tab")
    expect(page.locator("#height")).to_have_value("2")
    expect_fields(page, mistyped, "2")

    page.click("#clear")
    page.click("#undo")
    expect_fields(page, mistyped, "2")
    page.fill("#position", "1..\n1..")
    expect(desktop.get_cell(1, 2)).to_have_text("50")
    desktop.get_cell(0, 2).click(button="right")
    expect_fields(page, "1.F\n1..", "2")


def test_a_grid_that_was_refused_on_page_load_survives_a_click(desktop):
    desktop.page.goto("/analyze?mines=2&position=1..%0A1.q")
    desktop.get_cell(0, 0).click()
    expect_fields(desktop.page, "1..\n1.q", "2")


def test_a_pasted_header_replaces_the_count_in_the_field(desktop):
    page, pasted = desktop.page, "3x2x2\n1??\n1??"
    page.goto("/analyze")
    page.fill("#mines", "10")
    page.fill("#position", pasted)
    expect(desktop.get_cell(1, 2)).to_have_text("50")
    expect_fields(page, pasted, "2")
    page.fill("#mines", "3")
    expect(page.locator("#answer")).to_contain_text("as 2, but it is 3")


def test_the_position_outlasts_a_reload_and_a_change_of_language(desktop):
    page = desktop.page
    page.goto("/analyze")
    page.fill("#position", "2\n1??\n1??")
    expect(desktop.get_cell(1, 2)).to_have_text("50")
    page.reload()
    desktop.get_cell(0, 2).click(button="right")
    expect(page.locator("#link")).to_have_value(
        page.url.split("?")[0] + "?mines=2&position=1.F%0A1.."
    )
    page.click("[name=language][value=zh-Hant]")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant")
    expect(page.locator("#position")).to_have_value("1.F\n1..")


def test_a_link_with_the_position_in_its_fragment_opens(desktop):
    desktop.page.goto("/analyze#mines=2&position=1..%0A1..")
    expect(desktop.get_cell(1, 2)).to_have_text("50")


def test_a_brush_paints_on_a_phone(phone):
    phone.page.goto("/analyze")
    phone.page.tap("#brush [value='3']")
    phone.get_cell(4, 4).tap()
    expect(phone.get_cell(3, 3)).to_have_text("38")


@pytest.mark.parametrize(("path", "kind"), [("/analyze", "paste"), ("/", "drop")])
def test_a_screenshot_fills_the_editor_with_its_doubts_marked(desktop, path, kind):
    desktop.page.goto(path)
    send_files(
        desktop, kind, [("image.png", encode_image(render_screenshot(ROWS, SKINS["light"])))]
    )
    expect(desktop.page.locator("#position")).to_have_value("\n".join(ROWS))
    expect(desktop.page.locator("#picture")).to_have_js_property("width", 10 * 24)
    expect(desktop.get_cell(3, 6)).to_have_attribute("data-unsure", "")
    expect(desktop.page.locator("#error")).to_contain_text("Reading the picture failed")
    desktop.get_cell(3, 6).click()
    desktop.page.keyboard.press("3")
    expect(desktop.get_cell(3, 6)).not_to_have_attribute("data-unsure", "")
    desktop.page.fill("#mines", "8")
    expect(desktop.page.locator("#coach")).to_be_visible()
    expect(desktop.page.locator("#error")).to_have_count(0)


def test_a_failed_reading_is_announced_on_the_first_screen_of_a_phone(phone):
    phone.page.goto("/analyze")
    image = encode_image(render_screenshot(ROWS, SKINS["light"]))
    send_files(phone, "paste", [("image.png", image)])
    expect(phone.page.locator("#reading-failure")).to_be_in_viewport(ratio=1)
    expect(phone.page.locator("#mines")).not_to_be_focused()


def test_many_replays_are_dropped_at_once(desktop):
    board = parse_layout("*" + "." * 30)
    files = [(f"{n}.avf", build_avf(board, f"flag/0/0 dig/0/{n} dig/0/30")) for n in range(2, 22)]
    desktop.page.goto("/")
    send_files(desktop, "drop", [*files, ("<i>notes", b"words")])
    expect(desktop.page.locator("#failures li")).to_contain_text("<i>notes This is not an AVF")
    expect(desktop.page.locator("#opened")).to_have_text("Replays imported: 20 of 21")
    desktop.page.click("#opening a")
    expect(desktop.page.locator("tbody tr")).to_have_count(20)
