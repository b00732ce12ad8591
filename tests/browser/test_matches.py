import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from app.clock import DAY_MS
from app.services.matches.matchmaking import COMPUTER_DELAY_MS
from app.storage.database import Database, build_default_url
from app.storage.tables.matchmaking import match_tickets
from tests.game_client import list_winning_moves
from tests.servers import start_gunicorn

DISABLE_HEARTBEATS = "window.fetch = () => new Promise(() => {});"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    url = build_default_url(tmp_path_factory.mktemp("matches"))
    with start_gunicorn(url, workers=1, module_name="tests.browser.match_app") as server:
        yield server.port, Database(url)


def set_computer_delay(game_page, delay_ms):
    assert game_page.post("/test/computer-delay", delay_ms=delay_ms) == {}


def list_presence_deadlines(database):
    with database.read() as connection:
        return connection.scalars(select(match_tickets.c.present_until)).all()


def find_opponent(game_page, preset="beginner"):
    game_page.page.goto(f"/matchmaking?preset={preset}")
    game_page.page.get_by_role("button", name="Find an opponent").dblclick()


def wait_for_board(game_page):
    # `wait_for_url` would raise if a stream's redirect aborted a form's navigation.
    expect(game_page.page.locator("#play")).to_have_attribute("data-status", "playing")
    game_page.page.wait_for_load_state()


def get_match_code(game_page):
    return game_page.load_stored_game().options.challenge


def hit_mine(game_page):
    game = game_page.load_stored_game().game
    game_page.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).click()


def test_two_players_meet_see_their_ratings_and_agree_on_a_rematch(desktop, phone):
    set_computer_delay(desktop, DAY_MS)
    find_opponent(phone)
    expect(phone.page.get_by_role("heading", name="Looking for an opponent")).to_be_visible()
    find_opponent(desktop)
    wait_for_board(desktop)
    wait_for_board(phone)
    first_code = get_match_code(phone)
    hit_mine(phone)
    expect(phone.page.locator("#banner")).to_contain_text("Not decided yet")
    expect(phone.page.locator("#banner .primary:visible")).to_have_text("To the race")
    first_move, *next_moves = list_winning_moves(desktop.load_stored_game().game)
    desktop.post(f"/{first_move}", then=" ".join(next_moves))
    expect(phone.page.locator(".match-result")).to_have_text(
        re.compile(r"You lost the match.*\d+\? −\d+")
    )
    desktop.page.reload()
    expect(desktop.page.locator(".match-result")).to_contain_text("You won the match")
    desktop.page.get_by_role("button", name="Rematch").click()
    expect(phone.page.locator(".match-offer")).to_contain_text("offers a rematch")
    phone.page.get_by_role("button", name="Accept").click()
    phone.wait_until(lambda: get_match_code(desktop) == get_match_code(phone) != first_code)
    for game_page in (desktop, phone):
        wait_for_board(game_page)


def test_a_closed_tab_is_no_opponent_and_the_computer_steps_in(desktop, phone):
    set_computer_delay(desktop, DAY_MS)
    phone.page.add_init_script(DISABLE_HEARTBEATS)  # One could overtake the report of absence.
    find_opponent(phone, "intermediate")
    expect(phone.page.locator("#waiting")).to_be_visible()
    phone.page.wait_for_load_state()
    deadlines = list_presence_deadlines(phone.database)
    phone.page.goto("/about")
    phone.wait_until(lambda: list_presence_deadlines(phone.database) != deadlines)
    set_computer_delay(desktop, COMPUTER_DELAY_MS)
    find_opponent(desktop, "intermediate")
    wait_for_board(desktop)
    computer_lane = desktop.page.locator("#rivals .lane", has_text="Computer")
    expect(computer_lane.locator(".result")).to_have_text(re.compile(r"^[1-9]\d*%$"))
    hit_mine(desktop)
    expect(desktop.page.locator(".match-result")).to_contain_text("You lost the match")
    set_computer_delay(desktop, DAY_MS)
    desktop.page.get_by_role("link", name="Play again").click()
    desktop.page.get_by_role("button", name="Cancel").click()
    expect(desktop.page.get_by_role("button", name="Find an opponent")).to_be_visible()
    assert desktop.get("/matchmaking")["status"] == "idle"
