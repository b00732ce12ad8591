"""The parameters of a new game: board size, mine count, mode and level."""

from dataclasses import dataclass
from enum import StrEnum

from app.engine.errors import MinesOutOfRangeError, SideOutOfRangeError
from app.engine.grid import MAX_SIDE, Grid

MINE_LIMIT_PERCENT = 34


class Mode(StrEnum):
    CLASSIC = "classic"  # The first dig is an opening.
    NO_GUESS = "no-guess"
    TOURNAMENT = "tournament"  # Only the cell of the first dig is safe.
    ORIGINAL = "original"  # The first dig can hit a mine.


def compute_max_mines(rows: int, cols: int) -> int:
    return rows * cols * MINE_LIMIT_PERCENT // 100 - 1


@dataclass(frozen=True)
class Setup:
    rows: int
    cols: int
    mines: int

    def __post_init__(self) -> None:
        if not 1 <= self.rows <= MAX_SIDE:
            raise SideOutOfRangeError("rows", MAX_SIDE)
        if not 1 <= self.cols <= MAX_SIDE:
            raise SideOutOfRangeError("cols", MAX_SIDE)
        max_mines = compute_max_mines(self.rows, self.cols)
        if not 1 <= self.mines <= max_mines:
            raise MinesOutOfRangeError(self.rows, self.cols, max_mines)

    @property
    def grid(self) -> Grid:
        return Grid.from_size(self.rows, self.cols)


PRESETS = {
    "beginner": Setup(9, 9, 10),
    "portrait": Setup(13, 9, 20),  # fills an upright phone
    "intermediate": Setup(16, 16, 40),
    "expert": Setup(16, 30, 99),
}
CUSTOM = "custom"


def get_preset_name(rows: int, cols: int, mines: int) -> str:
    for name, setup in PRESETS.items():
        if (setup.rows, setup.cols, setup.mines) == (rows, cols, mines):
            return name
    return CUSTOM


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EVIL = "evil"
