"""Errors of rooms."""

from dataclasses import dataclass

from app.engine.errors import N_, ConflictError, DomainError, ForbiddenError, NotFoundError


class RoomNotFoundError(NotFoundError):
    message = N_("There is no such room. Check that you have the whole link.")


class RoomClosedError(ConflictError):
    message = N_("This room has closed.")


@dataclass
class RoomFullError(ConflictError):
    limit: int

    message = N_("This room is full: it takes %(limit)d players. You can watch until one leaves.")


class NotMemberError(ForbiddenError):
    message = N_("Join this room to play in it.")


class RemovedFromRoomError(ForbiddenError):
    message = N_("The maker has removed you from this room.")


class NotMakerError(ForbiddenError):
    message = N_("Only the maker of this room can do that.")


class UnknownGuestError(DomainError):
    message = N_("No guest of this room has that number.")


class BoardEndedError(ConflictError):
    message = N_("That board had ended, so the move was not made.")


class BoardInProgressError(ConflictError):
    message = N_("This board is still being played.")


class RecordNotFoundError(NotFoundError):
    message = N_("This room has no record of that. It keeps only its latest boards.")
