"""A match from the viewpoint of the request's player, and a player's ratings."""

from functools import lru_cache
from typing import Literal

from app.engine import GameState
from app.engine.rating import DRAW, LOSS, WIN, Rating
from app.services.matches import rematches, settlement
from app.services.matches.errors import NotInMatchError
from app.services.matches.rematches import RematchStatus
from app.services.races.attempts import get_challenge
from app.storage.database import Database
from app.storage.matches import matches, ratings
from app.storage.races import challenges
from app.web.core.request_context import get_database, session
from app.web.matches.schemas import MatchJson, ProfileRatingJson, build_rating_json
from app.web.races.events import publish_race_change

_RESULTS: dict[float | None, Literal["won", "drawn", "lost", "unrated"]] = {
    WIN: "won",
    DRAW: "drawn",
    LOSS: "lost",
    None: "unrated",
}


class MatchView:
    """Creating one settles the match, if it is decided."""

    def __init__(self, code: str) -> None:
        database, player_id = get_database(), session.player_id or ""
        self.code = code
        self.match, has_ended = settlement.settle_match(database, code)
        self.challenge = get_challenge(database, code)
        if has_ended:
            publish_race_change(self.challenge)
        self.side = side = self.match.sides.get(player_id)
        self.result = _RESULTS[side.score] if side and self.match.end_reason else None
        self.rematch_status, self.series_score = RematchStatus.UNAVAILABLE, (0.0, 0.0)
        with database.read() as connection:
            self.rematch = challenges.find_latest_rematch(connection, self.challenge)
            self.rating = ratings.get_rating(connection, player_id, self.match.preset)
            if side and not self.rematch:
                self.rematch_status = rematches.get_rematch_status(
                    connection, self.match, player_id
                )
                self.series_score = matches.sum_series_score(
                    connection, self.challenge.series, player_id
                )
        self.change = None
        if side and side.rating_before is not None and side.rating_after is not None:
            self.rating = Rating(side.rating_after, match_count=side.match_number or 0)
            self.change = side.rating_after - side.rating_before

    def to_json(self) -> MatchJson:
        if self.side is None:
            raise NotInMatchError
        return MatchJson(
            code=self.code,
            preset=self.match.preset,
            computer=self.match.has_computer,
            result=self.result,
            reason=self.match.end_reason,
            rating=self.rating.points,
            change=self.change,
            provisional=self.rating.is_provisional,
            opponent_rating=self.side.opponent_rating.points,
            rematch_status=self.rematch_status,
            rematch=self.rematch,
        )


def is_match_game(state: GameState) -> bool:
    """Return whether `state` is a player's game in a match. It rarely needs a query."""
    code = state.options.challenge
    return state.is_live and code is not None and _is_match(get_database(), code)


@lru_cache(maxsize=1024)
def _is_match(database: Database, code: str) -> bool:
    with database.read() as connection:
        return matches.find_match(connection, code) is not None


def load_ratings(player_id: str | None) -> dict[str, Rating]:
    """Return the player's ratings by preset, including every match that is decided."""
    settlement.settle_player_matches(get_database(), player_id)
    with get_database().read() as connection:
        return ratings.get_ratings(connection, player_id)


def load_profile_ratings(
    player_id: str | None, *, with_history: bool
) -> dict[str, ProfileRatingJson]:
    by_preset = load_ratings(player_id)
    with get_database().read() as connection:
        return {
            preset: ProfileRatingJson(
                **build_rating_json(rating),
                provisional=rating.is_provisional,
                history=ratings.list_rating_history(connection, player_id, preset)
                if with_history and player_id
                else None,
            )
            for preset, rating in by_preset.items()
        }
