"""The response type of a public profile."""

from typing import TypedDict

from app.storage.records.leaderboard_overview import BestTime
from app.storage.records.profiles import GameTotals, PublicGame
from app.web.matches.schemas import ProfileRatingJson


class ProfileJson(TypedDict):
    """`totals` and `games` are null unless the player has chosen to show their games."""

    name: str
    bot: bool
    you: bool
    best_times: list[BestTime]
    ratings: dict[str, ProfileRatingJson]
    totals: GameTotals | None
    games: list[PublicGame] | None
