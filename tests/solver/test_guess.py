from dataclasses import replace
from math import log
from random import Random

import pytest
from hypothesis import assume, given, settings

from app.engine import PRESETS, Grid, Position, Setup
from app.solver import best_guess, probabilities
from app.solver.budget import MAX_POSITION_WORK, Budget
from app.solver.errors import ImpossibleCount
from app.solver.guess import Reason, ranking
from app.solver.guess.endgame import Endgame
from app.solver.guess.fifty_fifty import compute_fifty_fifty_risks
from app.solver.guess.lookahead import Lookahead
from tests.solver import brute_force
from tests.solver.positions import generate_forced_guess_positions, parse_position, small_positions

COVERED_ROWS = " " + " ".join(["........"] * 6)


@pytest.mark.slow
@settings(max_examples=200)
@given(small_positions())
def test_endgame_win_chances_match_brute_force(position):
    assume(len(brute_force.list_layouts(position)) <= 40 and position.covered.bit_count() <= 11)
    expected_chances = brute_force.compute_win_chances(position)
    guess = best_guess(position, runners_up=3)
    assert guess.win_chance == pytest.approx(max(expected_chances.values()))
    for candidate in guess, *guess.next_best:
        assert candidate.win_chance == pytest.approx(expected_chances[candidate.cell])
        assert candidate.risk == pytest.approx(brute_force.compute_risks(position)[candidate.cell])
    win_chances = [candidate.win_chance for candidate in (guess, *guess.next_best)]
    assert win_chances == sorted(win_chances, reverse=True)


def test_two_fifty_fifties_have_a_win_chance_of_one_quarter():
    guess = best_guess(Position.parse("1..\n1..", mines=2))
    assert (guess.risk, guess.win_chance, guess.reason) == (0.5, 0.25, Reason.FIFTY_FIFTY)


def test_an_isolated_fifty_fifty_is_preferred_to_a_safer_cell():
    # Three mines in the third column isolate the two cells in the corner.
    position = parse_position("........ 14...... 25......" + COVERED_ROWS, mines=14)
    guess = best_guess(position)
    assert guess.reason is Reason.FIFTY_FIFTY
    assert (guess.risk, guess.win_chance) == (pytest.approx(0.5), None)
    assert guess.lowest_risk < 0.2


def test_a_safe_cell_is_the_best_guess_and_an_unflagged_one_is_preferred():
    guess = best_guess(parse_position("F0. ... ...", mines=1))
    assert (guess.cell, guess.risk, guess.win_chance) == ((0, 2), 0, 1)
    assert guess.reason is Reason.SAFE


def test_there_is_no_guess_when_only_mines_are_left():
    assert best_guess(parse_position("1.", mines=1)) is None


def test_an_impossible_position_is_rejected():
    with pytest.raises(ImpossibleCount):
        best_guess(parse_position("1..", mines=3))


@pytest.mark.parametrize(("rows", "cols", "mines"), [(16, 30, 99), (255, 255, 13_000)])
def test_the_first_guess_on_a_covered_board_is_a_corner(rows, cols, mines):
    guess = best_guess(Position(Grid.from_size(rows, cols), mines, 0, (0, 0, 0, 0)))
    assert guess.cell[0] in (0, rows - 1)
    assert guess.cell[1] in (0, cols - 1)
    assert guess.risk == pytest.approx(mines / rows / cols)


def test_a_flag_only_breaks_ties():
    position = Position(Grid.from_size(9, 9), 10, 0, (0, 0, 0, 0))
    first = best_guess(position)
    second = best_guess(replace(position, flags=position.grid.get_mask(*first.cell)))
    assert second.cell in {(0, 0), (0, 8), (8, 0), (8, 8)} - {first.cell}


def test_a_flagged_cell_is_not_preferred_to_its_mirror_image():
    position = parse_position("......... ......... ..1......" + " ........." * 6, mines=10)
    x, y = best_guess(position).cell
    assert x != y
    assert best_guess(replace(position, flags=position.grid.get_mask(x, y))).cell == (y, x)


@settings(max_examples=100)
@given(small_positions())
def test_progress_probability_matches_brute_force(position):
    odds, all_layouts = probabilities(position), brute_force.list_layouts(position)
    undecided = odds.known.get_undecided(position)
    if odds.safe or not undecided:
        return
    covered = brute_force.split_position(position)[1]
    for candidate in Lookahead(odds, Budget(MAX_POSITION_WORK)).rank_cells(undecided, 3):
        safe_layouts = [mines for mines in all_layouts if candidate.cell not in mines]
        groups = brute_force.partition_layouts(safe_layouts, [candidate.cell])
        progress_count = sum(
            len(group) for group in groups if covered.difference([candidate.cell], *group)
        )
        assert candidate.progress == pytest.approx(progress_count / len(safe_layouts), abs=0.005)


@pytest.mark.slow
def test_each_further_dig_of_lookahead_wins_more_solved_endgames():
    safest_total = one_dig_total = two_dig_total = 0
    for position in generate_forced_guess_positions(Setup(7, 7, 12), 400, Random(1)):
        odds = probabilities(position)
        if not log(12) < odds.log_layout_count < log(400):
            continue
        undecided = odds.known.get_undecided(position)
        lookahead = Lookahead(odds, Budget(MAX_POSITION_WORK))
        endgame = Endgame(odds, Budget(MAX_POSITION_WORK))
        safest = min(position.grid.list_cells(undecided), key=odds.__getitem__)
        cells = (
            safest,
            lookahead.rank_cells(undecided, 1)[0].cell,
            lookahead.select_best(undecided).cell,
        )
        chances = [endgame.compute_win_chance(position.grid.get_mask(*cell)) for cell in cells]
        safest_total += chances[0]
        one_dig_total += chances[1]
        two_dig_total += chances[2]
    assert safest_total < one_dig_total < two_dig_total


def test_fifty_fifty_risk_matches_brute_force():
    position = parse_position(".... 24.. ....", mines=5)
    all_layouts, boundary = brute_force.list_layouts(position), {(0, 2), (1, 2)}
    isolated_layouts = [
        mines for mines in all_layouts if mines & {(0, 0), (0, 1), *boundary} == {(0, 0), *boundary}
    ]
    risks = compute_fifty_fifty_risks(probabilities(position), Budget(MAX_POSITION_WORK))
    assert 0 < risks[0] == pytest.approx(len(isolated_layouts) / len(all_layouts))


def test_a_cell_with_fifty_fifty_risk_is_preferred_to_a_safer_cell():
    guess = best_guess(
        parse_position(".1..... ..223.. ..101.. ..101.. ..211.. ....... .......", 12)
    )
    assert (guess.cell, guess.reason) == ((0, 0), Reason.TOSS)
    assert guess.risk > guess.lowest_risk


def test_a_cell_with_high_progress_is_preferred_to_a_safer_cell():
    guess = best_guess(
        parse_position("....... ....... ..212.. ..201.. ..101.. .2211.. .......", 12)
    )
    assert (guess.cell, guess.reason) == ((5, 0), Reason.PROSPECTS)
    assert guess.risk > guess.lowest_risk
    assert guess.progress > 0.9


@pytest.fixture(scope="module")
def expert_positions():
    return generate_forced_guess_positions(PRESETS["expert"], 25, Random(1))


def test_runners_up_does_not_change_the_best_guess(expert_positions):
    for position in expert_positions:
        guess, odds = best_guess(position, runners_up=3), probabilities(position)
        assert replace(guess, next_best=()) == best_guess(position)
        candidates = [guess, *guess.next_best]
        assert len({candidate.cell for candidate in candidates}) == len(candidates) <= 4
        assert all(0 < candidate.risk == odds[candidate.cell] < 1 for candidate in candidates)


@pytest.mark.parametrize("work", [0, 3_000, 30_000])
def test_the_best_candidate_so_far_is_returned_when_the_budget_is_exceeded(
    expert_positions, work, monkeypatch
):
    for name in "MAX_REGION_WORK", "MAX_ENDGAME_WORK", "MAX_LOOKAHEAD_WORK":
        monkeypatch.setattr(ranking, name, work)
    for position in expert_positions:
        guess = best_guess(position, runners_up=3)
        assert 0 < guess.risk == probabilities(position)[guess.cell] < 1
        if not work:
            assert guess.risk == pytest.approx(guess.lowest_risk)
