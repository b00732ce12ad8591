from playwright.sync_api import expect

CELLS = [(x, y) for x in range(5) for y in range(8)]
FLAGS = " ".join(f"flag/{x}/{y}" for x, y in CELLS)


def flag_all_cells(game_page):
    for point in [game_page.get_cell_center(*cell) for cell in CELLS]:
        game_page.page.mouse.click(*point, button="right")


def test_moves_made_during_a_request_go_together_in_the_next(desktop):
    desktop.open_board()
    held_routes, request_urls = [], []
    desktop.page.route("**/flag/0/0", lambda route: held_routes.append(route))
    desktop.page.on("request", lambda request: request_urls.append(request.url))
    flag_all_cells(desktop)
    desktop.wait_until(lambda: held_routes)
    held_routes[0].continue_()
    assert desktop.pause_and_get_moves() == FLAGS
    assert sum("/flag/" in url for url in request_urls) <= 2


def test_a_lost_connection_shows_a_notice_and_loses_nothing(desktop):
    desktop.open_board()
    desktop.context.set_offline(True)
    flag_all_cells(desktop)
    expect(desktop.page.get_by_role("alert")).to_contain_text("connection is lost")
    desktop.context.set_offline(False)
    assert desktop.pause_and_get_moves() == FLAGS
    expect(desktop.page.get_by_role("alert")).to_have_count(0)


def test_a_move_whose_response_is_lost_is_not_doubled(desktop):
    desktop.open_board()
    desktop.page.route("**/flag/0/0", lambda route: (route.fetch(), route.abort()), times=1)
    flag_all_cells(desktop)
    expect(desktop.page.locator(".flag")).to_have_count(40)
    assert desktop.pause_and_get_moves() == FLAGS


def test_a_stale_tab_catches_up_and_says_so(desktop):
    desktop.open_board()
    desktop.post("/new", preset="beginner")
    desktop.post("/flag/8/8")
    desktop.get_cell(0, 0).click()
    desktop.expect_cell_class(8, 8, "flag")
    expect(desktop.page.locator("#unmade")).to_contain_text("1 move was not made")
    desktop.get_cell(7, 7).click(button="right")
    assert desktop.pause_and_get_moves() == "flag/8/8 flag/7/7"


def test_saving_waits_for_the_moves_before_it(desktop):
    desktop.open_board()
    held_routes = []
    desktop.page.route("**/flag/0/3", lambda route: held_routes.append(route))
    desktop.get_cell(0, 3).click(button="right")
    desktop.click_menu_item("Save for later")
    desktop.wait_until(lambda: held_routes)
    held_routes[0].continue_()
    desktop.page.get_by_role("button", name="Resume").click()
    desktop.expect_cell_class(0, 3, "flag")


def test_another_tabs_move_is_not_taken_for_ones_own(desktop):
    desktop.open_board()
    desktop.page.route(
        "**/flag/0/0", lambda route: (desktop.post("/flag/4/4"), route.abort()), times=1
    )
    desktop.get_cell(0, 0).click(button="right")
    expect(desktop.page.locator("#message")).to_contain_text("that move was not made")
    assert desktop.pause_and_get_moves() == "flag/4/4"


def test_a_link_waits_for_the_moves_before_it(desktop):
    desktop.open_board()
    held_routes = []
    desktop.page.route("**/flag/0/0", lambda route: held_routes.append(route))
    flag_all_cells(desktop)
    desktop.page.get_by_role("link", name="You").click()
    desktop.wait_until(lambda: held_routes)
    held_routes[0].continue_()
    desktop.page.wait_for_url("**/history")
    assert desktop.load_stored_game().moves == 40


def test_what_waits_in_the_queue_acts_on_the_board_that_it_finds(desktop):
    desktop.open_board("dig/0/0")
    held_routes = []
    desktop.page.route("**/restart", lambda route: held_routes.append(route))
    desktop.page.keyboard.press("F2")
    desktop.page.keyboard.type("hh")
    desktop.wait_until(lambda: held_routes)
    held_routes[0].continue_()
    expect(desktop.page.locator("#coach")).to_contain_text("guess")
    assert desktop.load_stored_game().options.unranked_reason == "imported"
    assert desktop.pause_and_get_moves() == ""
