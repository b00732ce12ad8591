"""RAWVF, the plain-text replay format that converters write for every other format.

It is parsed as bytes, since a player's name may be in any encoding.
"""

import re

from app.engine import Layout, Mode
from app.engine.grid import MAX_SIDE
from app.formats.errors import GridTooLargeError
from app.formats.replays.errors import (
    DamagedReplayError,
    TruncatedReplayError,
    UnsupportedVariantError,
)
from app.formats.replays.recording import MouseEvent, Recording

_EVENT_TYPES = {
    b"lc": "lmb_down",
    b"lr": "lmb_up",
    b"rc": "rmb_down",
    b"rr": "rmb_up",
    b"mc": "mmb_down",
    b"mr": "mmb_up",
    b"sc": "shift_lmb_down",
    b"mt": "toggle_question_marks",
}
_MODES = {b"upk": Mode.ORIGINAL, b"cheat": Mode.ORIGINAL, b"ng": Mode.NO_GUESS}
_VARIANT_OPTIONS = (b"autoflag", b"lawnmower", b"elmartechnique", b"nonomouse", b"superflag")
_DEFAULT_CELL_PIXELS = 16
_MAX_HEADER_BYTES = 2**17  # twice the largest board
_MAX_VERSION_OFFSET = 100

_VERSION_LINE = re.compile(rb"rawvf_version ?:")
_BOARD = re.compile(rb"(?:\A|\n)(?:\xef\xbb\xbf)?[ \t]*+board:[ \t]*+\n([0*\s]*)(?<=\n)")
_BOARD_LINE = re.compile(rb"\n[ \t]*+board:")
_OPTION = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*+(\w++) ?:(.*)", re.MULTILINE)
_EVENT_LIST = re.compile(rb"events:|-?\d++[.,]\d++[ \t]++[a-z]{2}")
# Seconds and the kind. Then an optional column and row, and the position in pixels.
_BUTTON_EVENT = re.compile(
    rb"\n[ \t]*+(-?\d{1,6}+(?:[.,]\d{1,20}+)?)[ \t]++([lrm][cr]|sc|mt)\b"
    rb"(?:[-\d \t]*+\( *+(-?\d{1,6})[ \t]++(-?\d{1,6}) *+\))?"
)
_WIN_EVENT = re.compile(rb"\swon\b")


def is_rawvf(data: bytes) -> bool:
    """Detect the version line or, since that is optional, a board that events follow."""
    head = _normalize_case_and_newlines(data[:_MAX_HEADER_BYTES])
    board = _BOARD.search(head)
    has_events = board and _EVENT_LIST.match(head[board.end() :].lstrip())
    return bool(has_events or _VERSION_LINE.search(head, 0, _MAX_VERSION_OFFSET))


def read_rawvf(data: bytes) -> Recording:
    data = _normalize_case_and_newlines(data)
    board = _BOARD.search(data, 0, _MAX_HEADER_BYTES)
    if board is None or not _EVENT_LIST.match(body := data[board.end() :].lstrip()):
        raise DamagedReplayError if _BUTTON_EVENT.search(data) else TruncatedReplayError
    options = {name: value.strip() for name, value in _OPTION.findall(data, 0, board.start())}
    if _is_variant(options) or _BOARD_LINE.search(body):  # A second board means that mines moved.
        raise UnsupportedVariantError
    mode_words = options.get(b"mode", b"").split()  # such as "Classic NG" or "Cheat (hinted)"
    return Recording(
        _read_layout(board[1].decode().split(), options),
        next((mode for word, mode in _MODES.items() if word in mode_words), Mode.TOURNAMENT),
        _get_number(options, b"squaresize", _DEFAULT_CELL_PIXELS),
        _read_events(b"\n" + body),
        (b"on" in (options.get(b"marks"), options.get(b"questionmarks")),),
        won=options.get(b"status") == b"won" or _WIN_EVENT.search(body) is not None,
        left_click_chords=options.get(b"superclick") == b"on",
    )


def _normalize_case_and_newlines(data: bytes) -> bytes:
    return data.lower().replace(b"\r", b"\n")


def _is_variant(options: dict[bytes, bytes]) -> bool:
    return (
        options.get(b"mode") == b"lucky"
        or _get_number(options, b"lives", 1) > 1
        or any(options.get(name) == b"on" for name in _VARIANT_OPTIONS)
    )


def _get_number(options: dict[bytes, bytes], name: bytes, default: int) -> int:
    try:
        return int(options.get(name) or default)
    except ValueError as error:
        raise DamagedReplayError from error


def _read_layout(rows: list[str], options: dict[bytes, bytes]) -> Layout:
    if len(set(map(len, rows))) != 1:
        raise DamagedReplayError
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise GridTooLargeError(MAX_SIDE)
    layout = Layout.from_lines(rows)
    actual = {b"width": len(rows[0]), b"height": len(rows), b"mines": layout.mines.bit_count()}
    if any(_get_number(options, name, value) != value for name, value in actual.items()):
        raise DamagedReplayError
    return layout


def _read_events(body: bytes) -> list[MouseEvent]:
    events = []
    for match in _BUTTON_EVENT.finditer(body):
        seconds, kind, left, top = match.groups()
        if left is None and kind != b"mt":
            raise DamagedReplayError if b"\n" in body[match.end() :] else TruncatedReplayError
        ms = round(float(seconds.replace(b",", b".")) * 1000)
        events.append(MouseEvent(_EVENT_TYPES[kind], ms, int(left or 0), int(top or 0)))
    return events
