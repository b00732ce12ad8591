"""Read EVF versions 3 and 4, the replay format of Metasweeper."""

import re
import struct
from typing import NamedTuple

from app.engine import Grid, Layout, Mode
from app.formats import evf_writer
from app.formats.bitmaps import compute_bitmap_length, read_bitmap
from app.formats.replays.errors import (
    DamagedReplayError,
    TruncatedReplayError,
    UnsupportedReplayError,
    UnsupportedVariantError,
)
from app.formats.replays.recording import (
    BUTTON_EVENT_TYPES,
    MOVEMENT_CODE,
    MouseEvent,
    Recording,
    StrictReader,
)

_CHEAT, _DENSITY = 2, 3
_MODES = {
    evf_writer.SAFE_FIRST_CELL: Mode.TOURNAMENT,
    evf_writer.KNOWN_BOARD: Mode.ORIGINAL,
    _CHEAT: Mode.ORIGINAL,
    _DENSITY: Mode.TOURNAMENT,
    evf_writer.FIRST_DIG_OPENS: Mode.CLASSIC,
    evf_writer.NO_GUESS: Mode.NO_GUESS,
}
_TRANSCODED = 0x08
_UNUSED_IN_SUMMARY, _UNUSED_IN_SETTINGS = 0x07, 0x1F
_MIN_CELL_PIXELS = 5
_METASWEEPER = ("元".encode(), b"Meta")
_BUTTON_EVENT_TYPES = BUTTON_EVENT_TYPES | dict(
    enumerate(("preflag", "chord", "lmb", "rmb", "mmb"), start=8)
)

_VERSION_3_RESULT_BYTES = 5  # 3BV and milliseconds
_VERSION_3_MOVEMENTS = re.compile(rb"(?:\x01.{7})*+", re.DOTALL)
_VERSION_3_EVENT = struct.Struct(">BBHHH")  # code, milliseconds in 8 + 16 bits, and the position
_VERSION_3_CHECKSUM_BYTES = {0: 32, 255: 0}  # by the code that ends the events

_GAME_EVENTS = range(81, 100)
_POSITIONED_EVENTS = frozenset((MOVEMENT_CODE, *_BUTTON_EVENT_TYPES, *range(100, 200)))
_NUMBER_METRIC, _TEXT_METRIC = 200, 201


class _Header(NamedTuple):
    """The fields with which both versions start."""

    version: int
    summary: int
    settings: int
    rows: int
    cols: int
    mines: int
    cell_pixels: int
    mode: int


def is_evf(data: bytes) -> bool:
    """Return whether every header field is in range, since EVF has no signature."""
    if len(data) < evf_writer.HEADER.size:
        return False
    header = _Header._make(evf_writer.HEADER.unpack_from(data))
    return (
        2 <= header.version <= 8
        and not (header.summary & _UNUSED_IN_SUMMARY or header.settings & _UNUSED_IN_SETTINGS)
        and 0 < header.mines < header.rows * header.cols
        and header.cell_pixels >= _MIN_CELL_PIXELS
    )


def read_evf(data: bytes) -> Recording:
    header = _Header._make(evf_writer.HEADER.unpack_from(data))
    if header.version not in (3, 4):
        raise UnsupportedReplayError(f"EVF {header.version}")
    if header.mode not in _MODES:
        raise UnsupportedVariantError
    file = StrictReader(data)
    if header.version == 3:
        software, layout, events = _read_version_3(file, header)
    else:
        software, layout, events = _read_version_4(file, header)
    mode = _MODES[header.mode]
    if software == evf_writer.SOFTWARE.encode() and header.mode == evf_writer.SAFE_FIRST_CELL:
        mode = Mode.ORIGINAL  # EVF has no mode for a first dig that can lose.
    question_marks = _guess_question_marks(header.settings, software)
    won = bool(header.summary & evf_writer.WON)
    return Recording(layout, mode, header.cell_pixels, events, question_marks, won)


def _guess_question_marks(settings: int, software: bytes) -> tuple[bool, ...]:
    """Return both settings, the likelier first: Metasweeper has written this bit inverted."""
    likely = not (settings & evf_writer.QUESTION_MARKS_OFF or software.startswith(_METASWEEPER))
    return likely, not likely


def _read_version_3(file: StrictReader, header: _Header) -> tuple[bytes, Layout, list[MouseEvent]]:
    file.read(evf_writer.HEADER.size + _VERSION_3_RESULT_BYTES)
    software, *_names = (_read_c_string(file) for _ in range(8))
    layout = _read_layout(file, header)
    data, offset, events = file.getvalue(), file.tell(), []
    while movements := _VERSION_3_MOVEMENTS.match(data, offset):
        offset = movements.end()
        if offset + _VERSION_3_EVENT.size > len(data) or data[offset] not in _BUTTON_EVENT_TYPES:
            break
        code, ms_high, ms_low, left, top = _VERSION_3_EVENT.unpack_from(data, offset)
        events.append(MouseEvent(_BUTTON_EVENT_TYPES[code], ms_high << 16 | ms_low, left, top))
        offset += _VERSION_3_EVENT.size
    file.seek(offset)
    if (code := file.read(1)[0]) not in _VERSION_3_CHECKSUM_BYTES:
        file.read(_VERSION_3_EVENT.size - 1)  # A partial event means that the file is truncated.
        raise DamagedReplayError
    file.read(_VERSION_3_CHECKSUM_BYTES[code])
    return software, layout, events


def _read_version_4(file: StrictReader, header: _Header) -> tuple[bytes, Layout, list[MouseEvent]]:
    file.read(evf_writer.HEADER.size + evf_writer.RESULT.size)
    string_count = 6 if header.summary & _TRANSCODED else 4
    software, *_names = (_read_c_string(file) for _ in range(string_count))
    file.read(_read_uint16(file))  # the device id
    layout = _read_layout(file, header)
    for _ in range(_read_uint16(file)):
        _read_c_string(file)  # the name of a custom metric
    try:
        events = _read_version_4_events(file)
    except (IndexError, ValueError, struct.error) as error:  # All are reads past the end.
        raise TruncatedReplayError from error
    file.read(_read_uint16(file))  # the checksum
    return software, layout, events


def _read_layout(file: StrictReader, header: _Header) -> Layout:
    grid = Grid.from_size(header.rows, header.cols)
    layout = read_bitmap(grid, file.read(compute_bitmap_length(grid)))
    if layout.mines.bit_count() != header.mines:
        raise DamagedReplayError
    return layout


def _read_version_4_events(file: StrictReader) -> list[MouseEvent]:
    """Return the button events. The file stores each time and position as a delta."""
    data, offset, events = file.getvalue(), file.tell(), []
    unpack_deltas, event_size = (
        evf_writer.EVENT_DELTAS.unpack_from,
        1 + evf_writer.EVENT_DELTAS.size,
    )
    ms = left = top = 0
    while code := data[offset]:
        if code in _POSITIONED_EVENTS:
            delay_ms, delta_left, delta_top = unpack_deltas(data, offset + 1)
            ms, left, top = ms + delay_ms, left + delta_left, top + delta_top
            if code in _BUTTON_EVENT_TYPES:
                events.append(MouseEvent(_BUTTON_EVENT_TYPES[code], ms, left, top))
            offset += event_size
        elif code == evf_writer.PAUSE:
            ms, offset = ms + (data[offset + 1] << 8 | data[offset + 2]), offset + 3
        elif code in _GAME_EVENTS:
            ms, offset = ms + data[offset + 1], offset + 2
        elif code == _NUMBER_METRIC:  # a delay, a 16-bit index and a double
            ms, offset = ms + data[offset + 1], offset + 12
        elif code == _TEXT_METRIC:  # a delay, a 16-bit index and a string
            ms, offset = ms + data[offset + 1], data.index(0, offset + 4) + 1
        else:
            raise DamagedReplayError
    file.seek(offset + 1)
    return events


def _read_uint16(file: StrictReader) -> int:
    return int.from_bytes(file.read(2))


def _read_c_string(file: StrictReader) -> bytes:
    """Read a NUL-terminated string, and consume the terminator."""
    end = file.getvalue().find(b"\0", file.tell())
    if end < 0:
        raise TruncatedReplayError
    return file.read(end + 1 - file.tell())[:-1]
