from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine import Position
from app.engine.errors import OutsideBoardError
from app.solver.errors import ImpossibleCount, ImpossibleNumber
from app.solver.odds import probabilities, sweep
from tests.solver import brute_force
from tests.solver.positions import (
    generate_scattered_position,
    mutated_positions,
    parse_position,
    small_positions,
)


def assert_matches_brute_force(position):
    odds, expected = probabilities(position), brute_force.compute_risks(position)
    assert dict(odds.items()) == pytest.approx(expected, abs=1e-9)
    for mask, risk in (odds.safe, 0), (odds.mines, 1):
        expected_cells = {cell for cell in expected if expected[cell] == risk}
        assert set(position.grid.list_cells(mask)) == expected_cells


@settings(max_examples=300)
@given(small_positions())
def test_odds_match_brute_force(position):
    assert_matches_brute_force(position)


@given(small_positions(), st.integers(1, 4))
def test_the_join_tree_after_an_abandoned_sweep_matches_brute_force(position, max_entries):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweep, "_MAX_ENTRIES", max_entries)
        assert_matches_brute_force(position)


@pytest.mark.parametrize("seed", range(5))
def test_odds_of_large_frontiers_satisfy_every_number_and_the_mine_count(seed):
    position = generate_scattered_position(16, 30, 130, 110, Random(seed))
    risks = dict(probabilities(position).items())
    assert sum(risks.values()) == pytest.approx(130)
    for cell, number in brute_force.split_position(position)[0].items():
        neighbours = brute_force.get_neighbours(cell)
        assert sum(risks.get(neighbour, 0) for neighbour in neighbours) == pytest.approx(number)


def test_odds_can_be_read_by_cell_or_by_row():
    odds = probabilities(Position.parse("1..\n1..", mines=2))
    assert odds.to_rows() == [[None, 0.5, 0.5], [None, 0.5, 0.5]]
    assert (odds[0, 0], odds[0, 1], odds[1, 2]) == (None, 0.5, 0.5)
    with pytest.raises(OutsideBoardError):
        odds[0, 3]


@given(small_positions())
def test_flags_are_ignored(position):
    assert probabilities(position).to_rows() == probabilities(replace(position, flags=0)).to_rows()


def test_a_risk_is_never_rounded_to_zero_or_one():
    # The interior is all mines unless the 1s have more than their minimum of 64 mines.
    rows = ["." * 255] * 255
    rows[1] = ".1" * 127 + "."
    odds = probabilities(Position.parse("\n".join(rows), mines=255 * 252 + 64))
    assert (odds.safe, odds.mines) == (0, 0)
    assert all(0 < risk < 1 for _, risk in odds.items())


@settings(max_examples=300)
@given(mutated_positions())
def test_a_position_is_rejected_if_and_only_if_it_is_impossible(position):
    numbers, covered = brute_force.split_position(position)
    partial_layouts, interior = brute_force.list_partial_layouts(numbers, covered)
    if not partial_layouts:
        with pytest.raises(ImpossibleNumber) as exc_info:
            probabilities(position)
        assert numbers[exc_info.value.cell] == exc_info.value.number
    elif not brute_force.list_layouts(position):
        with pytest.raises(ImpossibleCount) as exc_info:
            probabilities(position)
        totals = [len(partial) for partial in partial_layouts]
        assert exc_info.value == ImpossibleCount(
            position.mines, min(totals), max(totals) + len(interior)
        )
    else:
        assert_matches_brute_force(position)


@pytest.mark.parametrize(
    ("text", "conflicting_cells"),
    [
        ("1...4 .....", {(0, 4)}),
        ("........ .1.1.16. ........", {(1, 5), (1, 6)}),
        ("..... .1.1. ..... .1... .5...", {(3, 1), (4, 1)}),
    ],
)
def test_the_reported_number_is_part_of_the_contradiction(text, conflicting_cells):
    with pytest.raises(ImpossibleNumber) as exc_info:
        probabilities(parse_position(text, mines=6))
    assert exc_info.value.cell in conflicting_cells
