"""RMV, the replay format of Viennasweeper."""

import re
import struct

from app.engine import Cell, Mode
from app.formats.replays.errors import (
    DamagedReplayError,
    TruncatedReplayError,
    UnsupportedReplayError,
    UnsupportedVariantError,
)
from app.formats.replays.recording import (
    BUTTON_EVENT_TYPES,
    MouseEvent,
    Recording,
    StrictReader,
    build_replay_layout,
)

_MODES = {0: Mode.TOURNAMENT, 1: Mode.ORIGINAL, 2: Mode.ORIGINAL, 3: Mode.TOURNAMENT}
_VERSION_1_CELL_PIXELS = 16
_VERSION_1_ORIGIN = 12, 56  # Version 1 measures from the corner of the window, not of the board.
# A run of movements (1, or 28 as a delta), cell changes (9 to 14, 18 to 27) and clock changes (0).
_SKIPPED_EVENTS = re.compile(rb"(?:\x01.{8}|[\x09-\x0e\x12-\x1c].{2}|\x00.{4})*+", re.DOTALL)
# Code, milliseconds in 8 + 16 bits, the button state, and the position.
_BUTTON_EVENT = struct.Struct(">BBHxHH")
_LOSS, _WIN, _OTHER_END = 15, 16, 17
_TIME_BYTES = 3


def is_rmv(data: bytes) -> bool:
    return data.startswith(b"*rmv")


def read_rmv(data: bytes) -> Recording:
    file = StrictReader(data)
    (version,) = struct.unpack(">4xH", file.read(6))
    if version not in (1, 2):
        raise UnsupportedReplayError(f"RMV {version}")
    # The sizes of the sections. The text sections, which hold the names, are skipped.
    header = struct.Struct(">4x3H2xHH4xH" if version == 1 else ">6x2H2xHH6xH")
    *text_sizes, preflags_size, properties_size, checksum_size = header.unpack(
        file.read(header.size)
    )
    file.read(sum(text_sizes))
    cols, rows = struct.unpack(">4xBB", file.read(6))
    layout = build_replay_layout(rows, cols, _read_cells(file))
    preflags = _read_cells(file) if preflags_size else []
    properties = file.read(properties_size)
    if len(properties) < (4 if version == 1 else 7):
        raise DamagedReplayError
    if properties[2] not in _MODES:
        raise UnsupportedVariantError
    if version == 2:
        for _ in range(2 * int.from_bytes(file.read(2))):
            file.read(file.read(1)[0])  # the name or the value of an extension property
    cell_pixels = _VERSION_1_CELL_PIXELS if version == 1 else properties[6]
    events = [MouseEvent("preflag", 0, y * cell_pixels, x * cell_pixels) for x, y in preflags]
    events += _read_events(file, _VERSION_1_ORIGIN if version == 1 else (0, 0))
    won = file.read(1 + _TIME_BYTES + checksum_size)[0] == _WIN
    return Recording(
        layout, _MODES[properties[2]], cell_pixels, events, (bool(properties[0]),), won
    )


def _read_cells(file: StrictReader) -> list[Cell]:
    pairs = file.read(2 * int.from_bytes(file.read(2)))
    return [(row, column) for column, row in struct.iter_unpack("BB", pairs)]


def _read_events(file: StrictReader, origin: tuple[int, int]) -> list[MouseEvent]:
    """Return the button events, and leave `file` at the event that ends the game."""
    data, offset, events = file.getvalue(), file.tell(), []
    while skipped := _SKIPPED_EVENTS.match(data, offset):
        offset = skipped.end()
        if offset + _BUTTON_EVENT.size > len(data) or data[offset] not in BUTTON_EVENT_TYPES:
            break
        code, ms_high, ms_low, left, top = _BUTTON_EVENT.unpack_from(data, offset)
        ms = ms_high << 16 | ms_low
        events.append(MouseEvent(BUTTON_EVENT_TYPES[code], ms, left - origin[0], top - origin[1]))
        offset += _BUTTON_EVENT.size
    if offset == len(data) or data[offset] not in (_LOSS, _WIN, _OTHER_END):
        is_cut = len(data) - offset < _BUTTON_EVENT.size
        raise TruncatedReplayError if is_cut else DamagedReplayError
    file.seek(offset)
    return events
