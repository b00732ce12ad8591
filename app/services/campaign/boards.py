"""The boards of each stage. They are generated in advance, since some take seconds to find."""

from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgspec

from app.engine import Cell, Layout, Level
from app.engine.metrics import compute_bbbv
from app.services.campaign.stages import Stage
from app.solver import orientations
from app.solver.no_guess.grading import Grader

BOARDS_PATH = Path(__file__).with_name("boards.jsonl")

_BASE_SECONDS = 15
_SECONDS_PER_BBBV = 2
_SECONDS_PER_PAIR_ROUND = 8
_SECONDS_PER_GLOBAL_ROUND = 30
_PAR_STEP_SECONDS = 5


class Board(NamedTuple):
    layout: Layout
    first_dig: Cell


class StoredStage(msgspec.Struct, frozen=True):
    """A line of `BOARDS_PATH`."""

    number: int
    par_seconds: int
    boards: list[tuple[str, Cell]]  # the rows of a layout, separated by spaces, and its first dig


@cache
def _load_stored_stages() -> dict[int, StoredStage]:
    stored_stages = msgspec.json.Decoder(StoredStage).decode_lines(BOARDS_PATH.read_bytes())
    return {stored.number: stored for stored in stored_stages}


def get_par_ms(stage: Stage) -> int:
    return _load_stored_stages()[stage.number].par_seconds * 1000


def list_boards(stage: Stage) -> list[Board]:
    return [
        Board(Layout.from_lines(rows.split()), first_dig)
        for rows, first_dig in _load_stored_stages()[stage.number].boards
    ]


def list_symmetries(board: Board) -> list[Board]:
    """List the reflections and rotations of `board` that have its shape: 8 if square, else 4."""
    grid, lines = board.layout.grid, str(board.layout).split()
    return [
        Board(
            Layout.from_lines(orientations.orient_lines(lines, orientation)),
            orientations.orient_cell(grid, board.first_dig, orientation),
        )
        for orientation in orientations.list_shape_preserving_orientations(grid)
    ]


def compute_par_seconds(boards: list[Board]) -> int:
    """Return the median of the estimated times of `boards`, rounded to `_PAR_STEP_SECONDS`."""
    return round(median(map(_estimate_seconds, boards)) / _PAR_STEP_SECONDS) * _PAR_STEP_SECONDS


def _estimate_seconds(board: Board) -> int:
    grid = board.layout.grid
    grade = Grader(grid, grid.get_mask(*board.first_dig), Level.EVIL).grade(board.layout.mines)
    assert grade, "a stage's board must need no guess"
    return (
        _BASE_SECONDS
        + _SECONDS_PER_BBBV * compute_bbbv(board.layout)
        + _SECONDS_PER_PAIR_ROUND * grade.pair_round_count
        + _SECONDS_PER_GLOBAL_ROUND * grade.global_round_count
    )
