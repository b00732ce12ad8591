import tracemalloc
from dataclasses import replace
from random import Random

import pytest

from app.engine import Action, Game, Grid, Layout, Move, Position, Setup
from app.engine.grid import iter_indices
from app.engine.layout import generate_random_layout, sample_cells
from app.solver.budget import Budget
from app.solver.coach import hint
from app.solver.constraints.propagation import NO_KNOWN_CELLS, KnownCells
from app.solver.errors import ImpossibleCount, TooTangled
from app.solver.odds import compute_odds, probabilities
from app.solver.proofs.search import find_proof
from app.solver.review import Verdict, evaluate_move
from tests.solver.positions import (
    build_position,
    generate_lattice_board,
    generate_scattered_position,
)
from tests.solver.proof_checker import check_proof


def is_odd_cell(x, y):
    return x % 2 and y % 2


@pytest.fixture(scope="module")
def intractable_board():
    return generate_lattice_board(60, 1200, is_odd_cell, Random(1))


def test_an_intractable_position_raises_with_the_known_cells(intractable_board):
    layout, position = intractable_board
    with pytest.raises(TooTangled) as exc_info:
        probabilities(position)
    assert 0 != exc_info.value.safe == exc_info.value.safe & layout.safe
    assert 0 != exc_info.value.mines == exc_info.value.mines & layout.mines


def test_an_intractable_position_still_gets_a_simple_proof(intractable_board):
    _, position = intractable_board
    result = hint(position)
    assert result.steps
    check_proof(position, result)


def test_hint_raises_for_an_intractable_position_with_no_proof():
    rows = ["." * 61, ".3" * 30 + "."] * 30 + ["." * 61]
    with pytest.raises(TooTangled):
        hint(Position.parse("\n".join(rows), mines=1100))


def test_an_intractable_position_with_too_many_mines_is_impossible(intractable_board):
    _, position = intractable_board
    with pytest.raises(ImpossibleCount):
        probabilities(replace(position, mines=position.covered.bit_count()))


def test_a_guess_in_an_intractable_position_has_an_unknown_verdict(intractable_board):
    layout, position = intractable_board
    game = Game(layout.grid, position.mines, layout, position.opened)
    evaluation = evaluate_move(game, Move(Action.DIG, 30, 30))
    assert (evaluation.verdict, evaluation.risk) == (Verdict.UNKNOWN, None)


@pytest.mark.parametrize("work", [0, 300, 3_000, 10_000, 30_000])
def test_known_cells_are_correct_whenever_the_budget_is_exceeded(work):
    position = generate_scattered_position(16, 30, 130, 110, Random(1))
    odds = probabilities(position)
    with pytest.raises(TooTangled) as exc_info:
        compute_odds(position, NO_KNOWN_CELLS, Budget(work))
    assert not exc_info.value.safe & ~odds.safe
    assert not exc_info.value.mines & ~odds.mines


@pytest.mark.slow
def test_memory_is_bounded_on_the_largest_board():
    _, position = generate_lattice_board(255, 21_000, is_odd_cell, Random(1))
    tracemalloc.start()
    try:
        with pytest.raises(TooTangled):
            probabilities(position)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 40_000_000


def test_half_of_the_largest_board_gets_exact_odds():
    grid = Grid.from_size(255, 255)
    layout = Layout(grid, sample_cells(13_000, grid.all_cells, Random(1)))
    top_half = (1 << 128 * grid.stride) - 1
    opened = layout.compute_flood(layout.safe & top_half, closed=layout.safe)
    odds = probabilities(build_position(layout, opened))
    assert sum(risk for _, risk in odds.items()) == pytest.approx(13_000)


def test_a_proof_does_not_read_the_solved_part_of_a_board_with_no_flags():
    layout = generate_random_layout(Setup(100, 100, 2000), Random(1), (0, 0))
    top_rows = (1 << 80 * layout.grid.stride) - 1
    position = build_position(layout, layout.safe & top_rows)
    target = next(iter_indices(probabilities(position).safe))
    numbers = layout.grid.dilate_mask(position.covered) & position.opened
    # Building a constraint for every number would alone cost 25 work units each.
    proof = find_proof(
        position, NO_KNOWN_CELLS, KnownCells(safe=1 << target), Budget(10 * numbers.bit_count())
    )
    assert target in proof[-1].safe
