"""Who is sent the racers' boards, and how much of them."""

import re

import pytest

from app.web.races.live_boards import MAX_BOARD_COUNT, MAX_COLS, MAX_ROWS
from tests.game_client import GameClient, list_winning_moves
from tests.web.races.helpers import create_race, get_stream_state, start_race

VIEWS = ("", "page", "projector", "opponents", "notice")
sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def get_boards(clock):
    def get_boards_by_name(viewer, link, view):
        clock.seconds += 2  # The cached snapshot expires.
        return {board["name"]: board for board in get_stream_state(viewer, link, view)["boards"]}

    return get_boards_by_name


def assert_no_cells(viewer, link):
    """Look for a row of an Intermediate board in every page and stream of the race."""
    paths = ["", "/projector", ".csv", *(f"/events?view={view}" for view in VIEWS)]
    for path in paths:
        assert not re.search(r'"[0-8.FX]{16}"', viewer.get_page(link + path)), path


def test_a_finished_racer_watches_the_others_move(race, player, other, get_boards):
    player.lose_game()
    for _ in range(2):
        grid = other.play_moves(list_winning_moves(other.load_stored_game())[:1])["grid"]
        for view in ("page", "opponents"):
            boards = get_boards(player, race, view)
            assert {name: board["lines"] for name, board in boards.items()} == {"Bo": grid}
    other.lose_game()
    marks = "".join(get_boards(player, race, "page")["Bo"]["lines"])
    assert (marks.count("X"), marks.count("*")) == (1, 0)


def test_nobody_who_can_still_play_is_sent_a_cell(
    app, lobby, owner, player, other, clock, get_boards
):
    absent, stranger, latecomer = (GameClient(app) for _ in range(3))
    absent.post(f"{lobby}/join", name="Cy")
    owner.post(f"{lobby}/boards", show="yes")
    race = start_race(lobby, owner, clock, player, other, latecomer)
    player.lose_game()
    assert "Bo" in get_boards(owner, race, "projector")
    assert "Bo" in get_boards(player, race, "page")
    for viewer in (other, absent, stranger, latecomer):
        assert_no_cells(viewer, race)
    other.post("/save")
    clock.seconds += 1
    assert_no_cells(other, race)
    with pytest.raises(AssertionError):
        assert_no_cells(player, race)


def test_the_projector_shows_games_in_progress_only_while_its_option_is_on(
    race, owner, player, get_boards
):
    player.win_game()
    assert get_boards(owner, race, "projector") == get_boards(owner, race, "page") == {}
    player.post(f"{race}/boards", 403, show="yes")
    owner.post(f"{race}/boards", show="yes")
    assert list(get_boards(owner, race, "projector")) == ["Bo"]
    assert get_boards(player, race, "projector") == {}
    assert "The room can see" in owner.get_page(f"{race}/projector")
    owner.post(f"{race}/boards", show="no")
    assert get_boards(owner, race, "projector") == {}


def test_an_owner_who_has_shown_the_boards_cannot_join_that_round(race, owner):
    for choice in ("yes", "no"):
        owner.post(f"{race}/boards", show=choice)
        assert "show the boards" in owner.post(race, 409)["error"]
    rematch = "/c/" + owner.post(f"{race}/rematch")["code"]
    owner.post(f"{rematch}/boards", show="yes")
    owner.post(f"{rematch}/join", 409)
    assert "Start the countdown" in owner.get_page(rematch)
    owner.post(f"{rematch}/boards", show="no")  # The lobby has shown nothing.
    owner.post(f"{rematch}/join")


def test_a_playing_owners_projector_waits_for_the_end_of_their_game(
    lobby, owner, player, clock, get_boards
):
    owner.post(f"{lobby}/join", name="Host")
    owner.post(f"{lobby}/boards", show="yes")
    race = start_race(lobby, owner, clock, owner, player)
    clock.seconds += 1
    assert_no_cells(owner, race)
    owner.lose_game()
    assert list(get_boards(owner, race, "projector")) == ["Ann"]
    rematch = "/c/" + owner.post(f"{race}/rematch")["code"]
    start_race(rematch, owner, clock, player)
    for link in (race, rematch):
        assert_no_cells(owner, link)


@sqlite_only
def test_a_hidden_players_board_is_not_shown(database, race, player, other, get_boards):
    other.post("/player", name="Zebedee")
    player.lose_game()
    assert len(get_boards(player, race, "page")) == 1
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE players SET unlisted = true WHERE name = 'Zebedee'")
    assert get_boards(player, race, "page") == {}


@sqlite_only
def test_a_large_race_on_a_large_board_sends_parts_of_a_few_boards(app, owner, clock, get_boards):
    link = create_race(owner, preset="custom", rows=100, cols=100, mines=2000, mode="classic")
    racers = [GameClient(app) for _ in range(MAX_BOARD_COUNT + 3)]
    start_race(link, owner, clock, *racers)
    racers[0].lose_game()
    game = racers[1].load_stored_game()
    x, y = game.grid.list_cells(game.required_layout.mines)[-1]
    # The dig takes the lead. Among tied racers, any may be left out.
    leading_dig = "dig/{}/{}".format(*game.grid.list_cells(game.layout.safe & ~game.opened)[0])
    racers[1].play_moves([leading_dig, f"flag/{x}/{y}"])
    boards = get_boards(racers[0], link, "page")
    assert len(boards) == MAX_BOARD_COUNT
    assert {(len(board["lines"]), len(board["lines"][0])) for board in boards.values()} == {
        (MAX_ROWS, MAX_COLS)
    }
    marks = [board["lines"][board["latest"][0]][board["latest"][1]] for board in boards.values()]
    assert marks.count("F") == 1
