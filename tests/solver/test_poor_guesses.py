from random import Random

import pytest
from hypothesis import assume, given, settings

from app.engine import PRESETS, Action, Game, Move
from app.engine.layout import generate_random_layout
from app.solver import best_guess, probabilities
from app.solver.review import Verdict, count_mistakes, evaluate_move, review_moves
from tests.boards import parse_layout, parse_moves
from tests.solver import brute_force
from tests.solver.positions import small_layouts

SPARSE_ROWS = " ........" * 3 + " *.*.*.*." + " ........" * 2


def evaluate_dig(game, cell):
    return evaluate_move(game, Move(Action.DIG, *cell))


def test_a_guess_far_riskier_than_the_best_is_a_mistake():
    layout = parse_layout("*....... *.*..... **......" + SPARSE_ROWS)
    moves = parse_moves("dig/1/1 dig/0/1")
    (evaluation,) = review_moves(Game.from_layout(layout), moves).evaluations
    best = best_guess(Game.from_layout(layout).play(moves[0]).position)
    assert (evaluation.verdict, evaluation.risk) == (Verdict.FORCED_GUESS, pytest.approx(5 / 8))
    assert (evaluation.better.cell, evaluation.better.risk) == (best.cell, pytest.approx(4 / 63))
    assert count_mistakes(Game.from_layout(layout), moves) == 1


def test_a_guess_slightly_riskier_than_the_best_is_not_a_mistake():
    layout = parse_layout("*....... ........ ........" + SPARSE_ROWS)
    assert (
        count_mistakes(Game.from_layout(layout), parse_moves("dig/1/1 dig/0/1")) == 0
    )  # 1/8 against 4/63


@pytest.mark.parametrize("extra_dig", ["", "dig/8/7"])
def test_an_isolated_fifty_fifty_is_never_poor(extra_dig):
    layout = parse_layout("*.*..... ..*..... ..*..... ........" + SPARSE_ROWS)
    moves = parse_moves(f"dig/2/0 {extra_dig} dig/0/1")
    last = review_moves(Game.from_layout(layout), moves).evaluations[-1]
    assert (last.verdict, last.risk, last.better) == (
        Verdict.FORCED_GUESS,
        pytest.approx(0.5),
        None,
    )


@settings(max_examples=150)
@given(small_layouts())
def test_poor_guesses_in_endgames_agree_with_brute_force(board):
    layout, opened = board
    game = Game(layout.grid, layout.mines.bit_count(), layout, opened)
    assume(opened and len(brute_force.list_layouts(game.position)) <= 40)
    risks = brute_force.compute_risks(game.position)
    if len(risks) > 11 or min(risks.values()) == 0:
        return
    win_chances, best = brute_force.compute_win_chances(game.position), best_guess(game.position)
    for cell in (cell for cell, risk in risks.items() if risk < 1):
        win_chance_loss = round(max(win_chances.values()) - win_chances[cell], 9)
        is_riskier = round(risks[cell] - best.risk, 9) >= 0.1
        better = evaluate_dig(game, cell).better
        if better:
            assert better.cell == best.cell
            assert win_chance_loss >= 0.1 or (is_riskier and win_chance_loss)
        elif win_chance_loss >= 0.1 or (is_riskier and win_chance_loss):
            assert brute_force.is_best_in_isolated_region(game.position, cell, win_chances)


def test_a_player_who_follows_the_best_guess_makes_no_mistake():
    rng, guess_count = Random(1), 0
    for _ in range(12):
        game = Game.from_layout(generate_random_layout(PRESETS["expert"], rng, (3, 3))).play(
            Move(Action.DIG, 3, 3)
        )
        while not game.over:
            cells = game.grid.list_cells(probabilities(game.position).safe)
            if not cells:
                cells = [best_guess(game.position).cell]
                assert not evaluate_dig(game, cells[0]).is_mistake
                guess_count += 1
            for cell in cells:
                game = game if game.over else game.play(Move(Action.DIG, *cell))
    assert guess_count > 12
