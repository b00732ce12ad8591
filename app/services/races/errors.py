"""Errors of challenges, live races and daily boards."""

from dataclasses import dataclass

from app.engine.errors import N_, ConflictError, DomainError, ForbiddenError, NotFoundError


class ChallengeNotFoundError(NotFoundError):
    message = N_("There is no such challenge. Check that you have the whole link.")


class ChallengeClosedError(ConflictError):
    message = N_("This board has closed, so no attempt can start.")


class AlreadyAttemptedError(ConflictError):
    message = N_("You have already had your one attempt at this challenge.")


class RaceNotStartedError(ConflictError):
    message = N_("The race has not started yet.")


@dataclass
class RaceFullError(ConflictError):
    limit: int

    message = N_("This race is full: it takes %(limit)d players.")


class MatchIsPrivateError(ConflictError):
    message = N_("This is a match for two, so nobody else can join it.")


@dataclass
class NameTakenError(ConflictError):
    name: str

    message = N_(
        "Somebody here is already called “%(name)s”. Choose another name. If that is you on "
        "another device, carry on there, or open your recovery link here."
    )


class RemovedFromRaceError(ForbiddenError):
    message = N_("The maker has removed you from this race.")


class NotOwnerError(ForbiddenError):
    message = N_("Only the maker of this race can do that.")


class OwnerShowsBoardsError(ConflictError):
    message = N_("You chose to show the boards in this round, so you can only watch it.")


class OwnerCannotJoinError(ConflictError):
    """The owner of a live race had not joined it when its first game ended."""

    message = N_("You made this race and a game in it has ended, so you can only watch this round.")


class NoAttemptElsewhereError(ConflictError):
    message = N_(
        "You are not playing this board on another device, so there is nothing to bring here."
    )


@dataclass
class TooManyRoundsError(ConflictError):
    limit: int

    message = N_("A race has at most %(limit)d rounds. Make a new one.")


class NotInArchiveError(ConflictError):
    message = N_("Only a daily board of the past year can be played this way.")


class TooEasyForChallengeError(DomainError):
    message = N_("The first opening would clear such a board. Make it wider, or add mines.")
