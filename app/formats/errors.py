"""Errors for a grid or a board that cannot be read or written.

Rows and columns are indices into the grid, from 0: titles and blank lines do not count.
"""

from dataclasses import dataclass

from app.engine.errors import N_, DomainError, Plural
from app.engine.grid import Cell

_DAY_MS = 24 * 60 * 60 * 1000


@dataclass
class NoGridError(DomainError):
    message = N_("There is no grid here. Give one line for each row.")


@dataclass
class GridTooLargeError(DomainError):
    max_side: int

    message = N_("The grid is larger than %(max_side)dx%(max_side)d.")


@dataclass
class RaggedRowError(DomainError):
    row: int
    cell_count: int
    expected: int

    @property
    def row_number(self) -> int:
        return self.row + 1

    @property
    def message(self) -> Plural:
        return Plural(
            "Ragged row %(row_number)d: it has %(num)d cell, and should have %(expected)d.",
            "Ragged row %(row_number)d: it has %(num)d cells, and should have %(expected)d.",
            self.cell_count,
        )


@dataclass
class UnknownMarkError(DomainError):
    mark: str
    row: int
    column: int

    message = N_('Unknown mark "%(mark)s" in %(cell)s.')

    @property
    def cell(self) -> Cell:
        return self.row, self.column


@dataclass
class EmptyCellError(DomainError):
    """Spreadsheets drop empty rows and columns at the edges, so a blank is not a valid mark."""

    row: int
    column: int

    message = N_("The cell in %(cell)s is empty. Give every cell a mark.")

    @property
    def cell(self) -> Cell:
        return self.row, self.column


@dataclass
class AmbiguousTableError(DomainError):
    """A table's second line is single dashes, and other lines use the dash as a mark."""

    message = N_(
        "The table's second line could be a row of dashes or the rule under its header. Write the "
        "rule with three dashes in each column."
    )


@dataclass
class LabelMismatchError(DomainError):
    """A grid has column labels, but its rows have other widths or are labelled out of sequence."""

    message = N_(
        "The labels do not fit the grid. Each row needs its own label, in sequence, and a mark "
        "under every column label. You can also remove the labels."
    )


@dataclass
class NotAPositionError(DomainError):
    """A board with its mines, or a replay, was passed where a position is expected."""

    message = N_(
        "This holds a board with its mines, and not a position as a player sees it. Use "
        "“Open” on the front page for it."
    )


@dataclass
class NoMineCountError(DomainError):
    """A position has neither a mine count argument nor a header line with one."""

    message = N_("Say how many mines the whole board has, flagged ones included.")


@dataclass
class SizeMismatchError(DomainError):
    line: str
    rows: int
    cols: int

    message = N_(
        'The line "%(line)s" is neither a row nor the size of the grid below it, which is %(cols)d '
        "wide and %(rows)d high."
    )


@dataclass
class MineCountMismatchError(DomainError):
    """The header's mine count differs from the board's, or from the one passed with a position."""

    stated: int
    actual: int

    message = N_(
        "The line above the grid gives the number of mines as %(stated)d, but it is %(actual)d."
    )


@dataclass
class NotUtf8Error(DomainError):
    message = N_(
        "This file is not a replay, an MBF board, a PNG, JPEG or WebP picture, or UTF-8 text. If "
        "it is a typed grid, save it as UTF-8 and try again."
    )


@dataclass
class NoMinesError(DomainError):
    message = N_("The board has no mines. Mark each one with *.")


@dataclass
class NoSafeCellError(DomainError):
    message = N_("The board has no safe cell. Mark at least one with a dot.")


@dataclass
class WrongClueError(DomainError):
    row: int
    column: int
    stated: int
    actual: int

    message = N_(
        "The %(stated)d in %(cell)s does not match the mines around it, which make %(actual)d."
    )

    @property
    def cell(self) -> Cell:
        return self.row, self.column


@dataclass
class WrongMineCountError(DomainError):
    """The mine count in an MBF header differs from the number of mines listed after it."""

    stated: int
    actual: int

    @property
    def mines(self) -> Plural:
        return Plural("%(num)d mine", "%(num)d mines", self.stated)

    @property
    def message(self) -> Plural:
        return Plural(
            "The header promises %(mines)s and %(num)d follows.",
            "The header promises %(mines)s and %(num)d follow.",
            self.actual,
        )


@dataclass
class MineOutsideBoardError(DomainError):
    row: int
    column: int
    rows: int
    cols: int

    message = N_("The mine in %(cell)s lies outside the %(rows)d × %(cols)d board.")

    @property
    def cell(self) -> Cell:
        return self.row, self.column


@dataclass
class RepeatedMineError(DomainError):
    row: int
    column: int

    message = N_("The mine in %(cell)s is listed twice.")

    @property
    def cell(self) -> Cell:
        return self.row, self.column


@dataclass
class TooLongForEvfError(DomainError):
    max_ms: int

    message = N_(
        "EVF holds games of up to %(max_days)d days, and this one is longer. Its board can still "
        "be exported."
    )

    @property
    def max_days(self) -> int:
        return self.max_ms // _DAY_MS


@dataclass
class GameIdWithoutBoardError(DomainError):
    """A game id of Tatham's Mines has only a random seed, or was copied before the first dig."""

    message = N_(
        "This holds only a random seed, and no board. In Mines, make the first dig and then copy "
        "the game id."
    )


@dataclass
class DamagedGameIdError(DomainError):
    message = N_("This game id is cut short or damaged. Copy all of it again.")


@dataclass
class LinkWithoutBoardError(DomainError):
    message = N_(
        "This link holds no board, and links are not fetched. Bring a screenshot, the grid as "
        "text, a replay file, or a link with b= and m= in it."
    )


@dataclass
class DamagedLinkError(DomainError):
    message = N_("This board link is cut short or damaged. Copy all of it again.")
