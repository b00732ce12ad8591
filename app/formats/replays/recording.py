"""The representation common to all replay formats: a layout and its mouse events."""

from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple

from msgspec import Struct

from app.engine import Cell, Layout, Mode
from app.engine.grid import MAX_SIDE
from app.formats.errors import GridTooLargeError, MineOutsideBoardError, RepeatedMineError
from app.formats.mbf import build_layout
from app.formats.replays.errors import DamagedReplayError, TruncatedReplayError

# The codes that RMV and EVF share.
MOVEMENT_CODE = 1
BUTTON_EVENT_TYPES = dict(
    enumerate(("lmb_down", "lmb_up", "rmb_down", "rmb_up", "mmb_down", "mmb_up"), start=2)
)


class MouseEvent(Struct, gc=False):
    event_type: str  # "lmb_down", "rmb_up", "preflag" and so on
    ms: int
    left: int  # pixels from the board's left edge
    top: int  # pixels from its top edge


class Recording(NamedTuple):
    layout: Layout
    mode: Mode
    cell_pixels: int
    events: list[MouseEvent]  # button events only, without movements
    question_marks: tuple[bool, ...]  # each setting that the player may have had, likeliest first
    won: bool  # whether the file records a win; always False for AVF
    left_click_chords: bool = False  # whether a left click on an open cell is a chord


class StrictReader(BytesIO):
    """A buffer that raises `TruncatedReplayError` instead of returning a short read."""

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if size and len(data) < size:
            raise TruncatedReplayError
        return data


def build_replay_layout(rows: int, cols: int, mines: Iterable[Cell]) -> Layout:
    if max(rows, cols) > MAX_SIDE:
        raise GridTooLargeError(MAX_SIDE)
    if not (rows and cols):
        raise DamagedReplayError
    try:
        return build_layout(rows, cols, mines)
    except (MineOutsideBoardError, RepeatedMineError) as error:
        raise DamagedReplayError from error
