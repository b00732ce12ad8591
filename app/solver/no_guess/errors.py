"""Errors for a no-guess layout that cannot be generated."""

from dataclasses import dataclass

from app.engine.errors import N_, DomainError
from app.engine.grid import Cell
from app.engine.setup import Level


@dataclass
class TooLargeForNoGuessError(DomainError):
    max_cells: int

    message = N_(
        "A no-guess board can have at most %(max_cells)d cells. Make it smaller, or choose another "
        "mode."
    )


@dataclass
class NoGuessImpossible(DomainError):
    """Every layout needs a guess, wherever the first dig is."""

    message = N_(
        "A board two cells wide needs a guess if its mine count is odd. Use an even count."
    )


@dataclass
class NoLayoutFromHere(DomainError):
    """Every layout needs a guess after a first dig at `cell`, but another cell would work."""

    cell: Cell

    message = N_(
        "No board of this size can be solved without a guess from %(cell)s. Dig somewhere else "
        "first."
    )


@dataclass
class LevelNotOffered(DomainError):
    level: Level
    offered: tuple[Level, ...]

    message = N_(
        "The level %(level)s is not available for this size and number of mines. You can "
        "choose: %(alternatives)s."
    )

    @property
    def alternatives(self) -> list[Level]:
        """`offered` as a list, the type that messages join with commas."""
        return list(self.offered)


@dataclass
class LevelNotFound(DomainError):
    """The search exhausted its budget. A retry, or another first dig, may succeed."""

    level: Level

    message = N_("No board of the level %(level)s was found for that first dig. Try another cell.")
