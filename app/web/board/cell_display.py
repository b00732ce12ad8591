"""Display values of cells: the mark and, if odds are shown, the mine probability."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

from app.engine import Position
from app.solver.errors import TooTangled
from app.solver.odds import probabilities
from app.web.core.formatting import round_percent


class CellDisplay(NamedTuple):
    mark: str  # as in the grid of a game's JSON
    percent: int | None = None


class DisplayRow(NamedTuple):
    marks: str
    percents: Sequence[int | None] = ()

    def iter_displays(self) -> Iterator[CellDisplay]:
        return map(_get_cell_display, self.marks, self.percents or repeat(None))


# Only about 200 distinct values exist, so a cache lookup is faster than constructing one.
_get_cell_display = cache(CellDisplay)


def build_plain_rows(lines: list[str]) -> list[DisplayRow]:
    return [DisplayRow(line) for line in lines]


def build_odds_rows(position: Position) -> tuple[list[DisplayRow], bool]:
    """Return the rows of `position` with odds, and whether all odds could be computed."""
    percents, is_exact = _compute_percents(replace(position, flags=0))
    return list(map(DisplayRow, position.to_lines(), percents)), is_exact


# A reload, a flag and the patch after a move all request a position that was just solved.
@lru_cache(maxsize=16)
def _compute_percents(position: Position) -> tuple[list[Sequence[int | None]], bool]:
    try:
        rows, is_exact = overlay_odds(position, probabilities(position).to_rows()), True
    except TooTangled as error:
        rows, is_exact = build_known_cell_rows(position, error), False
    return [row.percents for row in rows], is_exact


def build_known_cell_rows(position: Position, error: TooTangled) -> list[DisplayRow]:
    grid = position.grid
    odds: list[list[float | None]] = [[None] * grid.cols for _ in range(grid.rows)]
    for cells, probability in ((error.safe, 0.0), (error.mines, 1.0)):
        for x, y in grid.list_cells(cells):
            odds[x][y] = probability
    return overlay_odds(position, odds)


def overlay_odds(position: Position, odds: Sequence[Sequence[float | None]]) -> list[DisplayRow]:
    rows = zip(position.to_lines(), odds, strict=True)
    return [DisplayRow(line, list(map(_to_percent, row_odds))) for line, row_odds in rows]


@lru_cache(maxsize=1024)
def _to_percent(probability: float | None) -> int | None:
    return None if probability is None else round_percent(probability)
