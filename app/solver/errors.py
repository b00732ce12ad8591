"""Errors for a position that is inconsistent, or too complex to solve."""

from dataclasses import dataclass, field

from app.engine.errors import N_, DomainError
from app.engine.grid import Cell, CellMask


@dataclass
class ImpossibleNumber(DomainError):
    """The `number` at `cell` cannot be satisfied, alone or together with its neighbours."""

    cell: Cell
    number: int

    message = N_("The %(number)d at %(cell)s cannot hold. Check it and the cells around it.")


@dataclass
class ImpossibleCount(DomainError):
    """The numbers allow between `fewest` and `most` mines, but not exactly `mines`.

    Some positions allow only every other count, so `mines` can lie within the range.
    If the position is too complex to count, the bounds may not be tight.
    """

    mines: int
    fewest: int
    most: int

    @property
    def message(self) -> str:
        if self.mines < self.fewest:
            return N_(
                "The mine count of %(mines)d cannot hold: the numbers need at least %(fewest)d."
            )
        if self.mines > self.most:
            return N_(
                "The mine count of %(mines)d cannot hold: there is room for at most %(most)d."
            )
        return N_(
            "The mine count of %(mines)d cannot hold: no way to satisfy the numbers uses exactly "
            "that many."
        )


@dataclass
class TooTangled(DomainError):
    """The work budget is exhausted. `safe` and `mines` are certain, but may be incomplete."""

    # repr() of a large board's mask would exceed Python's limit on integer digits.
    safe: CellMask = field(repr=False)
    mines: CellMask = field(repr=False)

    message = N_(
        "This position is too tangled to work out exactly. Only the marked cells are known for "
        "certain."
    )

    def __str__(self) -> str:
        return f"{self.safe.bit_count()} safe cells and {self.mines.bit_count()} mines are certain"
