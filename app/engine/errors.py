"""The base classes of the errors that a player can be shown, and the errors of the game rules.

An error class is the whole definition of an error. Its base class selects the HTTP status, and
its `message` is an English template that the web layer translates.
"""

import re
from dataclasses import dataclass
from typing import Literal

_PLACEHOLDER = re.compile(r"%\((\w+)\)")


def N_(message: str) -> str:  # noqa: N802
    """Mark `message` for extraction without translating it. The name is gettext's convention."""
    return message


@dataclass(frozen=True)
class Plural:
    """Like `N_`, for a message whose form depends on `count`, which fills `%(num)d`."""

    singular: str
    plural: str
    count: int

    @property
    def template(self) -> str:
        return self.singular if self.count == 1 else self.plural

    def __str__(self) -> str:
        return self.template % {"num": self.count}


class DomainError(Exception):
    """A request is rejected for a reason that the player can be told: by default, invalid input."""

    @property
    def message(self) -> str | Plural:
        """The template, whose placeholders name attributes of the error. Subclasses override it."""
        return type(self).__name__

    def get_message_values(self) -> dict[str, object]:
        """Return the unformatted value of each placeholder in `message`."""
        message = self.message
        if isinstance(message, str):
            return {name: getattr(self, name) for name in _PLACEHOLDER.findall(message)}
        return {
            name: message.count if name == "num" else getattr(self, name)
            for name in _PLACEHOLDER.findall(message.singular + message.plural)
        }

    def __str__(self) -> str:
        """Return the English message. A cell is written as in Python: `(row, column)`, from 0."""
        message = self.message
        template = message if isinstance(message, str) else message.template
        return template % {
            name: ", ".join(value) if isinstance(value, list) else value
            for name, value in self.get_message_values().items()
        }


class NotFoundError(DomainError):
    """The requested object does not exist, or is hidden from this player."""


class ForbiddenError(DomainError):
    """This player is not allowed to make the request."""


class ConflictError(DomainError):
    """The request is valid, but not in the current state."""


@dataclass
class SideOutOfRangeError(DomainError):
    side: Literal["rows", "cols"]
    limit: int

    @property
    def message(self) -> str:
        if self.side == "rows":
            return N_("The height (rows) must be a whole number from 1 to %(limit)d.")
        return N_("The width (columns) must be a whole number from 1 to %(limit)d.")


@dataclass
class MinesOutOfRangeError(DomainError):
    rows: int
    cols: int
    limit: int

    @property
    def message(self) -> str:
        if self.limit < 1:
            return N_(
                "A board of %(rows)d × %(cols)d is too small for a mine. Use at least 6 cells."
            )
        return N_("A board of %(rows)d × %(cols)d takes 1 to %(limit)d mines.")


@dataclass
class OutsideBoardError(DomainError):
    x: int
    y: int
    rows: int
    cols: int

    message = N_(
        "The cell at %(cell)s is outside the board. Rows run from 1 to %(rows)d and columns from "
        "1 to %(cols)d."
    )

    @property
    def cell(self) -> tuple[int, int]:
        return self.x, self.y


class GameOverError(ConflictError):
    message = N_("This game is over. Start a new one to play on.")


class GamePausedError(ConflictError):
    message = N_("The game is paused. Resume it to play on.")


@dataclass
class TooManyMovesError(ConflictError):
    limit: int

    message = N_("A game can have at most %(limit)d moves. Start a new one.")
