"""Extract the bytes of an MBF file from hexadecimal text, which may follow a title line."""

import re
from itertools import islice

from app.formats.errors import UnknownMarkError
from app.formats.text import iter_nonblank_lines
from app.formats.text.rows import MAX_QUOTE_LENGTH, SEPARATORS

_WORD = re.compile(f"[^{SEPARATORS}]+")
_BYTE = re.compile("[0-9a-fA-F]{2}")
_MAX_LINES = 2**17  # The largest MBF file has fewer bytes than this.


def parse_spaced_hex(text: str) -> bytes | None:
    """Parse hex bytes with separators, which cannot be a grid. Return None for other text."""
    first_lines = list(islice(iter_nonblank_lines(text), 18))
    for start, line in enumerate(first_lines[:2]):
        # A single byte may be a row of two cells, and a single line of bytes a size header.
        if _are_mostly_bytes(_sample_words([line])):
            words = _sample_words(first_lines[start:])
            if not _are_mostly_bytes(words) or _are_cell_codes(words):
                continue
            lines = islice(iter_nonblank_lines(text), start, _MAX_LINES)
            return b"".join(_parse_hex_line(line, row) for row, line in enumerate(lines))
    return None


def parse_compact_hex(text: str) -> bytes:
    """Parse hex digits without separators, or return b"". The text may still be a grid."""
    for start in (0, 1):
        digits = "".join(islice(iter_nonblank_lines(text), start, _MAX_LINES))
        if digits.strip("01" + SEPARATORS):  # Zeros and ones alone are always a grid.
            try:
                return bytes.fromhex(digits)
            except ValueError:
                continue
    return b""


def _sample_words(lines: list[str]) -> list[str]:
    return [word[0] for line in lines for word in islice(_WORD.finditer(line), 8)]


def _are_cell_codes(words: list[str]) -> bool:
    """Detect a position in which 10 is a covered cell and 11 a flag. No MBF header is like it."""
    return all(word in ("10", "11") for word in words if _BYTE.fullmatch(word))


def _are_mostly_bytes(words: list[str]) -> bool:
    byte_count = sum(1 for word in words if _BYTE.fullmatch(word))
    return byte_count >= 2 and byte_count * 4 >= len(words) * 3


def _parse_hex_line(line: str, row: int) -> bytes:
    try:
        return bytes.fromhex(line.replace(",", " ").replace(";", " "))
    except ValueError:
        words = enumerate(word[0] for word in _WORD.finditer(line))
        column, word = next(pair for pair in words if not _BYTE.fullmatch(pair[1]))
        raise UnknownMarkError(word[:MAX_QUOTE_LENGTH], row, column) from None
