"""MBF, the board format of Minesweeper Arbiter: a header, then a column and a row for each mine."""

import codecs
import re
import struct
from collections.abc import Iterable

from app.engine import Cell, Layout
from app.engine.errors import DomainError
from app.formats.errors import (
    MineOutsideBoardError,
    NoGridError,
    RepeatedMineError,
    WrongMineCountError,
)

_HEADER = struct.Struct(">BBH")  # columns, rows, mines
_MINE = struct.Struct("BB")  # column, row
_CONTROL_BYTE = re.compile(rb"[\x00-\x08]")


def write_mbf(layout: Layout) -> bytes:
    grid = layout.grid
    mines = grid.list_cells(layout.mines)
    header = _HEADER.pack(grid.cols, grid.rows, len(mines))
    return header + b"".join(_MINE.pack(column, row) for row, column in mines)


def read_mbf(data: bytes) -> Layout:
    if len(data) < _HEADER.size or not (data[0] and data[1]):
        raise NoGridError
    cols, rows, declared_count = _HEADER.unpack_from(data)
    body = data[_HEADER.size :]
    if len(body) != declared_count * _MINE.size:
        complete_count, extra_bytes = divmod(len(body), _MINE.size)
        found_count = complete_count + (extra_bytes if complete_count == declared_count else 0)
        raise WrongMineCountError(declared_count, found_count)
    mines = ((row, column) for column, row in _MINE.iter_unpack(body))
    return build_layout(rows, cols, mines)


def build_layout(rows: int, cols: int, mines: Iterable[Cell]) -> Layout:
    board = [["."] * cols for _ in range(rows)]
    for row, column in mines:
        if not (0 <= row < rows and 0 <= column < cols):
            raise MineOutsideBoardError(row, column, rows, cols)
        if board[row][column] == "*":
            raise RepeatedMineError(row, column)
        board[row][column] = "*"
    return Layout.from_lines(["".join(cells) for cells in board])


def is_mbf(data: bytes) -> bool:
    try:
        read_mbf(data)
    except DomainError:
        return False
    return True


def resembles_mbf(data: bytes) -> bool:
    """Return whether `data` is probably a damaged MBF file. MBF has no signature to check."""
    if len(data) < _HEADER.size or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    cols, rows, declared_count = _HEADER.unpack_from(data)
    if not (cols and rows and _CONTROL_BYTE.search(data)):
        return False
    body = data[_HEADER.size :]
    if len(body) == declared_count * _MINE.size:
        return True
    mines = list(zip(body[:200:2], body[1:200:2], strict=False))  # a sample of 100 mines
    on_board_count = sum(column < cols and row < rows for column, row in mines)
    return declared_count <= rows * cols and on_board_count >= len(mines) * 0.9
