"""Errors for invalid request parameters."""

from collections.abc import Collection
from dataclasses import dataclass

from app.engine.errors import N_, DomainError


class InvalidJsonError(DomainError):
    message = N_("The body must be a JSON object of strings and whole numbers.")


class InvalidCellError(DomainError):
    message = N_("Give the cell as two numbers, row then column, such as 3 4.")


@dataclass
class InvalidMoveListError(DomainError):
    limit: int

    message = N_(
        "“then” takes up to %(limit)d moves separated by spaces, such as flag/3/4 dig/5/6."
    )


class AmbiguousImportError(DomainError):
    message = N_("Paste a board or choose a file, not both.")


class AmbiguousBoardError(DomainError):
    message = N_("Choose a size or bring your own board, not both.")


class MissingBoardError(DomainError):
    message = N_("Paste a board or choose a file first.")


class NotConfirmedError(DomainError):
    message = N_("Nothing was deleted. Tick the box to confirm.")


class BotNotConfirmedError(DomainError):
    message = N_("You are not labelled as a bot. Tick the box to confirm.")


@dataclass
class InvalidNameError(DomainError):
    max_length: int

    message = N_("A nickname has 1 to %(max_length)d characters, and no invisible ones.")


@dataclass
class InvalidTitleError(DomainError):
    max_length: int

    message = N_("A title has up to %(max_length)d characters, and no invisible ones.")


@dataclass
class InvalidChoiceError(DomainError):
    field: str
    choices: Collection[str]

    message = N_("“%(field)s” must be one of: %(choice_list)s.")

    @property
    def choice_list(self) -> str:
        return ", ".join(self.choices)


@dataclass
class OutOfRangeError(DomainError):
    field: str
    minimum: int
    maximum: int

    message = N_("“%(field)s” must be a whole number from %(minimum)d to %(maximum)d.")


class LevelWithoutNoGuessError(DomainError):
    message = N_("Only a no-guess board has a level. Choose that mode, or leave the level out.")


@dataclass
class InvalidShortcutError(DomainError):
    key: str

    message = N_("“%(key)s” cannot be used. Choose a letter, a digit, Space, or F1 to F12.")


@dataclass
class DuplicateShortcutError(DomainError):
    key: str

    message = N_("“%(key)s” is set for two things. Give each a key of its own.")
