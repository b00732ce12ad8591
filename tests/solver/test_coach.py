from random import Random

import pytest
from hypothesis import given, settings

from app.engine import PRESETS, Action, Game, Move, Setup
from app.engine.setup import Level
from app.solver.coach import hint, prove_cell
from app.solver.constraints.deductions import Rule
from app.solver.errors import ImpossibleCount, ImpossibleNumber
from app.solver.guess import best_guess
from app.solver.no_guess import no_guess_layout
from app.solver.proofs.steps import CitedNumber, MineCountComparison, PairComparison, Pattern
from tests.solver import brute_force
from tests.solver.positions import generate_scattered_position, parse_position, small_positions
from tests.solver.proof_checker import check_proof


def compute_checked_hint(board_text, mines):
    position = parse_position(board_text, mines)
    result = hint(position)
    check_proof(position, result)
    return result


def list_rules(result):
    return [step.rule for step in result.steps]


@pytest.mark.slow
@settings(max_examples=500)
@given(small_positions())
def test_a_hint_proves_a_safe_cell_or_returns_the_best_guess(position):
    result, risks = hint(position), brute_force.compute_risks(position)
    flags = set(position.grid.list_cells(position.flags))
    safe = {cell for cell, risk in risks.items() if risk == 0}
    assert set(result.wrong_flags) == flags & safe
    assert set(position.grid.list_cells(result.correct_flags)) == {
        cell for cell in flags if risks[cell] == 1
    }
    check_proof(position, result)
    assert bool(result.steps) == bool(safe)
    if safe:
        assert result.cell in (safe - flags or safe)
    else:
        assert result.cell == best_guess(position).cell
        assert result.guess.risk == pytest.approx(risks[result.cell])


@pytest.mark.parametrize("seed", range(30))
def test_proofs_are_valid_with_scattered_numbers(seed):
    position = generate_scattered_position(8, 8, 16, 14, Random(seed))
    check_proof(position, hint(position))


def assert_hints_win(setup, rng, level=None):
    first_dig = rng.randrange(setup.rows), rng.randrange(setup.cols)
    game = Game.from_layout(no_guess_layout(setup, first_dig, rng, level)).play(
        Move(Action.DIG, *first_dig)
    )
    while not game.over:
        result = hint(game.position)
        assert result.steps
        check_proof(game.position, result, use_brute_force=False)
        game = game.play(Move(Action.DIG, *result.cell))
    assert game.won


@pytest.mark.parametrize("setup", [*PRESETS.values(), Setup(9, 9, 26), Setup(12, 12, 47)])
def test_following_hints_wins_every_no_guess_game(setup):
    rng = Random(1)
    for _ in range(2000 // setup.grid.size):
        assert_hints_win(setup, rng)


@pytest.mark.parametrize("level", Level)
def test_following_hints_wins_at_every_level(level):
    rng = Random(1)
    for _ in range(5):
        assert_hints_win(PRESETS["beginner"], rng, level)


@settings(max_examples=200)
@given(small_positions())
def test_every_certain_cell_has_a_valid_proof(position):
    for cell, risk in brute_force.compute_risks(position).items():
        proof = prove_cell(position, cell)
        assert (proof is not None) == (risk in (0, 1))
        if proof:
            check_proof(position, proof)
            assert proof.is_mine == (risk == 1)
            assert cell in (proof.steps[-1].mines if risk else proof.steps[-1].safe)


def test_an_open_cell_has_no_proof():
    assert prove_cell(parse_position("1.", mines=1), (0, 0)) is None


@pytest.mark.parametrize(
    ("board_text", "mines", "pattern", "expected_mines"),
    [
        ("... 121 000", 2, "1-2-1", {(0, 0), (0, 2)}),
        (".10 .20 .10", 2, "1-2-1", {(0, 0), (2, 0)}),
        (".... 1221 0000", 2, "1-2-2-1", {(0, 1), (0, 2)}),
        ("... 232 1F1 111", 3, "1-2-1", {(0, 0), (0, 2)}),
    ],
)
def test_a_line_pattern_is_one_named_step(board_text, mines, pattern, expected_mines):
    (step,) = compute_checked_hint(board_text, mines).steps
    assert (step.pattern, set(step.mines)) == (pattern, expected_mines)


def test_a_group_comparison_is_preferred_to_a_proof_by_contradiction():
    (step,) = compute_checked_hint(".2. ... .3. .1.", mines=3).steps
    assert len(step.justification.minuends + step.justification.subtrahends) == 3


def test_consecutive_full_deductions_are_merged_into_one_step():
    result = compute_checked_hint(".432 .... .4..", mines=6)
    assert list_rules(result) == [Rule.FULL, Rule.COUNT_SAFE]


def test_single_numbers_are_preferred_and_redundant_steps_are_removed():
    result = compute_checked_hint("1.1..... 111..... ........", mines=4)
    assert list_rules(result) == [Rule.FULL, Rule.SATISFIED]


def test_a_correct_flag_saves_a_step():
    assert list_rules(compute_checked_hint("1F1..... 111..... ........", mines=4)) == [
        Rule.SATISFIED
    ]


def test_an_unproven_flag_is_ignored():
    result = compute_checked_hint("1F. 1..", mines=2)
    assert (result.steps, result.correct_flags, result.wrong_flags) == ((), 0, ())


def test_the_only_safe_cell_is_returned_even_if_flagged():
    result = compute_checked_hint("1.1F.", mines=2)
    assert result.cell == (0, 3)
    assert result.wrong_flags == ((0, 3),)


@pytest.mark.parametrize(
    ("board_text", "mines", "pattern"),
    [("... .11", 1, Pattern.ONE_ONE), ("... 1.2", 2, Pattern.ONE_TWO), (".... .13.", 3, None)],
)
def test_the_patterns_of_two_numbers_are_named(board_text, mines, pattern):
    (step,) = compute_checked_hint(board_text, mines).steps
    assert (step.rule, step.justification.pattern) == (Rule.PAIR, pattern)


@pytest.mark.parametrize(
    ("board_text", "mines", "violated_type", "too_many"),
    [
        ("...1 1.3. .1..", 3, CitedNumber, True),
        ("... .32 .2.", 3, CitedNumber, False),
        ("..2.. ..3.. ..... .1.3.", 8, PairComparison, True),
        (".21.. ...2.", 3, MineCountComparison, True),
        ("..1. .1..", 2, MineCountComparison, False),
    ],
)
def test_a_proof_by_contradiction_reports_the_violated_constraint(
    board_text, mines, violated_type, too_many
):
    (step,) = compute_checked_hint(board_text, mines).steps
    assert (step.rule, type(step.justification.violated), step.justification.too_many_mines) == (
        Rule.CASE,
        violated_type,
        too_many,
    )
    assert step.uses_mine_count == (violated_type is MineCountComparison)


def test_a_proof_by_contradiction_can_be_nested():
    (step,) = compute_checked_hint("... 3.. .3.", mines=4).steps
    assert Rule.CASE in [substep.rule for substep in step.justification.chain]


def test_the_mine_count_can_prove_mines_in_an_intermediate_step():
    assert list_rules(compute_checked_hint("... 1.1", mines=2))[0] is Rule.COUNT_MINES


def test_the_mine_count_is_used_when_no_other_rule_applies():
    (step,) = compute_checked_hint("1... 1...", mines=1).steps
    assert (step.rule, len(step.cited_cells), step.uses_mine_count) == (Rule.COUNT_SAFE, 1, True)
    assert len(step.safe) == 4


def test_there_is_no_guess_when_only_mines_are_left():
    result = compute_checked_hint("1.", mines=1)
    assert (result.steps, result.guess, result.cell) == ((), None, None)


@pytest.mark.parametrize(
    ("board_text", "mines", "error_type"),
    [("0...4 .....", 4, ImpossibleNumber), ("0...2 .....", 1, ImpossibleCount)],
)
def test_an_impossible_position_is_rejected_even_if_a_deduction_applies(
    board_text, mines, error_type
):
    with pytest.raises(error_type):
        hint(parse_position(board_text, mines))
