"""Request and response types of quick matches and ratings."""

from typing import Annotated, Literal, TypedDict

from app.engine import PRESETS
from app.engine.rating import Rating
from app.services.matches.rematches import RematchStatus
from app.storage.matches.matches import EndReason
from app.storage.matches.ratings import RatingPoint
from app.web.core.openapi import YesNo, build_enum_meta

DEFAULT_PRESET = "intermediate"


class MatchmakingFields(TypedDict, total=False):
    preset: Annotated[str, build_enum_meta(*PRESETS)]


class RatingListFields(MatchmakingFields, total=False):
    bots: YesNo


class MatchmakingJson(TypedDict):
    """`code` is that of a live race, and null unless `status` is "matched"."""

    status: Literal["idle", "waiting", "matched"]
    preset: str | None
    code: str | None


class RatingJson(TypedDict):
    rating: int
    games: int


class ProfileRatingJson(RatingJson):
    """`history` is null unless the profile is the viewer's, or its player shows their games."""

    provisional: bool
    history: list[RatingPoint] | None


class MatchJson(TypedDict):
    """A match as one of its players sees it. `result` is null until it is decided."""

    code: str
    preset: str
    computer: bool
    result: Literal["won", "drawn", "lost", "unrated"] | None
    reason: EndReason | None
    rating: int
    change: int | None
    provisional: bool
    opponent_rating: int
    rematch_status: RematchStatus
    rematch: str | None


class RatedPlayerJson(RatingJson):
    """`place` is null while the rating is provisional."""

    place: int | None
    name: str
    you: bool


class RatingListJson(TypedDict):
    preset: str
    players: list[RatedPlayerJson]


def build_rating_json(rating: Rating) -> RatingJson:
    return RatingJson(rating=rating.points, games=rating.match_count)
