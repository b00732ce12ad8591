"""Distinguish a title from a first row, which must never be dropped even if it has typos."""

import re
from collections.abc import Sequence
from statistics import mode

from app.formats.text.rows import SEPARATORS, Notation, is_spaced

_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_NUMERIC_RECORD = re.compile(r"(?=.*[,;\t])[\W\d]++")
_CONSONANTS = frozenset("bcdfghjklmnpqrstvwxz")
_NUMBERS = frozenset("12345678")


def is_title(line: str, following_lines: list[str], notation: Notation) -> bool:
    word = _get_first_word(line)
    if not word and notation.has_only_marks(line):
        return False
    rows = ["".join(notation.split(row)) for row in following_lines]
    cells = notation.split(line)
    if set(cells).issubset(notation.marks):
        return bool(word) and not is_spaced(line) and _adds_marks(word, "".join(rows).lower())
    return not _is_mistyped_row(line, rows, is_spaced(following_lines[0]), notation)


def _get_first_word(line: str) -> str:
    """Return the letters that start a line, in lower case, if they could be a word."""
    letters = _LETTERS.match(line.lstrip(SEPARATORS))
    word = letters[0].lower() if letters else ""
    return word if len(set(word)) > 1 and not _CONSONANTS.issuperset(word) else ""


def _adds_marks(word: str, grid: str) -> bool:
    """Detect a word such as "Box", whose letters are all marks but not those that `grid` uses.

    Apart from its numbers, a board needs two marks: one for mines and one for safe cells.
    """
    used_marks = set(grid) - _NUMBERS
    return len(used_marks) <= 2 < len(used_marks | set(word))


def _is_mistyped_row(line: str, rows: list[str], rows_spaced: bool, notation: Notation) -> bool:
    cells, characters = notation.split(line), line.translate(_NO_SEPARATORS)
    width, grid = mode(map(len, rows)), "".join(rows)
    valid_count = sum(map(cells.count, notation.marks))
    if rows_spaced and is_spaced(line) and valid_count >= max(width, len(cells)) / 2:
        return True  # One cell of a spreadsheet holds a word, such as #REF!.
    used_marks = "".join(mark for mark in notation.marks if mark in grid)
    used_fraction = max(_compute_mark_fraction(text, used_marks) for text in (cells, characters))
    has_row_format = is_spaced(line) == rows_spaced and len(cells) == width
    if has_row_format and rows_spaced and len(set(cells).difference(notation.marks)) == 1:
        return True  # The cells repeat one unknown spelling.
    word = _get_first_word(line)
    if len(word) > 2 and set(word).isdisjoint(grid.lower()) and used_fraction < 1 / 2:
        return False
    if has_row_format and _NUMERIC_RECORD.fullmatch(line.strip(SEPARATORS)):
        return True  # Every cell has a number format that is not a mark, such as (1).
    is_row_like = len(characters) == width and (used_fraction >= 1 / 3 or has_row_format)
    invalid_count = len(characters) - sum(map(characters.count, notation.marks))
    has_single_typo = invalid_count == 1 and sum(not letter.isalnum() for letter in characters) > 1
    return is_row_like or has_single_typo or used_fraction >= 2 / 3


def _compute_mark_fraction(cells: Sequence[str], marks: str) -> float:
    return sum(map(cells.count, marks)) / len(cells)
