"""Parse a grid, with its optional title and size header."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from app.engine.grid import MAX_SIDE
from app.formats.errors import (
    GridTooLargeError,
    MineCountMismatchError,
    NoGridError,
    SizeMismatchError,
)
from app.formats.text.decoration import strip_decoration
from app.formats.text.marks import replace_symbols
from app.formats.text.rows import SEPARATORS, Notation, read_rows
from app.formats.text.titles import is_title

# A frame may have a rule under every row. The extra lines allow for headers and labels.
_MAX_LINES = 2 * MAX_SIDE + 10
_MAX_LINE_LENGTH = 50_000  # A spreadsheet may pad a row to 16,384 columns.
_SIDE, _COUNT = r"([1-9]\d{0,2})", r"(0|[1-9]\d{0,4})"
_DELIMITER = f"(?: ?[xX×] ?|[{SEPARATORS}]+)"
_SIZE = re.compile(f"{_SIDE}{_DELIMITER}{_SIDE}(?:{_DELIMITER}{_COUNT})?|{_COUNT}")


class _SizeHeader(NamedTuple):
    """A line of numbers above a grid: its two dimensions, its mine count, or all three."""

    line: str
    sides: tuple[int, int] | None
    mines: int | None

    @staticmethod
    def parse(line: str) -> "_SizeHeader | None":
        line = line.strip(SEPARATORS)
        if not (match := _SIZE.fullmatch(line)):
            return None
        first, second, count = match[1], match[2], match[3] or match[4]
        sides = (int(first), int(second)) if first else None
        return _SizeHeader(line, sides, int(count) if count else None)

    def matches_sides(self, rows: list[str]) -> bool:
        """Accept either order of the dimensions, except in JSMinesweeper's 30x16x99."""
        width_first = len(rows[0]), len(rows)
        if self.mines is not None and "x" in self.line.lower():
            return self.sides == width_first
        return self.sides in (width_first, width_first[::-1])

    def matches_mine_count(self, mines: int | None) -> bool:
        return self.mines is None or mines in (None, self.mines)


def read_grid(
    source_lines: Iterable[str], notation: Notation, count_mines: Callable[[list[str]], int | None]
) -> tuple[list[str], int | None]:
    """Return the rows, with one character per cell, and the header's mine count if it has one.

    `count_mines(rows)` returns the expected mine count, or None if it is unknown. The header's
    count must equal it.
    """
    lines = list(islice(source_lines, _MAX_LINES))
    widths = set(map(len, lines))
    if len(lines) == _MAX_LINES or any(len(line.strip()) > _MAX_LINE_LENGTH for line in lines):
        raise GridTooLargeError(MAX_SIDE)
    if len(widths) != 1 or not notation.has_only_marks("".join(lines)):
        lines = lines and strip_decoration(replace_symbols(lines, notation), notation)
    elif max(len(lines), *widths) <= MAX_SIDE and not _could_be_heading(lines[0]):
        return lines, None  # the common case: a rectangle of marks and nothing else
    lines = lines and _strip_title(lines, notation)
    if not lines:
        raise NoGridError
    header = _SizeHeader.parse(lines[0])
    if header is None:
        return read_rows(lines, notation), None
    if _could_be_row(lines, notation):
        rows = read_rows(lines, notation)
        remaining = rows[1:]
        is_header = remaining and header.matches_sides(remaining)
        if not (is_header and header.matches_mine_count(count_mines(remaining))):
            return rows, None
    rows = _read_rows_below_header(header, lines[1:], notation)
    if not header.matches_mine_count(mines := count_mines(rows)):
        raise MineCountMismatchError(header.mines or 0, mines or 0)
    return rows, header.mines


def _could_be_heading(line: str) -> bool:
    """Return whether a line that has only marks could still be a size header or a word."""
    return _SIZE.fullmatch(line) is not None or line[:2].isalpha()


def _strip_title(lines: list[str], notation: Notation) -> list[str]:
    if len(lines) > 1 and not _SizeHeader.parse(lines[0]):
        remaining = lines[2:] if len(lines) > 2 and _SizeHeader.parse(lines[1]) else lines[1:]
        if is_title(lines[0], remaining, notation):
            return lines[1:]
    return lines


def _could_be_row(lines: list[str], notation: Notation) -> bool:
    cells = notation.split(lines[0])
    has_row_width = len(lines) == 1 or any(
        len(notation.split(row)) == len(cells) for row in lines[1:3]
    )
    return has_row_width and set(cells).issubset(notation.marks)


def _read_rows_below_header(header: _SizeHeader, lines: list[str], notation: Notation) -> list[str]:
    if header.sides and lines and lines[-1].split() == ["0", "0"] and 2 not in header.sides:
        lines = lines[:-1]  # Programming exercises terminate their input with "0 0".
    if not lines:
        raise NoGridError
    rows = read_rows(_strip_title(lines, notation), notation)
    if header.sides and not header.matches_sides(rows):
        raise SizeMismatchError(header.line, len(rows), len(rows[0]))
    return rows
