"""The boards of a seed, one game against the engine, and the statistics of many."""

import random
import sys
from math import sqrt
from statistics import mean, pstdev

import numpy as np
import pytest

from app.bench import solvers
from app.bench.boards import BoardSeries, choose_default_first_dig
from app.bench.errors import GameError
from app.bench.play import play_game
from app.bench.replays import build_game_state
from app.bench.tally import Tally
from app.engine import PRESETS, Action, Game, GameOptions, Layout, Mode, Move, Setup

# The first dig, at (0, 0), opens three columns. Digging (0, 6) opens the last three.
LAYOUT = Layout.from_lines(["...*...", ".......", "...*..."])
SERIES = BoardSeries(Setup(3, 7, 2), GameOptions(Mode.CLASSIC), (0, 0), seed=7)


def build_series(mode=Mode.CLASSIC, setup=PRESETS["beginner"], seed=7):
    options = GameOptions(mode)
    return BoardSeries(setup, options, choose_default_first_dig(setup, options), seed)


def play_games(series, solver, game_count):
    numbers = range(1, game_count + 1)
    return [play_game(series, number, series.generate_layout(number), solver) for number in numbers]


def play_answers(*answers):
    remaining_answers = list(answers)
    played = play_game(SERIES, 12, LAYOUT, lambda _: remaining_answers.pop(0))
    assert not remaining_answers
    return played.won


@pytest.mark.parametrize(
    ("mode", "expected_first_dig", "expected_results"),
    [
        (Mode.CLASSIC, (3, 3), {"opening"}),
        (Mode.NO_GUESS, (4, 4), {"opening"}),
        (Mode.TOURNAMENT, (0, 0), {"opening", "number"}),
        (Mode.ORIGINAL, (0, 0), {"opening", "number", "mine"}),
    ],
)
def test_the_boards_follow_the_mode(mode, expected_first_dig, expected_results):
    series = build_series(mode)
    assert series.first_dig == expected_first_dig
    start = series.setup.grid.get_mask(*series.first_dig)
    layouts = [series.generate_layout(number) for number in range(1, 51)]
    assert expected_results == {
        "mine" if start & layout.mines else "opening" if start & layout.zeros else "number"
        for layout in layouts
    }
    assert len(set(layouts)) == 50
    assert build_series(mode).generate_layout(50) == layouts[-1]
    assert build_series(mode, seed=8).generate_layout(49) not in layouts


@pytest.mark.parametrize(
    ("answers", "expected_won"),
    [
        ([(0, 6), (1, 3)], True),
        ([[0, 6], {(1, 3)}], True),
        ([[(0, 6), (2, 6), (0, 6), (1, 4)], (1, 3)], True),
        ([np.array([[0, 6], [1, 3]])], True),
        ([np.array([0, 6]), (np.int64(1), np.int64(3))], True),
        ([[(0, 6), (1, 3), (0, 3)]], True),
        ([[(0, 6), (0, 3), (1, 3)]], False),
        ([(2, 3)], False),
    ],
)
def test_cells_are_dug_in_order_until_the_game_ends(answers, expected_won):
    assert play_answers(*answers) is expected_won


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        ((1, 1), "(1, 1), which is already open"),
        ([(0, 6), (0, 3), (1, 1)], "(1, 1), which is already open"),
        ((3, 0), "(3, 0), which is outside the board. x is the row, from 0 to 2"),
        ((0, 7), "(0, 7), which is outside the board"),
        ((cell for cell in [(0, 6)]), "<generator object <genexpr> at"),
        ((0, -1), "(0, -1), which is outside the board"),
        *(
            (answer, f"{answer!r}. It must return a cell")
            for answer in (None, [], 5, "06", b"\0\6", (0.0, 6.0), (0, 6, 1), [None], {0: 1, 6: 1})
        ),
    ],
)
def test_an_invalid_answer_is_reported_with_the_game_and_the_seed(answer, expected_text):
    with pytest.raises(GameError) as raised:
        play_answers(answer)
    assert f"In game 12 of seed 7, the solver returned {expected_text}" in str(raised.value)
    assert "--seed 7 --game 12" in str(raised.value)


@pytest.mark.parametrize(
    ("solver", "expected_text"),
    [(lambda _: 1 / 0, "ZeroDivisionError"), (lambda _: sys.exit(0), "SystemExit: 0")],
)
def test_an_exception_is_reported_with_only_the_solvers_frames(solver, expected_text):
    with pytest.raises(GameError, match="In game 12 of seed 7, the solver raised") as raised:
        play_game(SERIES, 12, LAYOUT, solver)
    assert expected_text in str(raised.value)
    assert "in <lambda>" in str(raised.value)
    assert "in play_game" not in str(raised.value)


def test_positions_and_results_match_the_engine_playing_one_cell_at_a_time():
    series, results = build_series(Mode.ORIGINAL, Setup(6, 7, 4)), set()

    def choose_random_cells(position):
        nonlocal game
        assert position == game.position
        covered = position.grid.list_cells(position.covered)
        cells = random.choices(covered, k=3)
        for cell in cells:
            game = game if game.over else game.play(Move(Action.DIG, *cell))
        return cells

    for number in range(1, 301):
        layout = series.generate_layout(number)
        game = Game.from_layout(layout).play(Move(Action.DIG, *series.first_dig))
        won, digs = play_game(series, number, layout, choose_random_cells)
        assert (game.over, game.won) == (True, won)
        assert build_game_state(series, number, digs).game == game
        results.add(won)
    assert results == {True, False}


def test_the_builtin_solver_wins_most_beginner_games_and_every_no_guess_one():
    assert sum(game.won for game in play_games(build_series(), solvers.choose_cells, 200)) >= 188
    no_guess_games = play_games(build_series(Mode.NO_GUESS), solvers.choose_cells, 50)
    assert all(game.won for game in no_guess_games)


def test_the_builtin_solver_plays_on_when_the_odds_exceed_its_budget(monkeypatch):
    monkeypatch.setattr(solvers, "MAX_POSITION_WORK", 1000)
    games = play_games(build_series(setup=PRESETS["intermediate"]), solvers.choose_cells, 20)
    assert {game.won for game in games} == {True, False}


def test_the_error_of_the_difference_is_that_of_the_paired_results():
    pairs = [(True, True)] * 40 + [(True, False)] * 3 + [(False, True)] * 9 + [(False, False)] * 48
    tally = Tally()
    for pair in pairs:
        tally.add_game(*pair)
    for estimate, samples in (
        (tally.win_rate, [int(won) for won, _ in pairs]),
        (tally.builtin_win_rate, [int(builtin_won) for _, builtin_won in pairs]),
        (tally.difference, [won - builtin_won for won, builtin_won in pairs]),
    ):
        assert estimate == pytest.approx((mean(samples), pstdev(samples) / sqrt(len(pairs))))
