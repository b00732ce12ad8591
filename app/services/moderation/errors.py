"""Errors of moderation actions and reports."""

from dataclasses import dataclass

from app.engine.errors import N_, ConflictError, DomainError, ForbiddenError, NotFoundError


class NotAdminError(NotFoundError):
    """The admin's rights were revoked after the request had passed the access check."""

    message = N_("There is no page at this address.")


class UnknownPlayerError(NotFoundError):
    message = N_("There is no such player. They may have been renamed, merged or deleted.")


class ResultNotFoundError(NotFoundError):
    message = N_("There is no game with that id. Its player may have been deleted.")


class AmbiguousPlayerError(ConflictError):
    message = N_("That is one player's nickname and another's game. Give a replay's whole link.")


class ProtectedAdminError(ForbiddenError):
    message = N_("That cannot be done to an admin here. The host must first run revoke-admin.")


class NamelessPlayerError(ConflictError):
    message = N_("This player has chosen to have no nickname, so there is none to change.")


class AdminNeedsPasswordError(ConflictError):
    message = N_("An admin needs a password. The player can set one on their own page.")


class DailyBoardError(ConflictError):
    message = N_("A daily board cannot be closed or given a title.")


class LogEntryNotFoundError(NotFoundError):
    message = N_("The log has no such entry.")


class IrreversibleActionError(ConflictError):
    message = N_("That action cannot be undone.")


class SupersededActionError(ConflictError):
    message = N_("Things have changed since that action, so it was not undone.")


class ReportNotFoundError(NotFoundError):
    message = N_("There is no such report. It may have expired, or its player was deleted.")


class NothingToReportError(DomainError):
    message = N_("Choose one of the names or titles that are listed.")


class SelfReportError(ConflictError):
    message = N_("That is your own, so there is no need to report it.")


@dataclass
class InvalidReasonError(DomainError):
    max_length: int

    message = N_("A reason has up to %(max_length)d characters, and no control characters.")


@dataclass
class TooManyReportsError(ConflictError):
    limit: int

    message = N_("You can send %(limit)d reports a day. Try again tomorrow.")


class ReportQueueFullError(ConflictError):
    message = N_("Too many reports are waiting for the host. Try again later.")
