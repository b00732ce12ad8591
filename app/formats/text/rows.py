"""Parse lines as rows of cells, with or without separators between the cells."""

import re
from collections.abc import Mapping
from functools import cache
from statistics import mode
from typing import NamedTuple

from app.engine.grid import MAX_SIDE
from app.formats.errors import (
    EmptyCellError,
    GridTooLargeError,
    NoGridError,
    RaggedRowError,
    UnknownMarkError,
)

SEPARATORS = " \t,;"
# Sentinel for an empty cell between quotes or bars: DEL, which does not occur in typed text.
BLANK = "\x7f"
MAX_QUOTE_LENGTH = 12  # characters of an unknown mark that an error quotes

_CELL_SEPARATOR = re.compile(r" *+(?:[,;][ \t]*|\t *)| +")
_ZERO_DECIMALS = re.compile(r"(?<=\d)(?:\.0{0,2}|(?:\.0*+)?[eE]\+?0++)$")


class Notation(NamedTuple):
    """The accepted spellings of a cell."""

    marks: str
    aliases: Mapping[str, str]  # the mark for each other spelling, such as "-1", in lower case

    def split(self, line: str) -> list[str]:
        """Split `line` into at most `MAX_SIDE + 1` cells, enough to detect an oversized row."""
        line = line.strip(SEPARATORS)
        if not is_spaced(line):
            return list(line[: MAX_SIDE + 1])
        fields = _CELL_SEPARATOR.split(line, maxsplit=MAX_SIDE)
        return [
            field if len(field) == 1 and field in self.marks else self._normalize_field(field)
            for field in fields
        ]

    def _normalize_field(self, field: str) -> str:
        stripped = _ZERO_DECIMALS.sub("", field)  # Spreadsheets and NumPy write 1.0 or 1.0e+00.
        return self.aliases.get(stripped.lower(), stripped if len(stripped) == 1 else field)

    def has_only_marks(self, text: str) -> bool:
        """Return whether `text` consists only of `marks`."""
        return _compile_mark_run(self.marks).fullmatch(text) is not None


@cache
def _compile_mark_run(marks: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(marks)}]*+")


def is_spaced(line: str) -> bool:
    cells = line.strip(SEPARATORS)
    return any(separator in cells for separator in SEPARATORS)


def mark_blanks(rows: list[str]) -> list[str]:
    """Replace the spaces in delimited `rows` with `BLANK`, unless they are cell separators."""
    text = "".join(rows)
    if len(set(map(len, rows))) > 1 or any(mark in text for mark in ".0,;\t"):
        return rows
    words = [row.split(maxsplit=MAX_SIDE) for row in rows]
    is_columnar = len(set(map(len, words))) == 1 and all(
        len(word) == 1 or word == "-1" for row in words for word in row
    )
    if is_columnar and text.strip("* "):
        return rows
    return [row.replace(" ", BLANK) for row in rows]


def read_rows(lines: list[str], notation: Notation) -> list[str]:
    """Return rows of equal length, with one character per cell."""
    if len(lines) > MAX_SIDE:
        raise GridTooLargeError(MAX_SIDE)
    rows = lines if notation.has_only_marks("".join(lines)) else _read_cells(lines, notation)
    widths = list(map(len, rows))
    if not any(widths):  # The lines had only labels.
        raise NoGridError
    if max(widths) > MAX_SIDE:
        raise GridTooLargeError(MAX_SIDE)
    if min(widths) != max(widths):
        expected_width = mode(widths)
        row = next(row for row, width in enumerate(widths) if width != expected_width)
        raise RaggedRowError(row, widths[row], expected_width)
    return rows


def _read_cells(lines: list[str], notation: Notation) -> list[str]:
    margin = min(map(_count_leading_empty_columns, lines))
    rows = []
    for row, line in enumerate(lines):
        if _count_leading_empty_columns(line) > margin:
            raise EmptyCellError(row, 0)
        cells = notation.split(line)
        if unknown := set(cells[:MAX_SIDE]).difference(notation.marks):
            column = min(map(cells.index, unknown))
            if not cells[column]:
                raise EmptyCellError(row, column)
            raise UnknownMarkError(cells[column][:MAX_QUOTE_LENGTH], row, column)
        rows.append("".join(cells))
    return rows


def _count_leading_empty_columns(line: str) -> int:
    indent = line.removesuffix(line.lstrip(SEPARATORS))
    return indent.count(",") + indent.count(";")
