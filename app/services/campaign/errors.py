"""Errors of the campaign."""

from dataclasses import dataclass

from app.engine.errors import N_, ConflictError, NotFoundError


@dataclass
class StageNotFoundError(NotFoundError):
    count: int

    message = N_("There is no such stage. They are numbered from 1 to %(count)d.")


@dataclass
class StageLockedError(ConflictError):
    number: int
    last_unlocked: int

    message = N_("Stage %(number)d is locked. Win stage %(last_unlocked)d to go further.")
