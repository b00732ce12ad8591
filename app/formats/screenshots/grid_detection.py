"""Expand a `GridCandidate` to a whole board, by fitting it to the lines between the cells."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.formats.screenshots.lattice import (
    BORDER_TOLERANCE,
    MAX_SIDE_CELLS,
    MIN_SIDE_CELLS,
    Axis,
    Lattice,
    build_initial_axes,
    find_best_rectangle,
)
from app.formats.screenshots.periodicity import Floats, GridCandidate, measure_power

_MIN_LINE_STRENGTH, _MAX_LINE_STRENGTH = 2.5, 12  # grey levels
# Fractions of a cell's side. A border spans all the segments between them, unlike a digit's stem.
_SEGMENT_BOUNDS = np.array([0.12, 0.26, 0.5, 0.74, 0.88])
_HARMONICS = np.arange(1, 6)[:, None]
_TEXTURE_BLOCKS, _MIN_TEXTURE_BLOCK_WIDTH = 7, 4  # blocks along a cell; pixels
_TEXTURE_MARGIN = 1.5  # A line must be this many times as strong as the texture around it.
_CELL_SCORE, _NON_CELL_SCORE = 1, -1.2


class LineDetector:
    """Measures the vertical lines of an image, or the horizontal ones of its transpose."""

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.height, self.width = pixels.shape
        # The sums overflow uint16, but their differences over a part of a cell's side are exact.
        self.sums = np.zeros((self.height + 1, self.width), np.uint16)
        np.cumsum(pixels, axis=0, dtype=np.uint16, out=self.sums[1:])

    def measure_edges(self, rows: Axis) -> Floats:
        """For each row of cells and each pixel column, measure the edge that spans the row."""
        cuts = np.rint(rows.borders[:-1, None] + rows.period * _SEGMENT_BOUNDS).astype(int)
        cuts = cuts.clip(0, self.height)
        lengths = np.diff(cuts).clip(1)[..., None].astype(np.float32)
        means = np.diff(self.sums[cuts], axis=1) / lengths
        radius = max(1, round(rows.period / 32))  # Large cells may have soft edges.
        means = np.pad(means, ((0, 0), (0, 0), (radius, radius - 1)), mode="edge")
        steps = means[..., 2 * radius - 1 :] - means[..., : 1 - 2 * radius]
        edges = np.maximum(steps.min(axis=1), -steps.max(axis=1)).clip(0)
        return _subtract_texture(edges, rows.period)

    def fit_columns(self, rows: Axis, cols: Axis) -> Axis:
        """Fit columns to the lines in this area, and extrapolate them to the image's width."""
        # A candidate's row offset is unknown, and a gap between rows interrupts every line.
        shifted = (Axis(rows.borders + rows.period * n / 3, rows.period) for n in (-1, 0, 1))
        strengths = np.vstack([self.measure_edges(axis) for axis in shifted])
        profile = np.minimum(strengths, _MAX_LINE_STRENGTH).mean(axis=0)
        start, period = _fit_uniform_spacing(profile, cols)
        uniform = Axis.from_phase(start, period, self.width)
        return Axis(uniform.borders + _measure_drift(profile, uniform), period)

    def count_sides(self, rows: Axis, cols: Axis) -> NDArray[np.int_]:
        """Count, for each cell, how many of its two vertical sides have a line."""
        radius = round(cols.period * BORDER_TOLERANCE)
        near = np.rint(cols.borders).astype(int)[:, None] + np.arange(-radius, radius + 1)
        strengths = self.measure_edges(rows)[:, near.clip(0, self.width - 1)].max(axis=-1)
        has_line: NDArray[np.int_] = (strengths >= _MIN_LINE_STRENGTH).astype(int)
        return has_line[:, :-1] + has_line[:, 1:]


def _subtract_texture(edges: Floats, period: float) -> Floats:
    """Remove edges that fill a whole cell, such as scanlines, so that they are not borders."""
    block_width = max(_MIN_TEXTURE_BLOCK_WIDTH, round(period / _TEXTURE_BLOCKS))
    peaks = np.maximum.reduceat(edges, np.arange(0, edges.shape[1], block_width), axis=1)
    padded = np.pad(peaks, ((0, 0), (_TEXTURE_BLOCKS // 2,) * 2), mode="reflect")
    texture = np.minimum.reduce([padded[:, n : n + peaks.shape[1]] for n in range(_TEXTURE_BLOCKS)])
    lines: Floats = (
        edges - _TEXTURE_MARGIN * texture.repeat(block_width, axis=1)[:, : edges.shape[1]]
    )
    return lines.clip(0)


def _fit_uniform_spacing(profile: Floats, cols: Axis) -> tuple[float, float]:
    """Return the start and the period, near that of `cols`, that best fit `profile`."""
    first = max(0, int(cols.start - cols.period / 4))
    profile = profile[first : int(cols.end + cols.period / 4)]
    periods = cols.period * (1 + np.linspace(-0.25, 0.25, 101) / max(cols.cell_count, 14))
    centred = profile - profile.mean()
    period = float(periods[measure_power(centred, _HARMONICS / periods).sum(axis=0).argmax()])
    # The edges of bevels and gaps lie around the border, so their mean marks it. The second mean
    # leaves out the middle of the cells, where the stems of digits make lines too.
    wave = np.exp(2j * np.pi * (first + np.arange(len(profile))) / period)
    rough_phase = wave @ centred
    near = (wave * rough_phase.conjugate()).real > 0.3 * abs(rough_phase)
    return float(np.angle(wave[near] @ profile[near])) / (2 * np.pi) * period, period


def _measure_drift(profile: Floats, uniform: Axis) -> Floats:
    """Measure the offset of each border from its position in `uniform`.

    GNOME Mines, for example, distributes leftover pixels to the first cells, so the offsets grow
    and then shrink.
    """
    radius = round(uniform.period * 0.3)
    coordinates = np.rint(uniform.borders).astype(int)[:, None] + np.arange(-radius, radius + 1)
    weights = profile[coordinates.clip(0, len(profile) - 1)]
    deltas = coordinates - uniform.borders[:, None]
    offsets = (weights * deltas).sum(axis=1) / (weights.sum(axis=1) + 1)
    smooth: Floats = np.median(sliding_window_view(np.pad(offsets, 2, "reflect"), 5), axis=1)
    return smooth


def find_lined_lattice(
    candidate: GridCandidate, vertical: LineDetector, horizontal: LineDetector
) -> Lattice | None:
    rows, cols = build_initial_axes(candidate)
    # A larger area gives a more accurate period, which in turn fits a larger area.
    for _ in range(3):
        all_rows, all_cols = horizontal.fit_columns(cols, rows), vertical.fit_columns(rows, cols)
        if min(all_rows.cell_count, all_cols.cell_count) < MIN_SIDE_CELLS:
            return None
        vertical_sides = vertical.count_sides(all_rows, all_cols)
        horizontal_sides = horizontal.count_sides(all_cols, all_rows).T
        scores = np.where(vertical_sides + horizontal_sides >= 3, _CELL_SCORE, _NON_CELL_SCORE)
        row_slice, col_slice = find_best_rectangle(scores)
        rows, cols = all_rows.select_cells(row_slice), all_cols.select_cells(col_slice)
        if min(rows.cell_count, cols.cell_count) < MIN_SIDE_CELLS:
            return None
    is_stretched = abs(rows.period / cols.period - 1) > 0.03
    if is_stretched or max(rows.cell_count, cols.cell_count) > MAX_SIDE_CELLS:
        return None
    open_rows = _list_open_ends(vertical_sides, row_slice, col_slice)
    open_cols = _list_open_ends(horizontal_sides.T, col_slice, row_slice)
    return Lattice(rows, cols, candidate.strength, open_rows, open_cols)


def _list_open_ends(sides: NDArray[np.int_], row_slice: slice, col_slice: slice) -> list[int]:
    """List the end rows (0 or -1) past which the lines continue, as if a row had been missed."""
    outer_rows = {0: row_slice.start - 1, -1: row_slice.stop}
    return [
        end
        for end, row in outer_rows.items()
        if 0 <= row < len(sides) and (sides[row, col_slice] == 2).mean() > 0.7
    ]
