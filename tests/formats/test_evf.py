from collections import Counter

import pytest
from msgspec.structs import replace

from app.engine import Action, BoardSource, Game, GameOptions, GameState, Mode
from app.engine.metrics import compute_bbbv, compute_bbbv_solved
from app.formats.errors import TooLongForEvfError
from app.formats.evf_writer import MAX_ELAPSED_MS, write_evf
from app.formats.replays import read_replay
from tests.boards import parse_layout, parse_moves
from tests.formats.evf_reader import read_with_toollib

BOARD = parse_layout("""
    .....*.
    .......
    ..*...*
""")
FINISHED_AT = 1_800_000_000_000
LAST_DIGS = "dig/2/3 dig/2/4 dig/2/5 dig/0/6 dig/1/6"
WINS = {
    "no flags": f"dig/0/0 {LAST_DIGS}",
    "chords": "dig/0/0 flag/2/2 chord/1/3 flag/0/5 chord/1/4 dig/0/6 dig/1/6",
    "flags first": f"flag/2/2 flag/2/6 dig/0/0 {LAST_DIGS}",
    "a dig on a flag first": f"flag/2/2 dig/2/2 flag/2/6 dig/0/0 {LAST_DIGS}",
    "wasted clicks": f"dig/0/0 dig/0/0 flag/0/0 chord/1/3 flag/0/6 dig/0/6 flag/0/6 {LAST_DIGS}",
    "a chord on a zero": f"flag/1/1 dig/0/0 flag/1/1 chord/0/0 {LAST_DIGS}",
}
LOSSES = {
    "first dig": "dig/2/2",
    "later dig": "dig/0/0 flag/2/2 chord/1/3 dig/0/5",
    "fatal chord": "dig/0/0 flag/2/3 chord/1/3",
}


def play_to_end(script, mode=Mode.CLASSIC, **options):
    state = GameState("k3Jx9aQ2mVb7", GameOptions(mode, **options), Game.from_layout(BOARD))
    for index, move in enumerate(parse_moves(script)):
        state = state.play(move, now=index * 12_345)
    return state


def export_and_read(*states, player="Ann"):
    return read_with_toollib([write_evf(state, player, FINISHED_AT) for state in states])


@pytest.mark.parametrize("name", WINS | LOSSES)
def test_ms_toollib_replays_the_same_game(name):
    state = play_to_end((WINS | LOSSES)[name])
    [video] = export_and_read(state)
    clicks = Counter(move.action for move in state.history)
    assert video["is_completed"] == state.game.won == (name in WINS)
    assert video["rtime_ms"] == state.elapsed_ms
    assert video["bbbv"] == compute_bbbv(BOARD)
    assert video["bbbv_solved"] == compute_bbbv_solved(BOARD, state.game.opened)
    assert video["left"] == clicks[Action.DIG]
    assert video["right"] == clicks[Action.FLAG]
    assert video["double"] == clicks[Action.CHORD]


def test_the_board_and_player_are_recorded_without_the_official_and_fair_flags():
    [video] = export_and_read(play_to_end("dig/2/2"), player="小明\0é")
    rows = ["".join("*" if cell < 0 else "." for cell in row) for row in video["board"]]
    assert rows == str(BOARD).split()
    assert video["mine_num"] == 3
    assert video["player_identifier"] == "小明é"
    assert not video["is_official"]
    assert not video["is_fair"]


def test_the_mode_distinguishes_a_known_board_from_a_generated_one():
    videos = export_and_read(
        play_to_end("dig/2/2", Mode.CLASSIC),
        play_to_end("dig/2/2", Mode.TOURNAMENT),
        play_to_end("dig/2/2", Mode.ORIGINAL),
        play_to_end("dig/2/2", Mode.NO_GUESS),
        play_to_end("dig/2/2", Mode.NO_GUESS, is_retry=True),
        play_to_end("dig/2/2", Mode.CLASSIC, source=BoardSource.IMPORTED_BOARD),
    )
    assert [video["mode"] for video in videos] == [4, 0, 0, 5, 1, 1]


def test_the_start_and_end_are_recorded():
    [video] = export_and_read(play_to_end(WINS["no flags"]))
    assert (video["start_time"], video["end_time"]) == (1799999938275000, 1800000000000000)


@pytest.mark.parametrize("script", [*WINS.values(), *LOSSES.values()])
@pytest.mark.parametrize("mode", Mode)
def test_an_export_imports_again_as_the_same_game(script, mode):
    state = play_to_end(script, mode)
    imported = read_replay(write_evf(state, "Ann", FINISHED_AT))
    assert imported.game == state.game
    assert (imported.log, imported.elapsed_ms) == (state.log, state.elapsed_ms)
    assert imported.options.mode == mode


def test_clicks_on_an_untouched_board_are_not_imported():
    state = play_to_end(f"chord/1/1 flag/2/2 flag/2/2 dig/0/0 {LAST_DIGS}")
    assert read_replay(write_evf(state, "Ann", FINISHED_AT)).log == state.history[3:].packed


def test_a_game_of_many_hours_is_exported():
    state = GameState("long", GameOptions(Mode.CLASSIC), Game.from_layout(BOARD))
    for index, move in enumerate(parse_moves("chord/0/0 " + "dig/0/0 " * 80 + LAST_DIGS)):
        state = state.play(move, now=index * 299_999)
    assert state.elapsed_ms > 2**24
    assert export_and_read(state)[0]["rtime_ms"] == state.elapsed_ms
    assert read_replay(write_evf(state, "", FINISHED_AT)).log == state.history[1:].packed


def test_a_game_longer_than_the_format_holds_is_rejected():
    with pytest.raises(TooLongForEvfError):
        write_evf(replace(play_to_end("dig/2/2"), elapsed_ms=MAX_ELAPSED_MS + 1), "", FINISHED_AT)
