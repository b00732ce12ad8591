from itertools import accumulate

import pytest
from msgspec.structs import replace

from app.engine import Game, GameOptions, GameState, Grid, Mode, UnrankedReason
from app.engine.errors import GamePausedError, TooManyMovesError
from app.storage.serialization import codec
from tests.boards import parse_moves, play_game

FLAG, DIG, FATAL = parse_moves("flag/2/2 dig/1/1 dig/0/0")
READY = GameState("id", GameOptions(Mode.ORIGINAL), play_game("*.. ... ..*"))


def test_the_clock_runs_from_the_first_dig_to_the_last_move():
    state = READY.play(FLAG, 1000).play(DIG, 5000).play(FATAL, 7500).advance_clock(99_000)
    assert (state.elapsed_ms, state.options.ranked) == (2500, True)
    assert list(state.history.iter_timed_moves()) == [(FLAG, 0), (DIG, 0), (FATAL, 2500)]


def test_a_pause_stops_the_clock_and_unranks_the_game():
    paused = READY.play(DIG, 0).pause(1000)
    with pytest.raises(GamePausedError):
        paused.play(FLAG, 2000)
    state = paused.resume(900_000).play(FLAG, 900_500)
    assert (state.elapsed_ms, state.options.ranked) == (1500, False)


@pytest.mark.parametrize(
    ("break_ms", "ranked"), [(300_000, True), (300_001, False), (10**9, False)]
)
def test_a_long_break_counts_as_five_minutes(break_ms, ranked):
    state = READY.play(DIG, 0).play(FLAG, break_ms)
    assert (state.elapsed_ms, state.options.ranked) == (300_000, ranked)


def test_a_server_whose_clock_is_behind_adds_no_time():
    assert READY.play(DIG, 5000).play(FLAG, 4000).play(FLAG, 5100).elapsed_ms == 100


def test_elapsed_time_may_exceed_32_bits():
    state = replace(READY.play(DIG, 0), elapsed_ms=2**35).play(FLAG, 7)
    assert state.history.get_elapsed_ms_after(2) == 2**35 + 7


@pytest.mark.parametrize(("skew_ms", "reason"), [(2000, None), (2001, UnrankedReason.CLOCK)])
def test_excessive_clock_skew_unranks_the_game_and_the_clock_continues(skew_ms, reason):
    state = READY.play(DIG, 10_000).play(FLAG, 10_000 - skew_ms).play(FLAG, 11_000)
    assert state.options.unranked_reason == reason
    assert state.elapsed_ms == (3001 if reason else 1000)


@pytest.mark.parametrize(("side", "max_moves"), [(3, 2000), (20, 4000), (255, 150_000)])
def test_the_move_limit_is_ten_per_cell_within_bounds(side, max_moves):
    last = replace(READY, game=Game(Grid.from_size(side, side), 1), moves=max_moves - 1).play(
        FLAG, 0
    )
    with pytest.raises(TooManyMovesError):
        last.play(FLAG, 0)


def test_the_game_after_any_move_is_restored_from_a_checkpoint(monkeypatch):
    monkeypatch.setattr("app.engine.game_state.CHECKPOINT_INTERVAL", 2)
    moves = parse_moves("flag/2/2 dig/1/1 flag/0/1 dig/1/0 flag/0/1 dig/0/2 flag/2/2 dig/0/0")
    states = list(accumulate(moves, lambda state, move: state.play(move, 0), initial=READY))
    stored = codec.decode_game(codec.encode_game(states[-1]))
    assert len(stored.checkpoints) == 4
    for move_count, state in enumerate(states):
        assert stored.get_game_after(move_count) == state.game
        assert stored.rewind_to(move_count, "new", 0).checkpoints == state.checkpoints
