"""The reflections and rotations of a board, as numbers from 0 to `ORIENTATION_COUNT - 1`.

Bit 0 of an orientation transposes. Then bit 1 flips vertically, and bit 2 horizontally.
"""

from collections.abc import Sequence

from app.engine import Cell, Grid

ORIENTATION_COUNT = 8
_TRANSPOSE, _FLIP_ROWS, _FLIP_COLUMNS = 1, 2, 4


def list_shape_preserving_orientations(grid: Grid) -> range:
    """List all 8 orientations if `grid` is square, and otherwise the 4 that do not transpose."""
    return range(0, ORIENTATION_COUNT, 1 if grid.rows == grid.cols else 2)


def orient_lines(lines: Sequence[str], orientation: int) -> list[str]:
    if orientation & _TRANSPOSE:
        lines = ["".join(column) for column in zip(*lines, strict=True)]
    if orientation & _FLIP_ROWS:
        lines = lines[::-1]
    return [line[::-1] if orientation & _FLIP_COLUMNS else line for line in lines]


def orient_cell(grid: Grid, cell: Cell, orientation: int) -> Cell:
    """Return the cell to which `orient_lines` moves `cell` of `grid`."""
    (x, y), rows, cols = cell, grid.rows, grid.cols
    if orientation & _TRANSPOSE:
        x, y, rows, cols = y, x, cols, rows
    return (
        rows - 1 - x if orientation & _FLIP_ROWS else x,
        cols - 1 - y if orientation & _FLIP_COLUMNS else y,
    )
