"""Errors of lessons and puzzles."""

from dataclasses import dataclass

from app.engine import Cell
from app.engine.errors import N_, ConflictError, DomainError, NotFoundError


class LessonNotFoundError(NotFoundError):
    message = N_("There is no such lesson. Choose one under Learn.")


class PuzzleNotFoundError(NotFoundError):
    message = N_("There is no such puzzle. Start a new one under Learn.")


class RushNotFoundError(NotFoundError):
    message = N_("You have no such run. Start a new one under Learn.")


class NoMistakesToPractiseError(ConflictError):
    message = N_(
        "The coach found no mistake left to practise in your latest games. Play on, and any that "
        "it finds will come back here."
    )


@dataclass
class AnswerIsOpenError(DomainError):
    cell: Cell

    message = N_("The cell at %(cell)s is already open.")
