"""Find the outer rows and columns of a lattice that are a frame, a caption or a counter."""

import numpy as np

from app.formats.screenshots.glyphs import DIGITS
from app.formats.screenshots.periodicity import Floats
from app.formats.screenshots.validation import Marks, Mask

_MAX_AMBIGUOUS_FRACTION = 0.5  # of a row of cells
_MAX_ONES_FRACTION = 0.75  # of a row of cells
_MIN_RELATIVE_LINE_CONTRAST = 0.4  # of a row of cells, to that of the board's faintest kind of cell


def find_board_rows(marks: Marks, ambiguous: Mask, side_profiles: Floats) -> slice:
    """Return the rows from the first to the last that looks like cells.

    `side_profiles` holds each cell's brightness across its left and right borders. A strip of a
    frame has no such borders, only noise, which cancels out over the row.
    """
    digits = np.isin(marks, list(DIGITS)) & ~ambiguous
    kinds = [kind for kind in (digits, marks == ".") if kind.any()]
    reference = min((_measure_line_contrast(side_profiles[kind]) for kind in kinds), default=0)
    contrasts = np.array([_measure_line_contrast(row) for row in side_profiles])
    # A stripe along a frame may look like a 1, but then it does in most cells of its row.
    has_digits = digits.any(axis=1) & ((marks == "1").mean(axis=1) <= _MAX_ONES_FRACTION)
    has_lines = has_digits | (contrasts >= _MIN_RELATIVE_LINE_CONTRAST * reference)
    rows = np.flatnonzero(has_lines & (ambiguous.mean(axis=1) <= _MAX_AMBIGUOUS_FRACTION))
    return slice(int(rows[0]), int(rows[-1]) + 1) if len(rows) > 1 else slice(0, len(marks))


def _measure_line_contrast(profiles: Floats) -> float:
    return float(np.ptp(np.median(profiles - profiles.mean(axis=1, keepdims=True), axis=0)))
