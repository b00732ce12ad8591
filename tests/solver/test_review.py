from functools import reduce
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine import PRESETS, Action, Game, Move
from app.engine.layout import sample_cells
from app.solver.no_guess import no_guess_layout
from app.solver.odds import probabilities
from app.solver.review import (
    InferenceLevel,
    MoveEvaluation,
    Verdict,
    count_mistakes,
    evaluate_move,
    review_moves,
)
from tests.boards import parse_layout, parse_moves, play_game
from tests.solver import brute_force
from tests.solver.positions import (
    NO_GUESS_BOARD,
    NO_GUESS_MOVES,
    UNDECIDED_BOARD,
    UNDECIDED_MOVES,
    generate_won_game,
    small_layouts,
)

WALL_BOARD = """
    *.*.*
    .....
    .....
"""


def get_verdict_and_risk(game, move, **options):
    evaluation = evaluate_move(game, move, **options)
    return evaluation.verdict, evaluation.risk


def evaluate_dig(board_text, cell):
    """Evaluate a dig on `board_text`: `*` is a mine, `.` a covered cell and `o` an open cell."""
    layout = parse_layout(board_text)
    opened = layout.grid.parse_mask(board_text.split(), "o")
    game = Game(layout.grid, layout.mines.bit_count(), layout, opened)
    return get_verdict_and_risk(game, Move(Action.DIG, *cell))


def test_first_digs_flags_and_no_op_moves_are_not_evaluated():
    moves = parse_moves("flag/0/0 dig/2/0 dig/2/0 dig/0/0 chord/1/4 dig/0/1")
    assert review_moves(play_game(WALL_BOARD), moves).evaluations == (
        MoveEvaluation(5, (0, 1), Verdict.SAFE, 0, inference_level=InferenceLevel.CONTRADICTION),
    )


def test_digging_a_certain_mine_is_a_blunder():
    assert get_verdict_and_risk(play_game(WALL_BOARD, "dig/2/0"), Move(Action.DIG, 0, 0)) == (
        Verdict.BLUNDER,
        1,
    )


def test_a_chord_is_evaluated_as_one_move():
    game = play_game(WALL_BOARD, "dig/2/0 flag/0/0 flag/0/1")
    assert get_verdict_and_risk(game, Move(Action.CHORD, 1, 1)) == (Verdict.BLUNDER, 1)
    game = play_game("*.. ... ..*", "dig/0/1 flag/0/0")
    assert get_verdict_and_risk(game, Move(Action.CHORD, 0, 1)) == (
        Verdict.FORCED_GUESS,
        pytest.approx(0.8),
    )


def test_a_chord_on_both_cells_of_a_fifty_fifty_is_a_blunder():
    game = play_game("*..*..*. ........ ........", "dig/2/0 flag/0/2")
    assert get_verdict_and_risk(game, Move(Action.CHORD, 1, 1)) == (Verdict.BLUNDER, 1)


@pytest.mark.parametrize("dig", ["dig/0/0", "dig/2/0"])
def test_a_first_dig_that_could_lose_is_a_forced_guess(dig):
    moves = parse_moves(f"flag/1/1 {dig}")
    (evaluation,) = review_moves(play_game(WALL_BOARD), moves, safe_start=False).evaluations
    assert (evaluation.move, evaluation.verdict) == (1, Verdict.FORCED_GUESS)
    assert evaluation.risk == pytest.approx(3 / 15)
    assert count_mistakes(Game.from_layout(parse_layout(WALL_BOARD)), moves, safe_start=False) == 0


@pytest.mark.parametrize(
    ("board_text", "cell"),
    [
        ("*. oo oo o. *o", (0, 0)),  # no safe cell is adjacent
        ("*. .. oo", (0, 0)),  # each adjacent safe cell touches both of its cells
        (".o .o oo *. .. .* ..", (3, 0)),  # so does each adjacent undecided cell
    ],
)
def test_a_fifty_fifty_taken_early_is_forced(board_text, cell):
    assert evaluate_dig(board_text, cell) == (Verdict.FORCED_GUESS, pytest.approx(0.5))


def test_a_fifty_fifty_that_a_safe_cell_would_decide_is_needless():
    assert evaluate_dig("*.. oo. oo.", (0, 0)) == (Verdict.NEEDLESS_GUESS, pytest.approx(0.5))


def test_a_guess_that_the_final_mine_count_would_decide_is_needless():
    # The left end has one mine or two. Digging the safe cell on the right determines which.
    verdict, _ = evaluate_dig(".o*o.*oo*o..*..", (0, 0))
    assert verdict is Verdict.NEEDLESS_GUESS
    verdict, _ = evaluate_dig(".o*o.*oo*o.", (0, 0))
    assert verdict is Verdict.SAFE


@pytest.mark.parametrize(
    ("board_text", "cell"),
    [
        ("*.*. ..oo", (0, 0)),
        ("o..**. o.o*.o", (0, 4)),
    ],
)
def test_a_guess_is_forced_if_the_safe_cells_constrain_only_other_cells(board_text, cell):
    assert evaluate_dig(board_text, cell)[0] is Verdict.FORCED_GUESS


def test_a_guess_is_needless_if_distant_safe_cells_can_change_its_risk():
    board_text = """
        o*.....*....*.......o
        .....................
        ...*.....*.....*.....
    """
    assert evaluate_dig(board_text, (1, 1)) == (Verdict.NEEDLESS_GUESS, pytest.approx(1 / 3))


def test_a_guess_is_needless_if_only_the_actual_layout_gives_evidence():
    layout, moves = parse_layout(NO_GUESS_BOARD), parse_moves(NO_GUESS_MOVES)
    fatal = review_moves(Game.from_layout(layout), moves).evaluations[-1]
    assert (fatal.verdict, fatal.risk) == (Verdict.NEEDLESS_GUESS, pytest.approx(0.5))
    assert count_mistakes(Game.from_layout(layout), moves) == 1


@pytest.mark.parametrize("seed", range(5))
def test_every_guess_on_a_no_guess_board_is_needless(seed):
    layout = no_guess_layout(PRESETS["intermediate"], (0, 0), Random(seed))
    game, verdicts = Game.from_layout(layout).play(Move(Action.DIG, 0, 0)), set()
    while not game.over:
        odds = probabilities(game.position)
        fifty_fifty_cells = [cell for cell, risk in odds.items() if risk == pytest.approx(0.5)]
        verdicts |= {
            evaluate_move(game, Move(Action.DIG, *cell)).verdict for cell in fifty_fifty_cells[:2]
        }
        game = game.play(Move(Action.DIG, *game.grid.list_cells(odds.safe)[0]))
    assert verdicts == {Verdict.NEEDLESS_GUESS}


def test_an_incomplete_search_gives_an_unknown_verdict_that_keeps_its_risk():
    layout, moves = parse_layout(UNDECIDED_BOARD), parse_moves(UNDECIDED_MOVES)
    part = review_moves(Game.from_layout(layout), moves)
    assert [evaluation.verdict for evaluation in part.evaluations] == [
        Verdict.SAFE,
        Verdict.UNKNOWN,
    ]
    assert part.survival_probability == pytest.approx(0.5)
    assert part.accuracy_bounds == (0.5, 1)
    assert count_mistakes(Game.from_layout(layout), moves) is None


@pytest.mark.parametrize("work", [0, 1_000, 10_000, 30_000, 100_000, 1_000_000])
def test_no_budget_makes_an_avoidable_guess_forced(work):
    *earlier_moves, guess = parse_moves(NO_GUESS_MOVES)
    game = reduce(Game.play, earlier_moves, Game.from_layout(parse_layout(NO_GUESS_BOARD)))
    (evaluation,) = review_moves(game, [guess], work=work).evaluations
    assert evaluation.verdict in (Verdict.UNKNOWN, Verdict.NEEDLESS_GUESS)


def test_a_first_dig_that_hit_a_mine_is_evaluated_despite_safe_start():
    assert get_verdict_and_risk(play_game(WALL_BOARD), Move(Action.DIG, 0, 0), safe_start=True) == (
        Verdict.FORCED_GUESS,
        pytest.approx(3 / 15),
    )


def compute_expected_result(position, dug):
    layouts = brute_force.list_layouts(position)
    risk = sum(bool(mines & dug) for mines in layouts) / len(layouts)
    if risk in (0, 1):
        return Verdict.BLUNDER if risk else Verdict.SAFE, risk
    is_needless = brute_force.can_safe_digs_change_risk(
        layouts, brute_force.split_position(position)[1], dug
    )
    return Verdict.NEEDLESS_GUESS if is_needless else Verdict.FORCED_GUESS, pytest.approx(risk)


@pytest.mark.slow
@settings(max_examples=100)
@given(small_layouts())
def test_verdicts_on_digs_agree_with_brute_force(board):
    layout, opened = board
    game = Game(layout.grid, layout.mines.bit_count(), layout, opened)
    for cell in game.grid.list_cells(game.position.covered):
        result = get_verdict_and_risk(game, Move(Action.DIG, *cell), safe_start=False)
        assert result == compute_expected_result(game.position, {cell})


@settings(max_examples=100)
@given(small_layouts(), st.randoms(use_true_random=True))
def test_verdicts_on_chords_agree_with_brute_force(board, rng):
    layout, opened = board
    grid = layout.grid
    for cell in grid.list_cells(opened):
        flags = sample_cells(layout.get_number(*cell), grid.get_neighbours(*cell) & ~opened, rng)
        game = Game(grid, layout.mines.bit_count(), layout, opened, flags)
        chord = Move(Action.CHORD, *cell)
        if dug := set(grid.list_cells(game.get_dug_cells(chord))):
            assert get_verdict_and_risk(game, chord) == compute_expected_result(game.position, dug)


@pytest.mark.parametrize("seed", range(3))
def test_an_expert_game_fits_in_one_part_and_matches_move_by_move_verdicts(seed):
    layout, moves = generate_won_game(PRESETS["expert"], Random(seed))
    full_review = review_moves(Game.from_layout(layout), moves)
    assert full_review.next_start is None
    assert [evaluation.move for evaluation in full_review.evaluations] == list(range(1, len(moves)))
    for evaluation in full_review.evaluations[::5]:
        result = get_verdict_and_risk(
            reduce(Game.play, moves[: evaluation.move], Game.from_layout(layout)),
            moves[evaluation.move],
        )
        assert result == (evaluation.verdict, pytest.approx(evaluation.risk))
    assert count_mistakes(Game.from_layout(layout), moves) == sum(
        bool(evaluation.better) for evaluation in full_review.evaluations
    )


def test_concatenated_parts_equal_the_full_review():
    layout, moves = generate_won_game(PRESETS["expert"], Random(5))
    parts = [review_moves(Game.from_layout(layout), moves, work=15_000)]
    while parts[-1].next_start is not None:
        start = parts[-1].next_start
        game = reduce(Game.play, moves[:start], Game.from_layout(layout))
        parts.append(review_moves(game, moves, start, work=15_000))
    assert len(parts) > 1
    verdicts = [
        (evaluation.move, evaluation.verdict) for part in parts for evaluation in part.evaluations
    ]
    assert verdicts == [
        (evaluation.move, evaluation.verdict)
        for evaluation in review_moves(Game.from_layout(layout), moves).evaluations
    ]


def test_a_review_advances_with_a_zero_budget():
    part = review_moves(
        play_game(WALL_BOARD, "dig/2/0"), parse_moves("dig/2/0 dig/0/1 dig/0/2"), start=1, work=0
    )
    assert part.evaluations == (MoveEvaluation(1, (0, 1), Verdict.UNKNOWN, None),)
    assert part.next_start == 2


def test_mistakes_are_blunders_and_needless_guesses():
    layout = parse_layout(".*.*.*.*.")
    moves = parse_moves("dig/0/2 dig/0/4 dig/0/8 dig/0/1")
    assert [
        evaluation.verdict
        for evaluation in review_moves(Game.from_layout(layout), moves).evaluations
    ] == [
        Verdict.FORCED_GUESS,
        Verdict.FORCED_GUESS,
        Verdict.BLUNDER,
    ]
    assert count_mistakes(Game.from_layout(layout), moves) == 1
    assert (
        count_mistakes(
            Game.from_layout(parse_layout("*.*.*...*..")),
            parse_moves("dig/0/1 dig/0/3 dig/0/5 dig/0/9"),
        )
        == 1
    )


def test_mistakes_are_not_counted_in_a_very_long_game():
    assert (
        count_mistakes(
            Game.from_layout(parse_layout(WALL_BOARD)), parse_moves("flag/0/0") * 100_000
        )
        is None
    )
