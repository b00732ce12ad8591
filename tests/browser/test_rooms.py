"""Rooms, with several browser contexts at once."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_no_axe_violations
from tests.web.rooms.helpers import load_game, win_board

READ_CELLS = "[...document.querySelectorAll('[role=gridcell]')].map((cell) => cell.className)"


def enter_room(game_page, path):
    """Load the room's page, and wait for its prefetched numbers and its event stream."""
    page = game_page.page
    page.goto("about:blank")  # A response to the previous page must not match.
    with (
        page.expect_response(lambda it: "x-prefetch" in it.request.headers) as prefetch,
        page.expect_response(f"**{path}/events"),  # An earlier signal would never arrive.
    ):
        page.goto(path)
    prefetch.value.finished()
    page.evaluate("new Promise(requestAnimationFrame)")


def open_room(maker, *guests):
    """Return the path and the game of a no-guess room that is open on each page."""
    path = f"/rooms/{maker.post('/rooms', preset='expert', mode='no-guess', name='Ann')['code']}"
    for guest in guests:
        guest.post(f"{path}/join", name="Bo")
    for game_page in (maker, *guests):
        enter_room(game_page, path)
    return path, load_game(maker.database, path)


def list_numbered_cells(game):
    return game.grid.list_cells(game.layout.safe & ~game.layout.zeros & ~game.opened)


def list_frontier_mines(game):
    return game.grid.list_cells(game.layout.mines & game.grid.dilate_mask(game.opened))


def expect_open(game_page, game, cell):
    game_page.expect_cell_class(*cell, f"n{game.layout.get_number(*cell)}")


def test_a_room_from_its_form_to_the_next_board(desktop, phone):
    maker, guest = desktop.page, phone.page
    maker.goto("/rooms")
    assert_no_axe_violations(maker)
    maker.get_by_label("Lives").select_option("2")
    maker.get_by_role("button", name="Intermediate").dblclick()
    expect(maker.locator("#news .qr")).to_be_visible()
    path = f"/rooms/{maker.url.rpartition('/')[2]}"
    guest.goto(maker.locator("#first-link").input_value())
    guest.get_by_label("Your name").fill("<b>Bo</b>")
    guest.keyboard.press("Enter")
    expect(guest.locator("#roster .own")).to_be_attached()
    expect(maker.locator("#roster")).to_contain_text("<b>Bo</b>")
    expect(maker.locator("#news")).to_be_hidden()
    enter_room(phone, path)
    game = load_game(desktop.database, path)
    safe, mines = list_numbered_cells(game), list_frontier_mines(game)

    desktop.get_cell(*safe[0]).click()
    expect_open(phone, game, safe[0])
    expect(guest.locator(".pointer")).to_have_attribute("data-cell", "c{}-{}".format(*safe[0]))
    phone.get_cell(*mines[0]).tap()
    expect(maker.locator("#hit")).to_contain_text("<b>Bo</b> hit a mine")
    expect(maker.locator("#lives")).to_have_text("1")
    expect(guest.locator("#coach")).to_be_visible()
    maker.get_by_role("link", name="Why?").click()
    expect(maker.locator("#coach")).to_be_visible()
    assert_no_axe_violations(maker)

    desktop.get_cell(*mines[1]).click()
    expect(guest.locator("#banner")).to_contain_text("No lives left.")
    expect(maker.locator("#banner tbody tr").first).to_have_text("1Player 1101")
    assert_no_axe_violations(guest)
    guest.get_by_role("button", name="Next board").tap()
    expect(maker.locator("#banner")).to_have_count(0)
    expect(maker.locator("#lives")).to_have_text("2")
    expect(guest.locator("#lives")).to_have_text("2")
    guest.wait_for_load_state()
    assert maker.evaluate(READ_CELLS) == guest.evaluate(READ_CELLS)

    # The new board replaces the commands, which closes an open confirmation.
    expect(maker.get_by_text("Replay of the last board")).to_be_attached()
    maker.locator("#more > summary").click()
    maker.get_by_text("Remove 2").click()
    maker.get_by_role("button", name="Remove for good").click()
    expect(guest.locator("#message")).to_contain_text("removed you")


def test_a_ping_by_mouse_keyboard_and_touch_digs_nothing(desktop, phone):
    path, _game = open_room(desktop, phone)
    desktop.get_cell(0, 0).click(modifiers=["Shift"])
    expect(phone.page.locator(".ping.colour-1")).to_have_attribute("data-cell", "c0-0")
    desktop.page.keyboard.press("ArrowRight")
    desktop.page.keyboard.press("p")
    expect(phone.page.locator("#announcer")).to_have_text("Ann points at row 1, column 2.")
    phone.page.get_by_label("Ping").tap()
    phone.get_cell(1, 0).tap()
    expect(desktop.page.locator(".ping.colour-2")).to_have_attribute("data-cell", "c1-0")
    expect(phone.page.locator("#tool-dig")).to_be_checked()
    assert desktop.get(path)["moves"] == 1


def test_moves_show_at_once_and_survive_an_outage_and_a_reload(desktop, phone):
    path, game = open_room(desktop, phone)
    safe, mine = list_numbered_cells(game), list_frontier_mines(game)[0]
    desktop.page.on("dialog", lambda dialog: dialog.accept())
    desktop.context.route("**/moves", lambda route: route.abort())
    desktop.get_cell(*safe[0]).click()
    desktop.get_cell(*mine).click(button="right")
    phone.get_cell(*safe[-1]).tap()
    expect_open(desktop, game, safe[-1])
    expect_open(desktop, game, safe[0])
    desktop.expect_cell_class(*mine, "flag")
    expect(desktop.page.locator("#offline")).to_be_visible()
    assert desktop.get(path)["moves"] == 2
    desktop.page.reload()
    desktop.expect_cell_class(*mine, "flag")
    desktop.context.unroute("**/moves")
    phone.expect_cell_class(*mine, "flag")
    expect_open(phone, game, safe[0])
    assert desktop.get(path)["moves"] == 4


def test_unsent_moves_are_discarded_after_a_sign_out(desktop):
    desktop.create_account()
    path, game = open_room(desktop)
    stale_cell, fresh_cell = game.grid.list_cells(game.layout.mines)[:2]
    desktop.page.on("dialog", lambda dialog: dialog.accept())
    desktop.context.route("**/moves", lambda route: route.abort())
    desktop.get_cell(*stale_cell).click(button="right")
    expect(desktop.page.locator("#offline")).to_be_visible()
    desktop.post("/logout")
    desktop.post(f"{path}/join", name="Bo")
    enter_room(desktop, path)
    desktop.context.unroute("**/moves")
    with desktop.page.expect_response("**/moves"):
        desktop.get_cell(*fresh_cell).click(button="right")
    stored_game = load_game(desktop.database, path)
    assert stored_game.grid.list_cells(stored_game.flags) == [fresh_cell]


def test_a_drawn_chord_opens_its_cells_though_a_teammate_removes_the_flag(desktop, open_page):
    teammate = open_page()
    path, game = open_room(desktop)
    teammate.post(f"{path}/join")
    grid, layout = game.grid, game.layout
    number = next(
        cell
        for cell in list_numbered_cells(game)
        if grid.get_neighbours(*cell) & layout.safe & ~game.opened
    )
    mines = grid.list_cells(grid.get_neighbours(*number) & layout.mines)
    flags = " ".join(f"flag/{x}/{y}" for x, y in mines)
    teammate.post(f"{path}/moves", moves="dig/{}/{} ".format(*number) + flags)
    enter_room(desktop, path)
    release = desktop.hold_request("**/moves")
    desktop.get_cell(*number).click()
    teammate.post(f"{path}/flag/{{}}/{{}}".format(*mines[0]), set="no")
    release()
    targets = grid.get_neighbours(*number) & layout.safe
    desktop.wait_until(lambda: not targets & ~load_game(desktop.database, path).opened)
    assert desktop.get(path)["lives"] == 3


def test_a_flag_that_a_teammate_has_only_just_set_is_not_undone(desktop, open_page):
    teammate = open_page()
    desktop.page.clock.install()
    path, game = open_room(desktop, teammate)
    mine = list_frontier_mines(game)[0]
    desktop.pause_clock()
    teammate.post(f"{path}/flag/{{}}/{{}}".format(*mine))
    desktop.expect_cell_class(*mine, "flag")
    desktop.page.mouse.click(*desktop.get_cell_center(*mine), button="right")
    desktop.expect_cell_class(*mine, "flag")
    desktop.page.clock.run_for(500)
    desktop.page.mouse.click(*desktop.get_cell_center(*mine), button="right")
    desktop.expect_cell_class(*mine, "covered")


def test_playback_draws_the_frames_that_the_server_renders(desktop, open_page):
    path, game = open_room(desktop)
    flagged = list_numbered_cells(game)[0]
    moves = "dig/{0}/{1} flag/{2}/{3} unflag/{2}/{3}".format(
        *list_frontier_mines(game)[0], *flagged
    )
    desktop.post(f"{path}/moves", moves=moves)
    move_count = win_board(desktop, path)["moves"]
    desktop.page.get_by_role("link", name="Replay").click()
    expect(desktop.page.locator(".pointer")).to_have_count(1)
    assert_no_axe_violations(desktop.page)
    unscripted = open_page(java_script_enabled=False).page
    for move in (3, move_count - 1, 1):
        desktop.page.locator("#position").fill(str(move))
        unscripted.goto(f"{path}/replays/1?move={move}")
        assert desktop.page.evaluate(READ_CELLS) == unscripted.evaluate(READ_CELLS)
    desktop.page.locator("#playback").click()
    expect(desktop.page.locator("#caption")).to_have_text(
        f"Move {move_count} of {move_count} · Ann"
    )


def test_a_room_works_without_javascript(desktop, open_page):
    path, game = open_room(desktop)
    guest = open_page(java_script_enabled=False)
    guest.page.goto(path)
    guest.page.get_by_role("button", name="Join").click()
    safe, mines = list_numbered_cells(game), list_frontier_mines(game)
    guest.get_cell(*safe[0]).click()
    expect_open(guest, game, safe[0])
    guest.get_cell(*mines[0]).click()
    guest.page.get_by_role("link", name="Why?").click()
    expect(guest.page.locator("#coach")).to_be_visible()
    guest.page.locator("#tool-flag").check()
    guest.get_cell(*mines[1]).click()
    expect(guest.page.locator("#tool-flag")).to_be_checked()
    desktop.expect_cell_class(*mines[1], "flag")
