"""Errors of quick matches."""

from app.engine.errors import N_, ConflictError, ForbiddenError, NotFoundError


class MatchNotFoundError(NotFoundError):
    message = N_("There is no such match. Check that you have the whole link.")


class NotInMatchError(ForbiddenError):
    message = N_("Only the two players of this match can do that.")


class AttemptInProgressError(ConflictError):
    message = N_(
        "You are in the middle of your one attempt at another board. Finish or quit it first."
    )


class MatchNotOverError(ConflictError):
    message = N_("This match has not been decided yet.")


class OpponentUnavailableError(ConflictError):
    message = N_("Your opponent is not available for a rematch. Look for a new one.")


class AnotherMatchError(ConflictError):
    message = N_("You are already in another match.")
