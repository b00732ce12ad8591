"""The cumulative score of a series: a challenge and its rematches."""

from collections import Counter
from threading import Condition
from typing import NamedTuple

from cachetools import TTLCache, cached

from app.services.races.standings import Standing, filter_visible_standings, rank_results
from app.storage.database import Database
from app.storage.games.results import Outcome
from app.storage.races import standings as stored
from app.storage.races.challenges import Challenge
from app.storage.tokens import hash_secret

_CACHED_SERIES_COUNT = 32
_CACHE_TTL_SECONDS = 60


class SeriesScore(NamedTuple):
    player_id: str
    name: str | None
    points: int
    rank: int


def list_series_scores(
    database: Database, challenge: Challenge, standings: list[Standing]
) -> list[SeriesScore]:
    """Sum the points of the rounds up to `challenge`, given its `standings`, highest first."""
    if challenge.is_match:  # Its series is scored by the matches' results.
        return []
    points = _get_earlier_points(database, challenge) if challenge.round > 1 else Counter()
    points.update(_count_points(standings))
    names = {standing.entry.player_id: standing.entry.name for standing in standings}
    ranking = [
        (player_id, total) for player_id, total in points.most_common() if player_id in names
    ]
    rank_by_total: dict[int, int] = {}
    return [
        SeriesScore(player_id, names[player_id], total, rank_by_total.setdefault(total, rank))
        for rank, (player_id, total) in enumerate(ranking, 1)
    ]


def _count_points(standings: list[Standing]) -> dict[str, int]:
    """Score one round. A win earns a point, and one more for each starter behind it."""
    ranking = filter_visible_standings(standings, None)
    starter_count = sum(standing.entry.game_id is not None for standing in ranking)
    points = {}
    for index, standing in enumerate(ranking):
        has_won = standing.is_eligible and standing.entry.outcome == Outcome.WON
        points[standing.entry.player_id] = starter_count - index if has_won else 0
    return points


def _get_earlier_points(database: Database, challenge: Challenge) -> Counter[str]:
    """Return the points from the rounds before `challenge`, reading one round on a cache hit.

    Closed rounds change when a player is removed, deleted, merged, unlisted or labelled as a bot.
    The previous round has every earlier participant, so it changes too, and its digest serves as
    the cache key. Only the unlisting of a single older result waits for the TTL.
    """
    last_round = challenge.round - 1
    with database.read() as connection:
        rounds = stored.list_rounds(
            connection, challenge.series, first_round=last_round, last_round=last_round
        )
    results = [
        (entry.player_id, entry.unlisted, entry.is_bot, entry.ranked)
        for entries in rounds
        for entry in entries
    ]
    return _sum_rounds(database, challenge.series, last_round, hash_secret(repr(results))).copy()


@cached(TTLCache(_CACHED_SERIES_COUNT, _CACHE_TTL_SECONDS), condition=Condition())
def _sum_rounds(database: Database, series: str, last_round: int, _digest: str) -> Counter[str]:
    with database.read() as connection:
        rounds = stored.list_rounds(connection, series, first_round=1, last_round=last_round)
    points: Counter[str] = Counter()
    for entries in rounds:
        points.update(_count_points(rank_results(entries)))
    return points
