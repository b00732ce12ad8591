from playwright.sync_api import expect

from tests.game_client import JSON_HEADERS
from tests.web.learning.test_puzzles import compute_risks
from tests.web.rush.test_rush import find_cell


def start_run(game_page):
    game_page.page.goto("/rush")
    game_page.page.get_by_role("button", name="Start").press("Enter")
    expect(game_page.page.locator("#score")).to_have_text("0")


def get_json(game_page):
    return game_page.context.request.get(game_page.page.url, headers=JSON_HEADERS).json()


def get_answer_cell(game_page, *, is_safe):
    return game_page.get_cell(*find_cell(get_json(game_page), is_safe=is_safe))


def start_scripted_run(game_page):
    game_page.page.clock.install()
    start_run(game_page)
    expect(game_page.get_cell(0, 0)).to_have_attribute("tabindex", "0")


def test_a_run_survives_a_double_tap_and_a_reload_and_explains_its_misses(phone):
    page = phone.page
    start_scripted_run(phone)
    phone.pause_clock()
    get_answer_cell(phone, is_safe=True).tap()
    expect(page.locator("#score")).to_have_text("1")
    get_answer_cell(phone, is_safe=False).tap()  # No time has passed since the puzzle appeared.
    page.clock.resume()
    page.reload()
    expect(page.locator("#score")).to_have_text("1")
    expect(phone.get_cell(0, 0)).to_have_attribute("tabindex", "0")
    for strike_count in range(3):
        expect(page.locator("#strikes")).to_have_text(str(strike_count))
        page.clock.run_for(1000)
        get_answer_cell(phone, is_safe=False).tap()
    expect(page.locator(".misses li")).to_have_count(3)
    page.get_by_role("link", name="See why").first.press("Enter")
    expect(page.locator("#coach")).to_be_visible()


def test_a_click_after_the_input_delay_counts_whatever_its_click_count(desktop):
    page = desktop.page
    start_scripted_run(desktop)
    get_answer_cell(desktop, is_safe=True).click()
    expect(page.locator("#score")).to_have_text("1")
    page.clock.run_for(1000)
    get_answer_cell(desktop, is_safe=True).dispatch_event("click", {"detail": 2})
    expect(page.locator("#score")).to_have_text("2")


def test_an_answer_whose_response_is_lost_counts_once(desktop):
    page = desktop.page
    start_scripted_run(desktop)
    stalled_routes = []

    def drop_response(route):
        route.fetch()
        stalled_routes.append(route)

    cell = get_answer_cell(desktop, is_safe=True)
    page.route(page.url, drop_response, times=1)
    cell.click()
    expect(page.locator("#score")).to_have_text("1")
    assert len(stalled_routes) == 1
    assert get_json(desktop)["answers"] == [True]


def test_the_page_shows_the_result_when_its_clock_runs_out(desktop):
    start_scripted_run(desktop)
    desktop.context.request.post(f"{desktop.page.url}/end")
    desktop.page.clock.fast_forward("03:01")
    expect(desktop.page.locator("#rush-result")).to_be_visible()


def test_a_run_works_without_javascript(open_page):
    game_page = open_page(java_script_enabled=False)
    start_run(game_page)
    get_answer_cell(game_page, is_safe=True).click()
    expect(game_page.page.locator("#score")).to_have_text("1")
    game_page.page.get_by_role("button", name="End the run").click()
    expect(game_page.page.locator("#rush-result")).to_contain_text("New best score")


def test_a_tap_on_a_rated_puzzle_shows_the_new_rating(phone):
    page = phone.page
    page.goto("/learn")
    page.locator("#rated-puzzles").press("Enter")
    expect(phone.get_cell(0, 0)).to_have_attribute("tabindex", "0")
    risks = compute_risks(get_json(phone))
    phone.get_cell(*min(risks, key=risks.get)).tap()
    expect(page.locator("#rating-change")).to_contain_text("+")
