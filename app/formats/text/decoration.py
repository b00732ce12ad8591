"""Strip what surrounds the cells of a grid: labels, rules and bars.

Labels run in sequence. Digits on only one axis could be cells, so they are labels only if a bar or
a rule sets them apart. An outer row that counts up to 2 or more in a corner fits no layout, so
digits that do this on both axes are labels.
"""

import re
from statistics import mode
from string import ascii_uppercase

from app.engine.grid import MAX_SIDE
from app.formats.errors import AmbiguousTableError, LabelMismatchError
from app.formats.text.rows import BLANK, SEPARATORS, Notation, is_spaced, mark_blanks

_NUMBERS = [str(number) for number in range(MAX_SIDE + 1)]
_LAST_DIGITS = [number[-1] for number in _NUMBERS]
_LETTERS = [first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase]
_SEQUENCES = (_NUMBERS, _NUMBERS[1:], _LAST_DIGITS, _LAST_DIGITS[1:], _LETTERS)
_CLUES, _BITS = frozenset("012345678"), frozenset("01")
_MAX_TITLE_LINES = 2  # a title and a size header

_DELIMITERS = SEPARATORS + "|" + BLANK
_DELIMITER = re.compile(f"[{_DELIMITERS}]+")
# A label, any punctuation after it, and the rest of the line.
_LABELLED_ROW = re.compile(
    r"[ \t,;|]*+(\d{1,3}|[A-Za-z]{1,2})"
    r"(?:([:)]|\.(?= +[^\d\s-]))|[ \t]*+(?=\|)|[ \t]*+[,;]|[ \t])(.*)"
)
_BLANK_CELL = re.compile(rf"\| *+\||{BLANK}")
_RULE_LIKE = re.compile(r"[ \t|:]*+[-—–=_+~][-—–=_+~ \t|:]*+")  # It may still be a row of dashes.
_FRAME_RULE = re.compile(r"\s*+\|?[-=]*+\+[-=][-=+]*+\|?\s*+")
_MARKDOWN_RULE = re.compile(r":?-+:?")


def strip_decoration(lines: list[str], notation: Notation) -> list[str]:
    """Return the rows in `lines`, after any title and size header."""
    return _remove_bars(_remove_labels(lines, notation) or _remove_rules(lines, notation))


def _remove_labels(lines: list[str], notation: Notation) -> list[str] | None:
    """Return `lines` without labels and rules, or None if they have no labels."""
    content = [line for line in lines if line.strip(" |") and not _RULE_LIKE.fullmatch(line)]
    first_row_index = _find_first_valid_row(lines, notation)
    if first_row_index <= _MAX_TITLE_LINES and lines[:first_row_index] == content[:first_row_index]:
        content = lines  # Any line of dashes is a row.
    for start, first in enumerate(content[: min(first_row_index, _MAX_TITLE_LINES) + 1]):
        title, rest, last = content[:start], content[start + 1 :], content[-1]
        if len(body := lines[lines.index(first) :]) == 1:
            break
        # A rule that follows no other row sets the first line apart.
        later_lines = body[2:] if "|" in first else body[2:-1]
        is_underlined = body[1] not in content + later_lines
        rows_above_footer = rest[:-1] if first.split() == last.split() else []
        rows = (
            _remove_both_axes(first, rows_above_footer, is_underlined, notation)
            or _remove_both_axes(first, rest, is_underlined, notation)
            or _remove_both_axes(last, content[start:-1], False, notation)
            or _remove_column_labels(body, is_underlined, notation)
        )
        if rows:
            return title + rows
        labels, rows, are_separated = _split_row_labels(content[start:], notation)
        if rest and rows and (are_separated or "9" in labels or _CLUES.isdisjoint(labels)):
            if start and is_spaced(title[-1]) and _parse_column_labels(title[-1], notation)[1]:
                raise LabelMismatchError
            return title + rows
        if "|" in first:
            break
    return None


def _find_first_valid_row(lines: list[str], notation: Notation) -> int:
    """Return the index from which all `lines` have only marks, and the format of the last one."""
    last_format = len(notation.split(lines[-1])), is_spaced(lines[-1])
    for index in reversed(range(len(lines))):
        cells = notation.split(lines[index])
        if (len(cells), is_spaced(lines[index])) != last_format or set(cells) - set(notation.marks):
            return index + 1
    return 0


def _remove_both_axes(
    header: str, lines: list[str], is_underlined: bool, notation: Notation
) -> list[str] | None:
    """Return the rows of `lines` if they have labels, and `header` labels their columns."""
    fields, widths, could_be_cells = _parse_column_labels(header, notation)
    if not widths:
        return None
    if not is_spaced(header) and not any(map(_LABELLED_ROW.fullmatch, lines)):
        lines = [f"{line.lstrip()[:1]} {line.lstrip()[1:]}" for line in lines]  # touching labels
    labels, rows, are_separated = _split_row_labels(lines, notation)
    width = _count_columns(rows, notation)
    if width not in widths:
        return None
    # A header that lacks a corner may instead be a row with a blank cell, or the size of one row.
    is_ambiguous = _BLANK_CELL.search(header) is not None or len(rows) == 1
    has_empty_corner = width == len(fields) and (is_underlined or not is_ambiguous)
    both_count_up = _BITS.isdisjoint((fields[-1], labels[-1]))
    are_labels = both_count_up or has_empty_corner or are_separated or not could_be_cells
    return rows if are_labels else None


def _remove_column_labels(
    lines: list[str], is_underlined: bool, notation: Notation
) -> list[str] | None:
    """Return the rows below `lines[0]` if it labels their columns, and no row has a label."""
    fields, widths, could_be_cells = _parse_column_labels(lines[0], notation)
    if len(fields) not in widths:
        return None
    rows = _remove_rules(lines, notation)[1:]
    width = _count_columns(rows, notation)
    if width == len(fields) + 1 and is_spaced(lines[0]) and (width > 4 or not could_be_cells):
        raise LabelMismatchError  # The extra column has row labels that are out of sequence.
    could_be_size = "|" not in lines[0] and (len(rows) == 1 or not is_spaced(lines[0]))
    has_own_rule = is_underlined and lines[1] not in rows[:1]
    is_set_apart = has_own_rule and not (could_be_size or _BITS.issuperset(fields))
    return rows if width == len(fields) and (is_set_apart or not could_be_cells) else None


def _parse_column_labels(line: str, notation: Notation) -> tuple[list[str], list[int], bool]:
    """Return the fields, the grid widths that they could label, and whether they could be cells.

    The first field may be the corner above the row labels, unless it is a clue.
    """
    fields = _DELIMITER.split(line.strip(_DELIMITERS), MAX_SIDE + 1)
    if len(fields) == 1:
        fields = list(fields[0][: MAX_SIDE + 2])
    widths = [len(fields)] if _is_sequence(fields) and (len(fields) > 1 or "|" in line) else []
    if len(fields) > 2 and fields[0] not in _NUMBERS[1:9] and _is_sequence(fields[1:]):
        widths.append(len(fields) - 1)
    return fields, widths, set(fields) <= set(notation.marks) and not {"8", "9"} <= set(fields)


def _split_row_labels(lines: list[str], notation: Notation) -> tuple[list[str], list[str], bool]:
    """Return the labels, the rows without them, and whether punctuation or a bar separates them."""
    matches = [match for line in lines if (match := _LABELLED_ROW.fullmatch(line))]
    labels, rows = [match[1] for match in matches], [match[3] for match in matches]
    is_sequence = len(matches) == len(lines) and any(map(_is_sequence, (labels, labels[::-1])))
    has_mixed_bars = len({"|" in line for line in lines}) > 1
    if has_mixed_bars or not (is_sequence and "".join(rows).strip(_DELIMITERS)):
        return [], [], False
    if all(re.search(rf"\| *{match[1]} *$", match[3]) for match in matches) and len(rows) > 2:
        rows = [row.rpartition("|")[0] + "|" for row in rows]  # The labels repeat on the right.
    # A bar that merely separates all the cells of a row has a single cell behind it.
    first_cells = [_split_at_bars(row)[0].lower() if row.startswith("|") else "" for row in rows]
    are_behind_bar = all(len(cell) > 1 and cell not in notation.aliases for cell in first_cells)
    return labels, rows, are_behind_bar or all(match[2] for match in matches)


def _is_sequence(labels: list[str]) -> bool:
    """Return whether `labels` count from 0, 1 or A."""
    labels = [label.upper().lstrip("0") or label[:1] for label in labels]
    return bool(labels) and any(labels == sequence[: len(labels)] for sequence in _SEQUENCES)


def _remove_rules(lines: list[str], notation: Notation) -> list[str]:
    """Drop each rule-like line that cannot be a row of the grid in the other `lines`."""
    rows = [line for line in lines if not _RULE_LIKE.fullmatch(line)]
    if len(rows) == len(lines):
        return lines
    if any("|" in line for line in rows[-1:] + lines[1:][-2:]):
        return _remove_table_rules(lines)
    if not rows or len(lines) == 2 or lines[-1] == lines[-2]:  # There may be only rows of dashes.
        return lines
    width, rows_spaced = _count_columns(rows, notation), is_spaced(rows[-1])
    # Among touching cells, a single run of dashes may be a row of the wrong length.
    is_enclosed = lines[-1] in lines[:3] and len(rows) < len(lines) - 1
    is_enclosed = is_enclosed and lines[-1].strip()[0] not in "".join(rows)

    def is_rule(line: str) -> bool:
        cells = notation.split(line)
        if max(map(len, cells)) > 1 or (line.strip()[0] == "+" and _FRAME_RULE.fullmatch(line)):
            return True
        could_be_row = is_spaced(line) or len(cells) == width
        return not could_be_row and (rows_spaced or is_enclosed or cells[0] not in notation.marks)

    return [line for line in lines if line in rows or not is_rule(line)]


def _remove_table_rules(lines: list[str]) -> list[str]:
    """Drop the rules between rows that have bars. A row has one character in each cell."""
    start = next(index for index, line in enumerate(lines) if "|" in line)
    table = [_split_at_bars(line) for line in lines[start:]]
    rule = table[1] if len(table) > 1 and not any(map(_FRAME_RULE.fullmatch, lines)) else [""]
    if all(map(_MARKDOWN_RULE.fullmatch, rule)):
        dashes = [cell for row in (table[0], *table[2:]) for cell in row if "-" in cell]
        if set(rule) == {"-"} and "-" in dashes:
            raise AmbiguousTableError
        if len(rule) > 1 or len(rule[0]) not in map(len, dashes):  # or else a row of touching cells
            lines = lines[: start + any(table[0])] + lines[start + 2 :]

    def is_rule(line: str) -> bool:
        cells = _split_at_bars(line)
        return "|" not in line or "-+" in line or (len(cells) > 1 and max(map(len, cells)) > 1)

    return [line for line in lines if not (_RULE_LIKE.fullmatch(line) and is_rule(line))]


def _remove_bars(lines: list[str]) -> list[str]:
    """Remove the bars around and between cells, and keep any lines above them."""
    if not lines or "|" not in lines[-1]:
        return lines
    start = next(index for index, line in enumerate(lines) if "|" in line)
    rows = [_strip_outer_bars(line) for line in lines[start:]]
    if any("|" in row for row in rows) or max(map(len, rows)) == 1:
        rows = [",".join(cell or BLANK for cell in _split_at_bars(line)) for line in lines[start:]]
    else:
        rows = [row if is_spaced(row) else row.replace("\\", "").replace("`", "") for row in rows]
        rows = mark_blanks(rows) if lines[-1].rstrip().endswith("|") else rows
    return lines[:start] + [row for row in rows if row.strip(SEPARATORS)]


def _count_columns(rows: list[str], notation: Notation) -> int:
    """Return the most common number of cells in `rows`, which may have bars."""
    return mode([len(notation.split(row)) for row in reversed(_remove_bars(rows))] or [0])


def _strip_outer_bars(line: str) -> str:
    return line.strip().removeprefix("|").removesuffix("|")


def _split_at_bars(line: str) -> list[str]:
    return [cell.strip(" \t`\\") for cell in _strip_outer_bars(line).split("|", MAX_SIDE + 1)]
