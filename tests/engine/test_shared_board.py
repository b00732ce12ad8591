"""Lives, and the requests of several players on one board."""

from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from app.engine import Action, Game, GameOptions, GameState, Layout, Mode, Move, Status
from app.engine.shared_board import MoveRequest, Outcome, SharedBoard
from tests.web.rooms.helpers import BOARD


def create_board(lives=3):
    game = Game.from_layout(Layout.from_lines(BOARD.split()))
    opening = GameState("id", GameOptions(Mode.CLASSIC), game).play(Move(Action.DIG, 2, 3), now=0)
    return SharedBoard.from_opening(opening, lives)


def play(board, player, action, x, y, now=0, **options):
    return board.play(player, MoveRequest(Move(Action(action), x, y), **options), now)


@pytest.mark.parametrize("lives", [1, 2, 3])
def test_each_mine_costs_a_life_and_the_last_life_loses(lives):
    state = create_board(lives).state
    for hit_count, (x, y) in enumerate([(2, 1), (1, 0), (4, 1)][:lives], start=1):
        assert state.status is Status.PLAYING
        state = state.play(Move(Action.DIG, x, y), now=0)
        assert (state.lives_left, state.to_lines()[x][y]) == (lives - hit_count, "X")
    assert state.status is Status.LOST


def test_the_clock_starts_at_the_first_move_of_a_player():
    board, _ = play(create_board(), 1, "flag", 2, 1, now=50_000)
    board, _ = play(board, 2, "flag", 4, 1, now=51_500)
    assert board.state.elapsed_ms == 1500


def test_a_chord_is_skipped_if_a_teammate_has_moved_its_flag():
    board, _ = play(create_board(), 1, "flag", 2, 1)
    seen = board.state.moves
    board, _ = play(board, 2, "flag", 2, 1, sets_flag=False)
    moved, _ = play(board, 2, "flag", 3, 1)
    assert play(moved, 1, "chord", 2, 2, seen_move_count=seen) == (moved, Outcome.FLAGS_CHANGED)
    assert play(moved, 2, "chord", 2, 2, seen_move_count=seen)[0].hits
    restored, _ = play(board, 2, "flag", 2, 1)
    assert play(restored, 1, "chord", 2, 2, seen_move_count=seen)[1] is Outcome.MADE


requests = st.builds(
    MoveRequest,
    st.builds(Move, st.sampled_from(Action), st.integers(0, 4), st.integers(0, 6)),
    st.booleans(),
    st.none() | st.integers(0, 30),
)


@given(st.lists(st.tuples(st.integers(1, 3), requests), max_size=60))
def test_any_requests_are_idempotent_and_leave_a_log_that_replays(steps):
    board = start = create_board()
    for player, request in steps:
        board, _ = board.play(player, request, now=0)
        assert board.play(player, request, now=0)[0] is board
    state = board.state
    empty = replace(Game.from_layout(state.game.layout), locks_revealed=True)
    assert reduce(Game.play, state.history, empty) == state.game
    assert len(board.authors) == state.moves
    assert len(board.hits) == 3 - state.lives_left
    opened_count = sum(contribution.opened for contribution in board.contributions.values())
    assert opened_count == (state.game.opened ^ start.state.game.opened).bit_count()
