"""Request and response types of the player's account."""

from typing import Annotated, Literal, TypedDict

from msgspec import Meta

from app.web.account.passwords import MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH
from app.web.core import request_params
from app.web.core.openapi import YesNo
from app.web.matches.schemas import RatingJson


class IdentityFields(TypedDict, total=False):
    """A player who has a password gives it, unless they have just signed in."""

    current_password: str


class NameFields(IdentityFields, total=False):
    name: Annotated[str, Meta(min_length=1, max_length=request_params.MAX_NAME_LENGTH)]
    anonymous: YesNo


class RecoveryFields(TypedDict):
    key: str


class MergeFields(TypedDict, total=False):
    merge: YesNo


class SignInFields(MergeFields):
    name: str
    password: str


class PasswordFields(IdentityFields):
    password: Annotated[str, Meta(min_length=MIN_PASSWORD_LENGTH, max_length=MAX_PASSWORD_LENGTH)]


class VisibilityFields(TypedDict, total=False):
    show_games: YesNo


class DeletionFields(IdentityFields):
    confirm: Literal["yes"]


class BotFields(IdentityFields):
    confirm: Literal["yes"]


class PlayerJson(TypedDict):
    name: str | None


class AccountJson(PlayerJson):
    has_password: bool
    bot: bool
    show_games: bool
    ratings: dict[str, RatingJson]


class LinkJson(TypedDict):
    link: str
