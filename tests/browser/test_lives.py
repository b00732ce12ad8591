"""Lives and automatic flags on the game page."""

from playwright.sync_api import expect

from app.engine import Action, Move
from app.solver.safe_closure import compute_safe_closure


def start_game(desktop, **fields):
    """Start a no-guess game that its first dig does not win, and return the stored game."""
    while True:
        desktop.post("/new", preset="intermediate", mode="no-guess", **fields)
        if desktop.post("/dig/8/8")["status"] == "playing":
            desktop.open_game()
            return desktop.load_stored_game().game


def test_a_hit_is_explained_and_restart_restores_the_lives(desktop):
    game, page = start_game(desktop, lives="3"), desktop.page
    mine = game.grid.list_cells(game.layout.mines)[0]
    desktop.get_cell(*mine).click()
    expect(page.locator("#coach")).to_contain_text("2 lives left. A mistake")
    expect(page.locator("#lives-left")).to_have_text("2")
    desktop.get_cell(*mine).click(button="right")
    assert desktop.get_cell(*mine).get_attribute("class") == "exploded"
    page.click("#restart")
    expect(page.locator("#lives-left")).to_have_text("3")
    expect(page.locator("#coach")).to_have_count(0)


def test_automatic_flags_are_drawn_before_the_server_responds(desktop):
    game, page = start_game(desktop, auto_flag="yes"), desktop.page
    desktop.flush_requests()
    page.route("**/dig/**", lambda _route: None)
    initial_flags = game.flags
    for cell in game.grid.list_cells(compute_safe_closure(game).cells):
        if game.get_dug_cells(move := Move(Action.DIG, *cell)):
            desktop.get_cell(*cell).click()
            game = game.play(move)
        if game.flags != initial_flags:
            break
    flagged_ids = page.locator("#rows .flag").evaluate_all("cells => cells.map(cell => cell.id)")
    assert flagged_ids == [f"c{x}-{y}" for x, y in game.grid.list_cells(game.flags)]
    expect(page.locator("#mines-left")).to_have_text(str(game.mines_left))


def test_an_automatic_flag_stays_drawn_without_a_prefetch(desktop):
    def remove_prefetch(route):
        response = route.fetch()
        route.fulfill(response=response, json=response.json() | {"prefetch": None})

    desktop.page.route("**/game?*", remove_prefetch)
    while not (game := start_game(desktop, auto_flag="yes")).flags:
        pass
    cell = desktop.get_cell(*game.grid.list_cells(game.flags)[0])
    cell.click(button="right")
    assert cell.get_attribute("class") == "flag"
    desktop.page.unroute_all(behavior="wait")  # A handler must not outlive its page.
