"""Read a board from text, a link, a game id, MBF or a replay, and write it as text or MBF."""

from contextlib import suppress

from app.engine import Layout
from app.engine.errors import DomainError
from app.engine.grid import Grid
from app.formats.errors import (
    NoMinesError,
    NoSafeCellError,
    NotUtf8Error,
    UnknownMarkError,
    WrongClueError,
)
from app.formats.hexadecimal import parse_compact_hex, parse_spaced_hex
from app.formats.links import read_link
from app.formats.mbf import read_mbf, resembles_mbf, write_mbf
from app.formats.replays import is_rawvf, is_replay, read_recording
from app.formats.tatham import ImportedBoard
from app.formats.text import BLANK, BOARD_ALIASES, Notation, iter_nonblank_lines, read_grid

__all__ = [
    "is_unambiguous_board",
    "read_board_file",
    "read_board_or_game_id",
    "read_board_text",
    "write_mbf",
    "write_text",
]

_MINE_MARKS = "*xXmMbB"
_SAFE_MARKS = ".0oO_-" + BLANK
_NUMBERS = "123456789"
_NOTATION = Notation(_MINE_MARKS + _SAFE_MARKS + _NUMBERS, BOARD_ALIASES)
# Marks that change the meaning of others, and the notation that each one selects. Beside "*", a
# "#" is a covered cell. Beside "E" for empty, "B" is a blank and not a bomb.
_OTHER_NOTATIONS = {
    "#": Notation("#" + _SAFE_MARKS + _NUMBERS, {}),
    "e": Notation("mMeE" + _NUMBERS, {"b": "e", "x": "m"}),
}


def write_text(layout: Layout) -> bytes:
    return f"{layout}\n".encode()


def read_board_file(data: bytes) -> ImportedBoard:
    if is_replay(data):
        return ImportedBoard(_require_playable(read_recording(data).layout))
    # Try MBF first: no text board is valid MBF, but many MBF files are valid UTF-8.
    try:
        layout = read_mbf(data)
    except DomainError:
        if resembles_mbf(data):
            raise
        return read_board_or_game_id(_decode_utf8(data))
    return ImportedBoard(_require_playable(layout))


def read_board_or_game_id(text: str) -> ImportedBoard:
    if is_rawvf(data := text.encode(errors="replace")):
        board = ImportedBoard(read_recording(data).layout)
    else:
        board = read_link(text) or ImportedBoard(_read_grid_or_hex(text))
    _require_playable(board.layout)
    return board


def read_board_text(text: str) -> Layout:
    return read_board_or_game_id(text).layout


def is_unambiguous_board(text: str) -> bool:
    """Return whether `text` is a grid with mines that cannot be a position with a mistyped cell."""
    try:
        rows = _read_rows(text)
    except DomainError:
        return False
    marks = set("".join(rows).lower())
    return _count_mines(rows) > 0 and ("e" in marks or marks.isdisjoint("12345678"))


def _read_grid_or_hex(text: str) -> Layout:
    """Read a grid of marks, or MBF in hex. Either may have a title."""
    if data := parse_spaced_hex(text):
        return _require_playable(read_mbf(data))
    data = parse_compact_hex(text)
    with suppress(DomainError):
        return _require_playable(read_mbf(data))
    try:
        return _read_marks(text)
    except DomainError:
        if not resembles_mbf(data):
            raise
    return _require_playable(read_mbf(data))  # Raises the error that describes the invalid hex.


def _decode_utf8(data: bytes) -> str:
    if b"\0" in data:  # valid UTF-8, but only ever seen in UTF-16 and binary files
        raise NotUtf8Error
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise NotUtf8Error from error


def _read_marks(text: str) -> Layout:
    rows = _read_rows(text)
    grid, mine_marks = Grid.from_size(len(rows), len(rows[0])), _get_mine_marks(rows)
    layout = _require_playable(Layout(grid, grid.parse_mask(rows, mine_marks)))
    if numbers := set("".join(rows)).intersection(_NUMBERS).difference(mine_marks):
        _check_numbers(rows, layout, numbers)
    return layout


def _read_rows(text: str) -> list[str]:
    try:
        return read_grid(iter_nonblank_lines(text), _NOTATION, _count_mines)[0]
    except UnknownMarkError as error:
        if notation := _OTHER_NOTATIONS.get(error.mark.lower()):
            try:
                return read_grid(iter_nonblank_lines(text), notation, _count_mines)[0]
            except UnknownMarkError as other_error:
                if not _NOTATION.has_only_marks(other_error.mark):
                    raise
        raise


def _get_mine_marks(rows: list[str]) -> str:
    """Return the marks that denote a mine: a digit only if `rows` has no other mine mark."""
    used_marks = set("".join(rows))
    if used_marks <= {"0", "1"}:
        return "1"
    if "#" in used_marks:
        return "#"
    return "9" if used_marks.isdisjoint(_MINE_MARKS) else _MINE_MARKS


def _count_mines(rows: list[str]) -> int:
    return sum(map("".join(rows).count, _get_mine_marks(rows)))


def _check_numbers(rows: list[str], layout: Layout, numbers: set[str]) -> None:
    """Reject digits that differ from the adjacent mine count, such as pasted row numbers."""
    counts = layout.grid.split_rows(layout.grid.format_counts(layout.counts))
    for row, pair in enumerate(zip(rows, counts, strict=True)):
        for column, (written, actual) in enumerate(zip(*pair, strict=True)):
            if written != actual and written in numbers:
                raise WrongClueError(row, column, int(written), int(actual))


def _require_playable(layout: Layout) -> Layout:
    if not layout.mines:
        raise NoMinesError
    if not layout.safe:
        raise NoSafeCellError
    return layout
