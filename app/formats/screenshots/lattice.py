"""The position of a board's cells in an image."""

from typing import NamedTuple

import numpy as np

from app.formats.screenshots.periodicity import Floats, GridCandidate

MIN_SIDE_CELLS, MAX_SIDE_CELLS = 3, 100
BORDER_TOLERANCE = 0.15  # of a cell: bevels and gaps put their edges this far from the border


class Axis(NamedTuple):
    """The cell borders along one axis of the image, in pixels."""

    borders: Floats  # one more than there are cells
    period: float

    @staticmethod
    def from_period(start: float, period: float, cell_count: int) -> "Axis":
        return Axis(start + period * np.arange(cell_count + 1), period)

    @staticmethod
    def from_phase(border: float, period: float, length: int) -> "Axis":
        """Return all the cells in `length` pixels, given the coordinate of any one `border`."""
        tolerance = period * BORDER_TOLERANCE
        start = (border + tolerance) % period - tolerance
        return Axis.from_period(start, period, int((length + tolerance - start) / period))

    @property
    def cell_count(self) -> int:
        return len(self.borders) - 1

    @property
    def start(self) -> float:
        return float(self.borders[0])

    @property
    def end(self) -> float:
        return float(self.borders[-1])

    def select_cells(self, cells: slice) -> "Axis":
        return Axis(self.borders[cells.start : cells.stop + 1], self.period)


class Lattice(NamedTuple):
    rows: Axis
    cols: Axis
    strength: float  # that of its `GridCandidate`
    open_rows: list[int]  # the ends (0 or -1) past which the board may continue
    open_cols: list[int]
    is_borderless: bool = False

    @property
    def cell_count(self) -> int:
        return self.rows.cell_count * self.cols.cell_count

    @property
    def has_open_end(self) -> bool:
        return bool(self.open_rows or self.open_cols)


def build_initial_axes(candidate: GridCandidate) -> tuple[Axis, Axis]:
    """Return the rows and columns that span `candidate`, with an arbitrary phase."""
    cell_count = int(candidate.side / candidate.period)
    return (
        Axis.from_period(candidate.top, candidate.period, cell_count),
        Axis.from_period(candidate.left, candidate.period, cell_count),
    )


def find_best_rectangle(scores: Floats) -> tuple[slice, slice]:
    """Return the rows and columns of the rectangle with the highest sum."""
    summed_area = np.pad(scores.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    best, rectangle = 0.0, (slice(0, 0), slice(0, 0))
    for top in np.flatnonzero(scores.max(axis=1) > 0):
        running = summed_area[top + 1 : top + MAX_SIDE_CELLS + 2] - summed_area[top]
        gains = running - np.minimum.accumulate(running, axis=1)
        last, right = map(int, np.unravel_index(gains.argmax(), gains.shape))
        if gains[last, right] > best:
            best, left = gains[last, right], int(running[last, :right].argmin())
            rectangle = slice(int(top), int(top) + last + 1), slice(left, right)
    return rectangle
