"""Read a position, which is a board as its player sees it, from text."""

from app.engine import CellMask, Grid, Position
from app.engine.errors import DomainError
from app.formats.boards import is_unambiguous_board
from app.formats.errors import EmptyCellError, NoMineCountError, NotAPositionError, UnknownMarkError
from app.formats.links import read_link
from app.formats.replays import is_rawvf
from app.formats.text import (
    BLANK,
    BOARD_ALIASES,
    POSITION_ALIASES,
    Notation,
    iter_nonblank_lines,
    read_grid,
)

_OPEN = "012345678"
_COVERED = ".?#HhXx-*_"
_FLAGS = "Ff!"
_NOTATION = Notation(_OPEN + _COVERED + _FLAGS + "■" + BLANK, POSITION_ALIASES)


def read_position(text: str, mines: int | None = None) -> Position:
    """Parse `text`, validating only its syntax. The solver checks that the numbers can hold."""
    try:
        rows, header_mines = read_grid(iter_nonblank_lines(text), _NOTATION, lambda rows: mines)
    except DomainError as error:
        has_mine = isinstance(error, UnknownMarkError) and (
            BOARD_ALIASES.get(error.mark[0]) == "*" or is_unambiguous_board(text)
        )
        if has_mine or is_rawvf(text.encode(errors="replace")) or read_link(text):
            raise NotAPositionError from error
        raise
    mines = header_mines if mines is None else mines
    if mines is None:
        raise NoMineCountError
    return _build_position(rows, mines)


def _build_position(rows: list[str], mines: int) -> Position:
    grid = Grid.from_size(len(rows), len(rows[0]))
    text = "\n".join(rows).replace("■", "#")  # `parse_mask` matches only ASCII marks.
    ones, twos, fours, eights = (
        _find_marks(grid, text, digits) for digits in ("1357", "2367", "4567", "8")
    )
    opened = _find_marks(grid, text, _OPEN) | _find_implicit_zeros(grid, text)
    return Position(
        grid, mines, opened, (ones, twos, fours, eights), _find_marks(grid, text, _FLAGS)
    )


def _find_marks(grid: Grid, text: str, marks: str) -> CellMask:
    """Return the cells with one of `marks`. Searching is much faster than parsing an empty mask."""
    for mark in marks:
        if mark in text:
            return grid.parse_mask([text], marks)
    return 0


def is_position(text: str, required_mark: str = "") -> bool:
    """Return whether `text` parses as a position with a nonzero number and `required_mark`."""
    try:
        rows, _ = read_grid(iter_nonblank_lines(text), _NOTATION, lambda rows: None)
    except DomainError:
        return False
    marks = "".join(rows)
    return required_mark in marks and not set("12345678").isdisjoint(marks)


def read_single_mark_position(text: str) -> Position | None:
    """Return `text` as a position with no mine count, if all covered cells have the same mark."""
    try:
        rows, _ = read_grid(iter_nonblank_lines(text), _NOTATION, lambda rows: None)
        position = _build_position(rows, mines=0)
    except DomainError:
        return None
    covered_marks = {rows[x][y].lower() for x, y in position.grid.list_cells(position.covered)}
    return position if len(covered_marks) == 1 else None


def _find_implicit_zeros(grid: Grid, text: str) -> CellMask:
    """Return the cells that denote open zeros: the first of blank, ".", "-" and "_" in use."""
    mark = next((mark for mark in (BLANK, ".", "-", "_") if mark in text), None)
    if mark is None:
        return 0
    if "0" not in text and (covered := _find_marks(grid, text, _COVERED.replace(mark, ""))):
        cells = _find_marks(grid, text, mark)
        # A zero opens all its neighbours, so it never touches a covered cell or a flag.
        if not grid.dilate_mask(cells) & (covered | _find_marks(grid, text, _FLAGS)):
            return cells
    if mark == BLANK:
        raise EmptyCellError(*divmod(text.index(BLANK), grid.stride))
    return 0
