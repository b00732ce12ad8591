"""Expand a `GridCandidate` to a board without lines, whose covered cells merge into one area.

The marks give the cell size and the phase, and the colours of the cells give the extent.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from app.formats.screenshots.lattice import (
    MAX_SIDE_CELLS,
    MIN_SIDE_CELLS,
    Axis,
    Lattice,
    build_initial_axes,
    find_best_rectangle,
)
from app.formats.screenshots.periodicity import Floats, GridCandidate, measure_power
from app.formats.screenshots.validation import Mask, count_neighbours

_MIN_PERIOD = 18  # pixels; the marks of a smaller cell leave no flat ring around them
_MAX_IMAGE_CELLS = 3000  # in the whole image, which bounds the time
_SIDE = 12  # samples along a cell
_RING_DEPTH = 2  # samples; the ring lies inside any outline and outside any mark
_OUTLINE_LENGTH = 9  # samples; a straight edge of this length is not part of a mark
_MAX_EDGE_STRENGTH = 24  # grey levels
_MAX_PERIOD_ERROR = 0.12
# colour levels
_MAX_RING_DEVIATION, _MIN_MARK_CONTRAST, _MIN_SHADE_CONTRAST = 10, 14, 3
_COVERED_COLOUR_TOLERANCE = 0.25  # of its distance from the page's colour
_MIN_MARK_COUNT = 4
_MIN_MARGIN_PAGE_FRACTION = 0.7
_CELL_SCORE, _PAGE_SCORE, _NON_CELL_SCORE, _OUTSIDE_SCORE = 1, -0.05, -1.5, -5


def find_borderless_lattice(candidate: GridCandidate, image: Image.Image) -> Lattice | None:
    period = candidate.period
    if period < _MIN_PERIOD or image.width * image.height / period**2 > _MAX_IMAGE_CELLS:
        return None
    scale = period / _SIDE
    size = int(image.width / scale), int(image.height / scale)
    small = image.resize(size, Image.Resampling.BOX, (0, 0, size[0] * scale, size[1] * scale))
    grey = np.asarray(small.convert("L"), np.float32)
    # Marks are sparser than lines, so the first fit takes twice the candidate's side.
    top, left = (max(0, start - candidate.side // 2) for start in (candidate.top, candidate.left))
    rows, cols = build_initial_axes(candidate._replace(top=top, left=left, side=2 * candidate.side))
    # A larger area gives a more accurate period, which in turn fits a larger area.
    for _ in range(3):
        top, left = (max(0, int(axis.start / scale) - _SIDE // 4) for axis in (rows, cols))
        bottom, right = (int(axis.end / scale) + _SIDE // 4 for axis in (rows, cols))
        period, y, x = _fit_marks(grey[top:bottom, left:right])
        rows = Axis.from_phase((top + y) * scale, period * scale, image.height)
        cols = Axis.from_phase((left + x) * scale, period * scale, image.width)
        if min(rows.cell_count, cols.cell_count) < MIN_SIDE_CELLS:
            return None
        colours, marked, blank, page_colour = _measure_cells(_sample_cells(image, rows, cols))
        if marked.sum() < _MIN_MARK_COUNT:
            return None
        scores = _score_cells(colours, marked, blank, page_colour)
        row_slice, col_slice = find_best_rectangle(scores)
        rows, cols = rows.select_cells(row_slice), cols.select_cells(col_slice)
        if not all(MIN_SIDE_CELLS <= axis.cell_count <= MAX_SIDE_CELLS for axis in (rows, cols)):
            return None
    is_page = _compute_contrast(np.asarray(small, np.float32), page_colour) < _MAX_RING_DEVIATION
    open_rows = _list_open_ends(is_page, rows.borders / scale, cols.borders / scale)
    open_cols = _list_open_ends(is_page.T, cols.borders / scale, rows.borders / scale)
    is_unshaded = _compute_contrast(colours, page_colour) < _MIN_SHADE_CONTRAST
    open_rows += _list_unbounded_ends(is_unshaded[:, col_slice], row_slice)
    open_cols += _list_unbounded_ends(is_unshaded[row_slice].T, col_slice)
    return Lattice(rows, cols, candidate.strength, open_rows, open_cols, is_borderless=True)


def _list_open_ends(is_page: Mask, row_borders: Floats, col_borders: Floats) -> list[int]:
    """List the end rows (0 or -1) that are not followed by a margin of the page's colour."""
    margins = {0: int(row_borders[0]) - _RING_DEPTH, -1: int(row_borders[-1]) + _RING_DEPTH}
    span = slice(max(0, int(col_borders[0])), int(col_borders[-1]))
    return [
        end
        for end, y in margins.items()
        if 0 <= y < len(is_page) and is_page[y, span].mean() < _MIN_MARGIN_PAGE_FRACTION
    ]


def _list_unbounded_ends(is_unshaded: Mask, row_slice: slice) -> list[int]:
    """List the end rows (0 or -1) that may be followed by a row of zeros in the page's colour.

    A covered, flagged or shaded cell in the end row rules that out.
    """
    row_pairs = {
        0: (row_slice.start - 1, row_slice.start),
        -1: (row_slice.stop - 1, row_slice.stop),
    }
    return [
        end
        for end, (first, last) in row_pairs.items()
        if first >= 0 and last < len(is_unshaded) and is_unshaded[first : last + 1].all()
    ]


def _fit_marks(grey: Floats) -> tuple[float, float, float]:
    """Return the period, and the y and x of a border, that centre the marks in their cells."""
    profiles = _measure_border_profile(grey.T), _measure_border_profile(grey)
    periods = _SIDE * (1 + np.linspace(-_MAX_PERIOD_ERROR, _MAX_PERIOD_ERROR, 481))
    power = np.sum([measure_power(profile, 1 / periods) for profile in profiles], axis=0)
    period = float(periods[power.argmax()])
    y, x = (
        float(np.angle(profile @ np.exp(2j * np.pi * np.arange(1, len(profile) + 1) / period)))
        * period
        / (2 * np.pi)
        for profile in profiles
    )
    return period, y, x


def _measure_border_profile(grey: Floats) -> Floats:
    """Sum the vertical edges by column: outlines count for a border, and marks against one."""
    edges = np.minimum(np.abs(np.diff(grey)), _MAX_EDGE_STRENGTH)
    outlines = sliding_window_view(edges, _OUTLINE_LENGTH, axis=0).min(axis=-1)
    outlines = np.pad(outlines, ((_OUTLINE_LENGTH - 1,) * 2, (0, 0)))
    outlines = sliding_window_view(outlines, _OUTLINE_LENGTH, axis=0).max(axis=-1)
    profile: Floats = (2 * outlines - edges).sum(axis=0)
    return profile - float(profile.mean())


def _sample_cells(image: Image.Image, rows: Axis, cols: Axis) -> Floats:
    """Return the colours of `image`, indexed by row, column, y, x and channel."""
    left, top = int(np.floor(cols.start)), int(np.floor(rows.start))
    area = image.crop((left, top, int(cols.end) + 1, int(rows.end) + 1))
    box = cols.start - left, rows.start - top, cols.end - left, rows.end - top
    area = area.resize(
        (cols.cell_count * _SIDE, rows.cell_count * _SIDE), Image.Resampling.BOX, box
    )
    shape = rows.cell_count, _SIDE, cols.cell_count, _SIDE, 3
    return np.asarray(area, np.float32).reshape(shape).swapaxes(1, 2)


def _measure_cells(cells: Floats) -> tuple[Floats, Mask, Mask, Floats]:
    """Return the backgrounds, the masks of marked and of blank cells, and the page's colour.

    A cell with an uneven background is in neither mask.
    """
    inner = cells[:, :, _RING_DEPTH:-_RING_DEPTH, _RING_DEPTH:-_RING_DEPTH]
    on_ring = np.pad(np.zeros((inner.shape[2] - 2,) * 2, bool), 1, constant_values=True)
    colours = np.median(inner[:, :, on_ring], axis=2)
    deviations = _compute_contrast(inner, colours[:, :, None, None])
    contrasts = deviations[:, :, ~on_ring].max(axis=-1)
    is_flat = deviations[:, :, on_ring].max(axis=-1) < np.maximum(
        _MAX_RING_DEVIATION, contrasts / 4
    )
    marked = is_flat & (contrasts > _MIN_MARK_CONTRAST)
    if not marked.any():
        return colours, marked, is_flat, np.zeros(3)
    # The page shows in the corners of open cells, even of those that are shaded.
    page_colour = np.median(cells[marked][:, :: _SIDE - 1, :: _SIDE - 1], axis=(0, 1, 2))
    return colours, marked, is_flat & ~marked, page_colour


def _score_cells(colours: Floats, marked: Mask, blank: Mask, page_colour: Floats) -> Floats:
    """Score each cell's evidence for being on the board. A zero may look just like the page."""
    page = blank & (_compute_contrast(colours, page_colour) < _MIN_SHADE_CONTRAST)
    merged = _find_merged_cells(colours, blank & ~page)
    covered = np.zeros_like(merged)
    if (frontier := merged & (count_neighbours(marked) > 0)).any():
        covered_colour = np.median(colours[frontier], axis=0)
        tolerance = _COVERED_COLOUR_TOLERANCE * float(
            _compute_contrast(covered_colour, page_colour)
        )
        covered = blank & (
            _compute_contrast(colours, covered_colour) < max(tolerance, _MIN_SHADE_CONTRAST)
        )
        covered = _find_connected_cells(covered, marked)
    # A zero never touches a covered cell, so a page-coloured cell that does is outside the board.
    return np.select(
        [page & (count_neighbours(covered) > 0), page, marked | covered | (blank & ~merged)],
        [_OUTSIDE_SCORE, _PAGE_SCORE, _CELL_SCORE],
        _NON_CELL_SCORE,
    )


def _find_connected_cells(cells: Mask, seeds: Mask) -> Mask:
    """Find the `cells` that connect to one of `seeds`, unlike a dark backdrop around the page."""
    connected = np.zeros_like(cells)
    while (added := cells & ~connected & (count_neighbours(connected | seeds) > 0)).any():
        connected |= added
    return connected


def _find_merged_cells(colours: Floats, filled: Mask) -> Mask:
    """Find the `filled` cells that share a side with one of their colour. Shaded zeros do not."""
    merged = np.zeros_like(filled)
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        is_alike = _compute_contrast(colours[before], colours[after]) < _MIN_SHADE_CONTRAST
        pairs = filled[before] & filled[after] & is_alike
        merged[before] |= pairs
        merged[after] |= pairs
    return merged


def _compute_contrast(first: Floats, second: Floats) -> Floats:
    """Return the mean absolute difference of the colour channels."""
    contrast: Floats = np.einsum("...c->...", np.abs(first - second)) / 3
    return contrast
