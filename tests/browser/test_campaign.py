from playwright.sync_api import expect

from tests.web.campaign.helpers import list_proven_moves


def tap_to_win(game_page):
    expect(game_page.page.locator("#play")).to_have_attribute("data-status", "playing")
    game_page.page.wait_for_load_state()
    game_page.wait_for_double_tap_timeout()
    for move in list_proven_moves(game_page.load_stored_game().game):
        game_page.get_cell(*move.split("/")[1:]).tap()
    expect(game_page.page.locator("#banner")).to_contain_text("You won!")


def test_a_new_player_goes_from_a_lesson_through_two_stages(open_page):
    phone = open_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    page = phone.page
    page.goto("/learn")
    expect(page.locator("#stage-2")).to_be_disabled()
    page.get_by_role("link", name="Start").tap()
    expect(phone.get_cell(0, 0)).to_have_attribute("tabindex", "0")
    for cell in (2, 4), (3, 3), (3, 4):
        phone.get_cell(*cell).tap()
    page.get_by_role("link", name="Next lesson").tap()
    expect(page.locator("h1")).to_have_text("Flag the mines")
    expect(phone.get_cell(0, 0)).to_have_attribute("tabindex", "0")
    page.get_by_label("Flag", exact=True).check()
    for cell in (0, 0), (0, 1), (1, 4):
        phone.get_cell(*cell).tap()
    page.get_by_role("button", name="Play stage 1").tap()
    tap_to_win(phone)
    expect(page.locator("#stage-result")).to_contain_text("No mistakes (star earned)")
    expect(page.get_by_role("link", name="Next lesson")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Next stage").tap()
    expect(page.locator("#banner")).to_have_count(0)
    assert phone.load_stored_game().options.stage == 2


def test_a_stale_banner_asks_before_it_abandons_another_game(desktop):
    desktop.post("/campaign/1")
    for move in list_proven_moves(desktop.load_stored_game().game):
        desktop.post(f"/{move}")
    desktop.open_game()
    desktop.post("/new", preset="expert")
    game = desktop.post("/dig/4/4")
    desktop.page.get_by_role("button", name="Next stage").click()
    expect(desktop.page.locator("h1")).to_have_text("Give up the game in progress?")
    assert desktop.get("/game")["id"] == game["id"]


def test_a_double_click_starts_a_stage_without_an_error(desktop):
    desktop.page.goto("/campaign")
    desktop.page.locator("#stage-1").dblclick()
    expect(desktop.page.locator("#play")).to_have_attribute("data-status", "playing")
    assert desktop.load_stored_game().moves == 1


def test_nothing_covers_the_next_stage_button_in_a_short_banner(open_page):
    phone = open_page(viewport={"width": 360, "height": 560}, has_touch=True, is_mobile=True)
    phone.post("/campaign/1")
    phone.post("/hint")
    for move in list_proven_moves(phone.load_stored_game().game)[:-1]:
        phone.post(f"/{move}")
    phone.open_game()
    tap_to_win(phone)
    # The banner ignores the pointer while it appears, so this must be polled.
    is_topmost = """button => {
        const { x, y, width, height } = button.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === button;
    }"""
    phone.wait_until(lambda: phone.page.locator("#next-stage").evaluate(is_topmost))
