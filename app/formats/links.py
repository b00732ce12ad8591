"""Boards in links, such as `?b=0403&m=88g` or a game id of Tatham's Mines. Nothing is fetched."""

import re
from urllib.parse import unquote

from app.engine import Grid, Layout
from app.engine.grid import MAX_SIDE
from app.formats.bitmaps import parse_bits
from app.formats.errors import DamagedLinkError, GridTooLargeError, LinkWithoutBoardError
from app.formats.tatham import MAX_TEXT_LENGTH, ImportedBoard, read_game_id

_LINK = re.compile(r"://|\bwww\.|[a-z]\.[a-z]{2,24}/|\bb=\d", re.IGNORECASE)
_SIZE_PARAMETER = re.compile(r"\bb=([0-9]+)")
_MINES_PARAMETER = re.compile(r"\bm=([0-9a-zA-Z]*)")
_BASE_32 = re.compile("[0-9a-vA-V]+")
_BITS_PER_DIGIT = 5
_PRESET_SIZES = {"1": (9, 9), "2": (16, 16), "3": (16, 30)}
_MAX_SIZE_DIGITS = 8


def read_link(text: str) -> ImportedBoard | None:
    """Read a game id, or a link in the last line of `text`. Return None if there is neither.

    A link in an earlier line may be the title of a grid.
    """
    line = text.rstrip().rpartition("\n")[2][:MAX_TEXT_LENGTH]
    if not _LINK.search(unquote(line)):
        return read_game_id(text)
    size, mines = _SIZE_PARAMETER.search(unquote(line)), _MINES_PARAMETER.search(unquote(line))
    if size and mines:
        return ImportedBoard(_decode_layout(_decode_size(size[1]), mines[1]))
    if board := read_game_id(line):
        return board
    raise LinkWithoutBoardError


def _decode_size(digits: str) -> Grid:
    if digits in _PRESET_SIZES:
        return Grid.from_size(*_PRESET_SIZES[digits])
    middle, is_odd = divmod(len(digits), 2)
    if is_odd or len(digits) > _MAX_SIZE_DIGITS:
        raise DamagedLinkError
    cols, rows = int(digits[:middle]), int(digits[middle:])
    if max(rows, cols) > MAX_SIDE:
        raise GridTooLargeError(MAX_SIDE)
    return Grid.from_size(rows, cols)


def _decode_layout(grid: Grid, digits: str) -> Layout:
    bit_count = len(digits) * _BITS_PER_DIGIT
    if not (_BASE_32.fullmatch(digits) and 0 <= bit_count - grid.size < _BITS_PER_DIGIT):
        raise DamagedLinkError
    return parse_bits(grid, f"{int(digits, 32):0{bit_count}b}")
