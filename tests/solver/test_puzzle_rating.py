from itertools import pairwise
from random import Random
from statistics import mean

import pytest

from app.solver.coach import hint
from app.solver.odds import probabilities
from app.solver.orientations import ORIENTATION_COUNT
from app.solver.puzzles.bank import choose_puzzle, load_bank
from app.solver.puzzles.difficulty import compute_difficulty
from tests.solver.reference_solver import find_simplest_technique
from tests.solver.simulated_players import can_solve, list_guess_outcomes, simulate_player


def test_the_bank_is_sorted_and_has_no_duplicates():
    bank = load_bank()
    assert list(bank) == sorted(bank)
    assert len({puzzle.rows for puzzle in bank}) == len(bank)


def test_a_stored_difficulty_follows_from_the_proof():
    """If this fails, run `python -m scripts.build_puzzle_bank`."""
    for puzzle in load_bank()[::45]:
        odds = probabilities(puzzle.to_position())
        assert compute_difficulty(odds, hint(odds.position, odds).steps) == puzzle.difficulty
        assert odds.position.flags & ~odds.mines == 0
        assert 0 < mean(list_guess_outcomes(puzzle.rows, puzzle.mines)) <= 0.25


def test_every_orientation_is_a_distinct_puzzle_with_the_same_technique():
    puzzle = choose_puzzle(1300, (), Random(1))
    variants = [puzzle._replace(orientation=index).to_lines() for index in range(ORIENTATION_COUNT)]
    assert len(set(map(tuple, variants))) == ORIENTATION_COUNT
    assert len({find_simplest_technique(lines, puzzle.mines) for lines in variants}) == 1


@pytest.mark.parametrize("difficulty", range(600, 2800, 300))
def test_a_chosen_puzzle_is_near_the_target_and_not_excluded(difficulty):
    rng, excluded_rows = Random(1), set()
    for _ in range(20):
        puzzle = choose_puzzle(difficulty, excluded_rows, rng)
        assert abs(puzzle.difficulty - difficulty) < 100
        assert puzzle.rows not in excluded_rows
        excluded_rows.add(puzzle.rows)


def test_the_easiest_puzzles_need_one_clue_and_the_hardest_more_than_three():
    bank = load_bank()
    assert all(can_solve(puzzle.rows, puzzle.mines, 1) for puzzle in bank[:20])
    assert not any(can_solve(puzzle.rows, puzzle.mines, 3) for puzzle in bank[-5:])


def test_the_rating_orders_players_by_depth_of_reasoning_and_settles():
    histories = [simulate_player(depth, 90, Random(depth)) for depth in (1, 2, 3)]
    for weaker, stronger in pairwise(histories):
        assert max(weaker[40:]) < min(stronger[40:])
    for ratings in histories:
        changes = [abs(after - before) for before, after in pairwise(ratings)]
        assert mean(changes[-30:]) < mean(changes[:5]) / 3
        assert abs(mean(ratings[40:65]) - mean(ratings[65:])) < 100
