"""The table of cell spellings other than the plain marks of boards and positions."""

import re

from app.engine.grid import MAX_SIDE
from app.formats.text.rows import BLANK, Notation

# Symbols, words and emoji short names, then their mark in a position and in a board, if any.
_TABLE = [
    ("⬜⬛◻◼◽◾▫▪🟥🟧🟨🟩🟦🟪🟫🔲🔳⏹█▓▒░⚪⚫🔴🟠🟡🟢🔵🟣🟤", ":square: :circle:", "?", "."),
    ("□☐▢", "", "_", "."),
    ("·•∙", "", ".", "."),
    ("❓❔", ":question: :grey_question: none null nan 10", "?", ""),  # 10 as in ms_toollib
    ("🚩⛳🏴🏳🏁⚑⚐", ":triangular_flag_on_post: :triangular_flag: :flag: 11", "F", ""),
    ("💣💥", ":bomb: :boom: :collision:", "", "*"),
    ("", "-1", "?", "*"),
    ("", "true", "", "*"),
    ("", "false", "", "."),
]
POSITION_ALIASES, BOARD_ALIASES = (
    {alias: row[column] for row in _TABLE if row[column] for alias in (*row[0], *row[1].split())}
    for column in (2, 3)
)

_DIGIT_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_EMOJI_BY_NAME = {name: symbols[:1] for symbols, names, _, _ in _TABLE for name in names.split()}
_EMOJI_BY_NAME |= {f":{name}:": str(digit) for digit, name in enumerate(_DIGIT_NAMES)}
# The group ignores the colour and the size in a name such as ":white_large_square:".
_SHORT_NAME = re.compile(r":(?:[a-z_]{1,20}_(?=square|circle))?([a-z_]{3,30}?)(?:_button)?:")
# What may enclose a single cell, by its first character: two kinds of spoiler, and brackets.
_WRAPPERS = {
    "|": re.compile(r"\|\|(?!\|)[ `]*+([^|\s,;]?)[ `]*+\|\|"),
    ">": re.compile(r">!([^\s,;])!<"),
    "[": re.compile(r"\[ *+([^][\s,;]?) *+\]"),
}
_WORD = re.compile(r"[^\W\d_]{2}")
_MAX_CELLS = MAX_SIDE + 2  # per line: a label, a full row, and one cell to detect an oversized row


def replace_symbols(lines: list[str], notation: Notation) -> list[str]:
    """Replace each symbol, short name and wrapped cell with a single character."""
    lines = [_SHORT_NAME.sub(_expand_short_name, line, _MAX_CELLS) for line in lines]
    # Symbols next to a word in the first line decorate a title.
    title_count = 1 if len(lines) > 1 and _WORD.search(lines[0]) else 0
    rows = lines[title_count:]
    for delimiter, wrapper in _WRAPPERS.items():
        unwrapped = [wrapper.sub(lambda cell: cell[1] or BLANK, row, _MAX_CELLS) for row in rows]
        if delimiter not in "".join(unwrapped) or all(map(wrapper.match, rows)):
            rows = unwrapped  # Otherwise `delimiter` has another use, as in a table.
    table = {ord(alias): mark for alias, mark in notation.aliases.items() if len(alias) == 1}
    return lines[:title_count] + [row.translate(table) for row in rows]


def _expand_short_name(match: re.Match[str]) -> str:
    return _EMOJI_BY_NAME.get(f":{match[1]}:", match[0])
