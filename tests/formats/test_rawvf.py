import pytest

from app.engine import Mode, Position
from app.engine.errors import DomainError
from app.formats.boards import read_board_file, read_board_text
from app.formats.errors import GridTooLargeError, NotAPositionError
from app.formats.replays import errors, is_replay, read_replay
from tests.boards import parse_layout

HEADER = "RawVF_Version: Rev6.1\nWidth: 4\nHeight: 2\nMines: 1\nSquareSize: 16\n"
BOARD = "Board:\n000*\n0000\n"
EVENTS = (
    "Events:\n0.000 start\n0.000 lc 1 1 (8 8)\n0.000 lr 1 1 (8 8)\nnumber0 1 1\n"
    "0.700 mv (-3 24)\n1.250 lc (56 24)\n1.310 lr (56 24)\n"
)
REPLAY = HEADER + BOARD + EVENTS

SPELLINGS = {
    "complete": REPLAY,
    "no header": BOARD + EVENTS,
    "no events line": REPLAY.replace("Events:\n", ""),
    "notepad": "\ufeff" + REPLAY.replace("\n", "\r\n").rstrip(),
    "indented": "\n  " + REPLAY.replace("\n", " \n\n  "),
    "hundredths": REPLAY.replace("1.310", "1.31"),
    "negative times": REPLAY.replace("0.000", "-1.000").replace("1.310", "0.310"),
    "button states": REPLAY.replace("(56 24)", "(56 24) (l)"),
    "toggle without a position": REPLAY.replace("mv (-3 24)", "mt"),
    "larger cells": REPLAY.replace(": 16", ": 32").replace("56 24", "112 48"),
}
INVALID_INPUTS = {
    "no board": (HEADER, errors.TruncatedReplayError()),
    "cut in the board": (HEADER + BOARD[:-3], errors.TruncatedReplayError()),
    "cut in an event": (REPLAY[:-4], errors.TruncatedReplayError()),
    "cut between events": (REPLAY.partition("1.250")[0], errors.UnfinishedReplayError()),
    "wrong size": (REPLAY.replace("Width: 4", "Width: 5"), errors.DamagedReplayError()),
    "ragged": (REPLAY.replace("0000\n", "000\n"), errors.DamagedReplayError()),
    "unknown mark": (REPLAY.replace("0000\n", "00q0\n"), errors.DamagedReplayError()),
    "no position": (REPLAY.replace("lc (56 24)", "lc"), errors.DamagedReplayError()),
    "no cell size": (REPLAY.replace(": 16", ": 0"), errors.DamagedReplayError()),
    "negative cell size": (REPLAY.replace(": 16", ": -16"), errors.DamagedReplayError()),
    "loss recorded as a win": (
        REPLAY.replace("56 24", "56 8") + "1.310 won",
        errors.ReplayMismatchError(),
    ),
    "automatic flags": (
        HEADER + "Autoflag: on\n" + BOARD + EVENTS,
        errors.UnsupportedVariantError(),
    ),
    "moving mines": (REPLAY + BOARD + EVENTS, errors.UnsupportedVariantError()),
    "too wide": (f"Board:\n{'0*' * 200}\n{EVENTS}", GridTooLargeError(255)),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_win(text):
    assert is_replay(text.encode())
    state = read_replay(text.encode())
    assert (state.game.won, state.elapsed_ms, state.moves) == (True, 1310, 2)


@pytest.mark.parametrize(("text", "expected_error"), INVALID_INPUTS.values(), ids=INVALID_INPUTS)
def test_an_invalid_replay_is_rejected_with_the_cause(text, expected_error):
    assert is_replay(text.encode())
    with pytest.raises(DomainError) as raised:
        read_replay(text.encode())
    assert raised.value == expected_error


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("Classic", Mode.TOURNAMENT),
        ("Classic NG", Mode.NO_GUESS),
        ("Cheat (hinted)", Mode.ORIGINAL),
        ("UPK", Mode.ORIGINAL),
    ],
)
def test_the_mode_line_sets_the_mode(name, mode):
    assert read_replay(f"Mode: {name}\n{REPLAY}".encode()).options.mode is mode


@pytest.mark.parametrize(
    ("setting", "event_kinds", "is_flagged"),
    [
        ("Off", "rc rc rc", True),
        ("On", "rc rc rc", False),
        ("Off", "mt rc rc rc", False),
        ("On", "mt rc rc rc", True),
        ("Off", "mt mt rc rc rc", True),
        ("Off", "rc rc mt rc", True),
        ("On", "rc rc mt rc", False),
    ],
)
def test_an_mt_event_toggles_question_marks(setting, event_kinds, is_flagged):
    lines = {"rc": "0.700 rc (56 8)\n0.700 rr (56 8)\n", "mt": "0.700 mt (56 8)\n"}
    events = "".join(lines[kind] for kind in event_kinds.split())
    state = read_replay(f"Marks: {setting}\n{REPLAY}".replace("1.250", f"{events}1.250").encode())
    assert bool(state.get_game_after(state.moves - 1).flags) is is_flagged


def test_a_replay_gives_its_board_but_no_position():
    layout = parse_layout("...* ....")
    assert read_board_text(REPLAY) == read_board_file(REPLAY.encode()).layout == layout
    with pytest.raises(NotAPositionError):
        Position.parse(REPLAY, 1)


def test_a_board_without_events_is_a_grid_with_a_title():
    assert not is_replay(BOARD.encode())
    assert read_board_text(BOARD) == parse_layout("...* ....")
