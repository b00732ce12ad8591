"""Errors for a request that conflicts with the player's session or stored data."""

from dataclasses import dataclass

from app.engine import GameState
from app.engine.errors import N_, ConflictError, DomainError, ForbiddenError, NotFoundError


class NoCurrentGameError(NotFoundError):
    message = N_("There is no game in progress. Start a new one.")


class UnreadableSessionError(ConflictError):
    message = N_(
        "Your last game could not be read. Your history and saved games are safe. Start a new game."
    )


@dataclass
class StaleMoveError(ConflictError):
    """The request was made for another game, or for an earlier state of this one."""

    applied_count: int = 0  # how many of its first moves an earlier request had stored

    message = N_("The game had moved on, perhaps in another tab, so that move was not made.")


@dataclass
class ConfirmationRequiredError(ConflictError):
    """The request would abandon or unrank `state`, and the player has not confirmed that."""

    state: GameState

    message = N_("That would cost you the game in progress, so nothing has changed.")


class DuplicateRequestError(ConflictError):
    """The same request was already processed, as after a double click or a reload."""

    message = N_("That had already been done. This is the game as it stands.")


class GameNotFoundError(NotFoundError):
    @property
    def message(self) -> str:
        return N_(
            "There is no such game to show. A game gets a page only when it is won or lost, and a "
            "challenge can hide that page until you have finished it too."
        )


@dataclass
class SaveNotFoundError(GameNotFoundError):
    has_ended: bool  # True if the player has won or lost this game.

    @property
    def message(self) -> str:
        if self.has_ended:
            return N_("That game has ended. It is in your history.")
        return N_("That game is not among your saved games.")


@dataclass
class TooManySavedError(ConflictError):
    limit: int

    message = N_("You can keep %(limit)d saved games. Finish or delete one first.")


@dataclass
class NicknameTakenError(ConflictError):
    name: str

    message = N_("Another player has the nickname “%(name)s”. Choose a different one.")


class AccountNeedsNameError(ConflictError):
    message = N_("A player with a password needs a nickname, since they sign in with it.")


@dataclass
class InvalidPasswordError(DomainError):
    min_length: int
    max_length: int

    message = N_("A password has %(min_length)d to %(max_length)d characters.")


class WrongCredentialsError(ForbiddenError):
    message = N_("The nickname or the password is wrong.")


class WrongPasswordError(ForbiddenError):
    message = N_("Your current password is missing or wrong, so nothing has changed.")


class NoCredentialsError(ConflictError):
    message = N_(
        "You could not get back to your games after signing out. Set a password or make a "
        "recovery link first."
    )


class PlayerNotFoundError(NotFoundError):
    message = N_("No player has that nickname. They may have changed it.")


@dataclass
class InvalidCodeError(DomainError):
    length: int

    message = N_("A code has %(length)d letters and digits.")


class UnknownCodeError(NotFoundError):
    message = N_("No open race or room has that code. Check it, or ask for the link.")


class RecoveryLinkNotFoundError(NotFoundError):
    message = N_(
        "This recovery link does not work. It may be incomplete, or a newer one has replaced it."
    )
