"""Game ids of Simon Tatham's Mines, such as `7x5:2,3,mdb96686d0`, bare or in a link."""

import hashlib
import re
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from app.engine import Cell, Grid, Layout
from app.engine.grid import MAX_SIDE
from app.formats.bitmaps import compute_bitmap_length, read_bitmap
from app.formats.errors import DamagedGameIdError, GameIdWithoutBoardError, GridTooLargeError

MAX_TEXT_LENGTH = 20_000  # The id of the largest board has about 16,300 characters.
# Width, height, other parameters, and then a description after ":" or a random seed after "#".
_GAME_ID = re.compile(r"(?<!\w)(\d{1,6})x(\d{1,6})(?:[naXY]\d{0,6}){0,4}(:|#(?=\d))(\w[\w,]*)")
# The first dig, if any, and the bitmap, which is masked only if it follows an "m".
_DESCRIPTION = re.compile(r"(?:(\d{1,3}),(\d{1,3}),)?([mu]?)([0-9a-fA-F]+)")


class ImportedBoard(NamedTuple):
    layout: Layout
    first: Cell | None = None  # the first dig, if the format specifies one


def read_game_id(text: str) -> ImportedBoard | None:
    """Parse the game id in `text`. Return None if there is none, so other formats can be tried."""
    is_one_line = len(text) <= MAX_TEXT_LENGTH and len(text.strip().splitlines()) == 1
    match = _GAME_ID.search(unquote(text)) if is_one_line else None
    if match is None:
        return None
    cols, rows, description = int(match[1]), int(match[2]), match[4]
    # Before the first dig Mines has generated no layout, and its id starts with "r" for random.
    if match[3] == "#" or description.startswith("r"):
        raise GameIdWithoutBoardError
    if max(rows, cols) > MAX_SIDE:
        raise GridTooLargeError(MAX_SIDE)
    parts = _DESCRIPTION.match(description)
    if not parts or len(parts[4]) != (rows * cols + 3) // 4:
        raise DamagedGameIdError
    grid, is_masked = Grid.from_size(rows, cols), parts[3] == "m"
    data = bytes.fromhex(parts[4].ljust(2 * compute_bitmap_length(grid), "0"))
    layout = read_bitmap(grid, _unmask_bitmap(data, grid.size) if is_masked else data)
    if not (layout.mines and layout.safe):
        raise DamagedGameIdError
    if parts[1] is None:
        return ImportedBoard(layout)
    row, column = int(parts[2]), int(parts[1])
    if row >= rows or column >= cols or layout.mines & grid.get_mask(row, column):
        raise DamagedGameIdError
    # Mines places no mine next to the first dig, and one wrong digit randomizes a masked layout.
    if is_masked and layout.get_number(row, column):
        raise DamagedGameIdError
    return ImportedBoard(layout, (row, column))


def _unmask_bitmap(data: bytes, cell_count: int) -> bytes:
    """Reverse the anti-spoiler obfuscation, which XORs each half with hashes of the other."""
    first, second = data[: len(data) // 2], data[len(data) // 2 :]
    second = _xor_with_hashes(second, seed=first)
    second = second[:-1] + bytes([second[-1] & 0xFF << -cell_count % 8])  # The padding stays zero.
    return _xor_with_hashes(first, seed=second) + second


def _xor_with_hashes(data: bytes, seed: bytes) -> bytes:
    hashes = (hashlib.sha1(b"%b%d" % (seed, n), usedforsecurity=False) for n in count())
    stream = (byte for sha1 in hashes for byte in sha1.digest())
    return bytes(byte ^ mask for byte, mask in zip(data, stream, strict=False))
