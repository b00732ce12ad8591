from contextlib import suppress
from functools import partial
from random import Random

import pytest

from app.engine import Mode
from app.engine.errors import DomainError, TooManyMovesError
from app.formats.boards import write_mbf
from app.formats.replays import MAX_BYTES, errors, is_replay, read_replay
from tests.boards import parse_layout, parse_moves, play_game
from tests.formats.evf_reader import read_with_toollib
from tests.formats.recordings import build_avf, build_evf, build_rawvf, build_rmv

LAYOUT_TEXT = ".....*. ....... ..*...*"
BOARD = parse_layout(LAYOUT_TEXT)
WIN = "dig/0/0 flag/2/2 dig/2/3 dig/2/4 dig/2/5 dig/0/6 dig/1/5 dig/1/6"
LOSE = "dig/0/5"
WRITERS = {
    "avf": build_avf,
    "rmv 1": partial(build_rmv, version=1),
    "rmv 2": build_rmv,
    "evf 3": partial(build_evf, version=3),
    "evf 4": build_evf,
    "rawvf": build_rawvf,
}
every_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


def capture_error(data):
    with pytest.raises(DomainError) as raised:
        read_replay(data)
    return raised.value


@every_format
@pytest.mark.parametrize("script", [WIN, f"dig/0/0 {LOSE}"])
def test_a_replay_becomes_the_game_that_was_played(write, script):
    data = write(BOARD, f"flag/2/6 {script}")
    state = read_replay(data)
    assert is_replay(data)
    assert state.game == play_game(LAYOUT_TEXT, f"flag/2/6 {script}")
    assert state.elapsed_ms == 100 * (len(script.split()) - 1)
    assert [timed.ms for timed in state.history.iter_timed_moves()][:3] == [0, 0, 100]
    assert not state.options.ranked


@every_format
@pytest.mark.parametrize("name", [b"Ann: no. #1 :)", "亖悘".encode("gbk"), b""])
def test_any_player_name_is_accepted(write, name):
    assert read_replay(write(BOARD, WIN, name)).game.won


@every_format
def test_the_first_click_may_be_far_to_the_right(write):
    state = read_replay(write(parse_layout("." * 38 + "*."), "dig/0/39 dig/0/20"))
    assert list(state.history) == parse_moves("dig/0/39 dig/0/20")


@pytest.mark.parametrize("first_event", ["move", "lmb_down", "rmb_down"])
@pytest.mark.parametrize("column", [0, 16, 31, 32, 48, 150])
def test_no_filler_byte_is_read_as_the_first_avf_event(first_event, column):
    layout = parse_layout("." * 199 + "*")
    script = f"{first_event}/0/{column} rmb_up/0/{column} dig/0/{column} dig/0/199"
    expected = read_replay(build_avf(layout, script, filler=b""))
    for byte in range(2, 256):
        assert read_replay(build_avf(layout, script, filler=bytes([byte] * 5))) == expected, byte


@pytest.mark.parametrize(
    ("write", "events", "moves"),
    [
        (build_evf, "lmb_down/1/3 rmb_down/1/3 lmb_up/1/3 rmb_up/1/3", "chord/1/3"),
        (build_evf, "lmb_down/1/3 rmb_down/1/3 rmb_up/1/3 lmb_up/2/3", "chord/1/3"),
        (build_evf, "rmb_down/2/2 lmb_down/1/3 lmb_up/1/3 rmb_up/1/3", "flag/2/2 chord/1/3"),
        (build_evf, "lmb_down/1/3 flag/1/3 flag/1/2 lmb_up/1/2", "chord/1/3 chord/1/2"),
        (build_evf, "mmb_down/0/0 mmb_up/1/3", "chord/1/3"),
        (build_evf, "chord/1/3 lmb_up/1/3 rmb_up/1/3", "chord/1/3"),
        (build_evf, "rmb/2/2 rmb/2/2 lmb/0/6 lmb/2/3 preflag/2/6", "flag/2/2 dig/2/3 flag/2/6"),
        (build_evf, "rmb_down/1/3 lmb_down/1/3 lmb_up/1/3 rmb_up/1/3", "chord/1/3"),
        (build_avf, "rmb_down/1/3 lmb_down/1/3 rmb_up/1/3 lmb_up/1/3", "chord/1/3"),
        (build_rmv, "rmb_down/9/0 lmb_down/1/3 rmb_up/1/3 lmb_up/1/3", "chord/1/3"),
        (build_evf, "rmb_down/1/3 chord/1/3 lmb_up/1/3 rmb_up/1/3", "chord/1/3"),
        (build_evf, "flag/1/3 lmb_down/1/3 flag/1/3 lmb_up/1/3", "flag/1/3 chord/1/3"),
        (build_evf, "rmb_down/1/3 lmb_down/1/3 lmb_up/3/7 rmb_up/3/7", ""),
        (build_evf, "lmb_down/2/3 move/3/7 lmb_up/3/7 flag/9/0", "chord/2/6 flag/2/0"),
        (build_avf, "shift_lmb_down/1/3 lmb_up/1/3", "chord/1/3"),
        (build_rawvf, "shift_lmb_down/1/3 lmb_up/1/3 mmb_up/1/2", "chord/1/3 chord/1/2"),
        (partial(build_rawvf, options="SuperClick: On"), "dig/1/3 dig/2/3", "chord/1/3 dig/2/3"),
    ],
)
def test_buttons_make_moves_as_in_the_classic_programs(write, events, moves):
    state = read_replay(write(BOARD, f"dig/0/0 {events} {LOSE}"))
    assert list(state.history) == parse_moves(f"dig/0/0 {moves} {LOSE}")


@every_format
@pytest.mark.parametrize(("question_marks", "flags"), [(True, 0), (False, 1)])
def test_right_clicks_cycle_through_question_marks_if_they_are_on(write, question_marks, flags):
    script = f"dig/0/0 flag/2/2 flag/2/2 flag/2/2 {LOSE}"
    state = read_replay(write(BOARD, script, question_marks=question_marks))
    assert (state.game.flags.bit_count(), state.moves) == (flags, 5)


def create_random_script(rng):
    """Press and release both buttons over open cells, covered safe cells and off the board."""
    pressed, words = set(), []
    for button in rng.choices(["lmb", "rmb"], k=rng.randint(1, 12)):
        cell = rng.choice(["0/0", "1/1", "1/5", "1/6", "3/7"])
        words.append(f"{button}_{'up' if button in pressed else 'down'}/{cell}")
        pressed ^= {button}
    return " ".join(words + [f"{button}_up/0/0" for button in sorted(pressed)])


def test_clicks_are_counted_as_ms_toollib_counts_them():
    rng = Random(21)
    scripts = [f"dig/0/0 {create_random_script(rng)}" for _ in range(300)]
    scripts += [
        "flag/2/2 flag/2/2 dig/0/0",
        "flag/2/2 flag/2/6 flag/2/2 dig/0/0",
        "lmb_down/1/1 flag/1/1 lmb_up/1/1 dig/0/0",
        "flag/2/2 lmb_down/1/1 flag/1/1 lmb_up/1/1 dig/0/0",
        "flag/3/7 dig/3/7 dig/0/0",
    ]
    files = [build_evf(BOARD, f"{script} {LOSE}", version=3) for script in scripts]
    for script, data, video in zip(scripts, files, read_with_toollib(files), strict=True):
        assert read_replay(data).moves == video["left"] + video["right"] + video["double"], script


def test_an_evf_file_may_have_the_question_mark_setting_inverted():
    script = "flag/2/3 flag/2/3 flag/2/3 " + WIN
    assert read_replay(build_evf(BOARD, script, question_marks=False, won=True)).game.won


def test_the_mode_is_kept():
    modes = [read_replay(build_evf(BOARD, WIN, mode=mode)).options.mode for mode in (0, 1, 4, 5)]
    assert modes == [Mode.TOURNAMENT, Mode.ORIGINAL, Mode.CLASSIC, Mode.NO_GUESS]
    assert read_replay(build_avf(BOARD, WIN)).options.mode is Mode.TOURNAMENT
    assert read_replay(build_rmv(BOARD, WIN, won=True)).options.mode is Mode.TOURNAMENT


INVALID_INPUTS = {
    "unfinished": (build_avf(BOARD, "dig/0/0"), errors.UnfinishedReplayError()),
    "loss recorded as a win": (build_rmv(BOARD, LOSE, won=True), errors.ReplayMismatchError()),
    "clicks after the end": (
        build_avf(BOARD, LOSE + " dig/0/0" * 20),
        errors.ReplayMismatchError(),
    ),
    "recursive chords": (build_evf(BOARD, WIN, mode=11), errors.UnsupportedVariantError()),
    "moving mines": (build_rmv(BOARD, WIN, mode=7), errors.UnsupportedVariantError()),
    "old evf": (build_evf(BOARD, WIN, version=2), errors.UnsupportedReplayError("EVF 2")),
    "new rmv": (build_rmv(BOARD, WIN, version=3), errors.UnsupportedReplayError("RMV 3")),
    "mvf": (b"\x11\x4d" + bytes(200), errors.MvfReplayError()),
    "old mvf": (
        write_mbf(parse_layout("*" * 8 + " **......" + " ........" * 6)) + bytes(900),
        errors.MvfReplayError(),
    ),
    "mine off the board": (
        build_avf(BOARD, WIN).replace(b"\1\6", b"\0\6"),
        errors.DamagedReplayError(),
    ),
    "too many moves": (build_avf(BOARD, "dig/0/0 " * 2001), TooManyMovesError(2000)),
    "too many bytes": (
        build_evf(BOARD, WIN) + bytes(MAX_BYTES),
        errors.ReplayTooLargeError(MAX_BYTES),
    ),
}


@pytest.mark.parametrize(("data", "expected_error"), INVALID_INPUTS.values(), ids=INVALID_INPUTS)
def test_an_invalid_replay_is_rejected_with_the_cause(data, expected_error):
    assert is_replay(data)
    assert capture_error(data) == expected_error


@pytest.mark.parametrize("script", ["flag/0/0 " * 51, "dig/0/0 " * 26], ids=["restarts", "passes"])
def test_the_total_of_played_clicks_is_bounded(script, monkeypatch):
    monkeypatch.setattr("app.formats.replays.playback.MAX_MOVE_LIMIT", 50)
    assert isinstance(capture_error(build_evf(BOARD, script)), TooManyMovesError)


def test_a_long_replay_has_the_checkpoints_of_a_played_game(monkeypatch):
    for module in ("app.engine.game_state", "app.formats.replays.playback"):
        monkeypatch.setattr(f"{module}.CHECKPOINT_INTERVAL", 3)
    state = read_replay(build_evf(BOARD, f"flag/2/6 flag/2/6 {WIN}"))
    assert len(state.checkpoints) == 2
    for count in range(1, state.moves):
        assert state.get_game_after(count) == play_game(LAYOUT_TEXT, " ".join(WIN.split()[:count]))


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "rawvf"])
def test_a_truncated_binary_file_is_reported_as_truncated(name):
    write = WRITERS[name]
    data = write(BOARD, WIN)
    # AVF's footer is optional.
    required_length = data.index(b"cs=") if write is build_avf else len(data)
    for length in range(10, required_length):
        assert capture_error(data[:length]) == errors.TruncatedReplayError(), length


@every_format
def test_a_damaged_file_is_rejected_or_gives_a_finished_game(write):
    rng, valid = Random(16), write(BOARD, WIN)
    for _ in range(1500):
        data = bytearray(valid)
        for _ in range(rng.randint(1, 4)):
            offset = rng.randrange(len(data))
            replacement = rng.choice([b"", b"\0", b"\xff", rng.randbytes(1)])
            data[offset : offset + rng.choice([0, 1, 1, 1, 5])] = replacement
        with suppress(DomainError):
            assert not is_replay(bytes(data)) or read_replay(bytes(data)).game.over


@pytest.mark.parametrize(
    "data", [b"", b"*..\n...", write_mbf(BOARD)[:-1], b"4\x09\0\1\0\4", b"PK\3\4" + bytes(40)]
)
def test_other_files_are_not_replays(data):
    assert not is_replay(data)
