from random import Random
from statistics import median

import pytest
from sqlalchemy import func, select

from app.engine import Action, Game
from app.services.matches.creation import plan_match
from app.solver import probabilities
from app.solver.computer.play import play_game
from app.storage.tables import players
from tests.web.matches.helpers import (
    dig_safe_cells,
    get_rating,
    get_result,
    load_computer_game,
    pair_with_computer,
    start_match,
)


@pytest.fixture
def openings(monkeypatch):
    monkeypatch.setattr("app.services.game_factory.rng", Random(1))
    return [plan_match("beginner").opening for _ in range(60)]


def get_computer_row(viewer, code):
    (row,) = [row for row in viewer.get(f"/c/{code}")["standings"] if row["computer"]]
    return row


def test_every_dig_but_a_slip_is_provably_safe(openings):
    for opening in openings[:10]:
        state = play_game(opening, 1500, Random(2))
        game = opening.game
        for move in state.history[1 : state.moves - state.game.lost]:
            assert move.action is Action.DIG
            assert probabilities(game.position)[move.x, move.y] == 0
            game = Game.play(game, move)


def test_a_higher_rating_is_faster_and_slips_are_occasional(openings):
    rng, times = Random(3), []
    for rating in (1000, 1500, 2500):
        games = [play_game(opening, rating, rng) for opening in openings]
        wins = [game for game in games if game.game.won]
        assert 0.7 * len(games) < len(wins) < len(games) + (rating > 1500)
        times.append(median(game.elapsed_ms for game in wins))
    assert times[0] > 1.5 * times[1] > 4.5 * times[2]


@pytest.mark.usefixtures("flawless_computer")
def test_the_computer_is_labelled_and_advances_with_the_clock(player, clock, database):
    code = pair_with_computer(player, clock)
    assert not get_computer_row(player, code)["started"]
    start_match(code, clock, player)
    elapsed_ms = load_computer_game(database, code).elapsed_ms
    clock.seconds += elapsed_ms // 2000
    row = get_computer_row(player, code)
    assert 0 < row["progress"] < 1
    assert (row["name"], row["outcome"], row["elapsed_ms"]) == ("Computer", None, None)
    assert get_result(player, code) == (None, None)
    clock.seconds += elapsed_ms // 2000 + 2
    row = get_computer_row(player, code)
    assert (row["place"], row["outcome"], row["elapsed_ms"]) == (1, "won", elapsed_ms)
    assert get_result(player, code) == ("lost", "finish")
    assert "1,Computer,won" in player.get_page(f"/c/{code}.csv")
    with database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(players)) == 1


@pytest.mark.usefixtures("flawless_computer")
def test_the_computer_follows_the_players_rating(player, clock):
    code = start_match(pair_with_computer(player, clock), clock, player)
    assert player.get(f"/matches/{code}")["opponent_rating"] == 1500
    player.win_game()
    rematch = player.post(f"/matches/{code}/rematch")["rematch"]
    opponent_rating = player.get(f"/matches/{rematch}")["opponent_rating"]
    assert opponent_rating > 1500
    assert abs(opponent_rating - get_rating(player)["rating"]) <= 25


@pytest.mark.usefixtures("flawless_computer")
def test_a_result_reaches_the_leaderboard_though_its_player_never_returns(player, other, clock):
    player.post("/player", name="Ann")
    start_match(pair_with_computer(player, clock), clock, player)
    dig_safe_cells(player, 1)
    clock.seconds += 3600
    (row,) = other.get("/leaderboard/ratings")["players"]
    assert (row["name"], row["games"]) == ("Ann", 1)
    assert row["rating"] < 1500


def test_never_starting_against_the_computer_is_not_rated(player, clock):
    code = pair_with_computer(player, clock)
    clock.seconds += 3600
    assert get_result(player, code) == ("unrated", "aborted")


def test_a_person_cannot_pose_as_the_computer(code, player, other):
    other.post("/player", name="COMPUTER")
    assert not any(row["computer"] for row in player.get(f"/c/{code}")["standings"])
    assert "Player “COMPUTER”" in player.get_page(f"/c/{code}")
