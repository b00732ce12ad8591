"""AVF, the replay format of Minesweeper Arbiter."""

import re
import struct

from app.engine import Mode
from app.formats.replays.errors import DamagedReplayError, TruncatedReplayError
from app.formats.replays.recording import MouseEvent, Recording, StrictReader, build_replay_layout

_ARBITER_VERSIONS = range(47, 53)  # 0.47 to 0.52, in the first byte
_LEVEL_OFFSET = 5
_PRESETS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}
_CUSTOM = 6
_CELL_PIXELS = 16
_QUESTION_MARKS_ON = 17
# The setting for question marks, a length, and a summary such as [2|dates|B212T48.21].
_SUMMARY = re.compile(rb"(.).\[[0-3]\|[^\]]{0,200}\]", re.DOTALL)
_MAX_HEADER_BYTES = 2**18  # twice the longest mine list, which precedes the summary
_EVENT_BYTES = 8
_BUTTON_EVENT_TYPES = {
    3: "lmb_down",
    5: "lmb_up",
    9: "rmb_down",
    11: "shift_lmb_down",
    17: "rmb_up",
    21: "lmb_up",
    33: "mmb_down",
    65: "mmb_up",
    145: "rmb_up",
    193: "mmb_up",
}
_MOVEMENT_CODE = 1
_EVENT_CODES = bytes([_MOVEMENT_CODE, *_BUTTON_EVENT_TYPES])
# A run of movements, and the event after it. A zero in both bytes of the seconds ends the list.
_NEXT_EVENT = re.compile(rb"(?:\x01(?!.\0...\0).{7})*+(.{8})", re.DOTALL)
# Filler of any length follows. The first event is recognized by its timestamp, in second 1.
_FIRST_EVENT = re.compile(rb"[\x01\x03\x05\x09\x0b\x11\x21][\x00-\x0f]\x01...\x00", re.DOTALL)


def is_avf(data: bytes) -> bool:
    has_level = len(data) > _LEVEL_OFFSET and data[_LEVEL_OFFSET] in (*_PRESETS, _CUSTOM)
    return has_level and (data[0] in _ARBITER_VERSIONS or _find_summary(data, 0) is not None)


def read_avf(data: bytes) -> Recording:
    file = StrictReader(data)
    level = file.read(_LEVEL_OFFSET + 1)[-1]
    if level == _CUSTOM:
        last_column, last_row, mine_count = struct.unpack(">BBH", file.read(4))
        rows, cols = last_row + 1, last_column + 1
    else:
        rows, cols, mine_count = _PRESETS[level]
    one_based_mines = struct.iter_unpack("BB", file.read(2 * mine_count))
    layout = build_replay_layout(
        rows, cols, ((row - 1, column - 1) for row, column in one_based_mines)
    )
    summary = _find_summary(data, file.tell())
    first_event = summary and _FIRST_EVENT.search(data, summary.end())
    if not (summary and first_event):
        has_checksum = b"cs=" in data  # The checksum is at the end of the file.
        raise DamagedReplayError if has_checksum else TruncatedReplayError
    question_marks = summary[1][0] == _QUESTION_MARKS_ON
    events = _read_events(data, _align_event_offset(data, first_event.start()))
    return Recording(layout, Mode.TOURNAMENT, _CELL_PIXELS, events, (question_marks,), won=False)


def _find_summary(data: bytes, offset: int) -> re.Match[bytes] | None:
    return _SUMMARY.search(data, offset, _MAX_HEADER_BYTES)


def _align_event_offset(data: bytes, offset: int) -> int:
    """Return the offset of the first event, given that of the first match of `_FIRST_EVENT`.

    A filler byte can equal an event code, so a match may start in the filler and overlap the real
    event. Only the real offset starts a long sequence of valid codes.
    """

    def count_valid_codes(start: int) -> int:
        codes = data[start::_EVENT_BYTES]
        return len(codes) - len(codes.lstrip(_EVENT_CODES))

    overlapping = range(offset, offset + _EVENT_BYTES)
    matches = (start for start in overlapping if _FIRST_EVENT.match(data, start))
    return max(matches, key=count_valid_codes)


def _read_events(data: bytes, offset: int) -> list[MouseEvent]:
    events: list[MouseEvent] = []
    while match := _NEXT_EVENT.match(data, offset):
        code, x_high, second_low, x_low, hundredths, y_high, second_high, y_low = match[1]
        second = second_high << 8 | second_low
        if second == 0:  # Seconds count from 1.
            return events
        if code not in _BUTTON_EVENT_TYPES:
            raise DamagedReplayError
        ms, offset = (second - 1) * 1000 + hundredths * 10, match.end()
        left, top = x_high << 8 | x_low, y_high << 8 | y_low
        events.append(MouseEvent(_BUTTON_EVENT_TYPES[code], ms, left, top))
    raise TruncatedReplayError
