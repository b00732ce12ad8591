"""Split text into non-blank lines, normalizing what editors and input methods substitute."""

import re
from collections.abc import Iterator
from itertools import islice
from string import ascii_uppercase

from app.engine.grid import MAX_SIDE
from app.formats.errors import GridTooLargeError
from app.formats.text.rows import BLANK, SEPARATORS, mark_blanks

_FULL_WIDTH = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)}
_NORMALIZATION_TABLE = (
    _FULL_WIDTH
    | dict.fromkeys(range(ord("┌"), ord("╰") + 1), "+")  # box drawing: corners and junctions
    | dict(enumerate(ascii_uppercase, start=ord("\N{REGIONAL INDICATOR SYMBOL LETTER A}")))
    | str.maketrans("─━═│┃║", "--=|||")
    | str.maketrans("'‘’“”＂＇", '"' * 7)
    | str.maketrans(
        {
            "\r": "\n",
            "\N{ZERO WIDTH NO-BREAK SPACE}": "",  # the byte-order mark
            "\N{ZERO WIDTH SPACE}": "",
            "\N{VARIATION SELECTOR-15}": "",
            "\N{VARIATION SELECTOR-16}": "",
            "\N{COMBINING ENCLOSING KEYCAP}": "",  # It turns a digit into an emoji.
            "\N{NO-BREAK SPACE}": " ",
            "\N{IDEOGRAPHIC SPACE}": " ",
            "\N{IDEOGRAPHIC FULL STOP}": ".",
            "\N{MINUS SIGN}": "-",
            "\N{HORIZONTAL ELLIPSIS}": "...",  # Phones and word processors join three dots.
        }
    )
)
# A line with more than separators and whitespace, unless it is a code fence or Excel's "sep=;".
_NONBLANK_LINE = re.compile(rf"^[{SEPARATORS}]*+(?!```|sep=|[^\S\n]*+$).+", re.MULTILINE)
_LIST_START = re.compile(r"^[ \t]*+(?:[\w .\[\]]{1,40}+[=:] *+)?(?:[\w.]{1,20}+\()?\[", re.M)
_LIST_END = re.compile(r"\][\s,;)`]*+(?:dtype=[\w.\"<]{1,20}+[\s)`]*+)?\Z")
_INNER_LIST = re.compile(r"\[([^\[\]]*+)\]")
_QUOTED = re.compile(r'"([^"\n]*+)"')
_QUOTED_BLANK = re.compile(r'(?<![^\s,])" ?"(?![^\s,])')
_NESTED_BRACES = re.compile(r"\{\s*+\{|^\(\(")  # an array in C, or a tuple of tuples


def iter_nonblank_lines(text: str) -> Iterator[str]:
    """Yield the lines lazily, so that a text with far too many is rejected early."""
    if not text.isascii() or "\r" in text or "'" in text:
        text = text.translate(_NORMALIZATION_TABLE)
    text = _unwrap_list(text).replace('"', "")
    return (match[0] for match in _NONBLANK_LINE.finditer(text))


def _unwrap_list(text: str) -> str:
    """Rewrite a list or array of rows with one row to a line. Leave other text as it is."""
    if ("{" in text or "(" in text) and _NESTED_BRACES.search(text):
        text = text.translate(str.maketrans("{}()", "[][]"))
    end = _LIST_END.search(text) if "]" in text else None
    start = end and _LIST_START.search(text, 0, end.start())
    if not start:
        return text
    prefix, source = text[: start.start()], text[start.end() - 1 :]
    if "][" in source or "] [" in source:  # These brackets hold cells, and not rows.
        return text
    rows = _find_row_matches(_INNER_LIST, source)
    if source.count("[") == 1 and '"' in source:
        rows = mark_blanks(_find_row_matches(_QUOTED, source))
    else:
        rows = [_QUOTED_BLANK.sub(BLANK, row).replace("\n", " ").strip() for row in rows]
    return prefix + "\n".join(rows)


def _find_row_matches(pattern: re.Pattern[str], source: str) -> list[str]:
    matches = [match[1] for match in islice(pattern.finditer(source), MAX_SIDE + 1)]
    if len(matches) > MAX_SIDE:
        raise GridTooLargeError(MAX_SIDE)
    return matches
