"""Players' ratings: their updates, their history and their leaderboard."""

from typing import NamedTuple, TypedDict

from sqlalchemy import Connection, bindparam, delete, select, update

from app.engine import PRESETS
from app.engine.rating import PROVISIONAL_MATCH_COUNT, Rating
from app.storage.database import build_upsert
from app.storage.matches.matches import Side
from app.storage.records.leaderboard import MAX_LEADERBOARD_ROWS
from app.storage.tables import players
from app.storage.tables.matchmaking import match_sides, ratings

MAX_HISTORY_POINTS = 50
_RATING_COLUMNS = ratings.c[*Rating._fields]
_UPDATE_SIDE = update(match_sides).filter_by(
    player_id=bindparam("side_player_id"), code=bindparam("side_code")
)


class RatingPoint(TypedDict):
    """The rating after a number of matches."""

    games: int
    rating: int


class RatedPlayer(NamedTuple):
    player_id: str
    name: str
    rating: Rating


def get_ratings(connection: Connection, player_id: str | None) -> dict[str, Rating]:
    """Return the rating for each preset on which the player has a rated match."""
    query = select(ratings.c.preset, *_RATING_COLUMNS).filter_by(player_id=player_id)
    by_preset = {preset: Rating(*values) for preset, *values in connection.execute(query)}
    return {preset: by_preset[preset] for preset in PRESETS if preset in by_preset}


def get_rating(connection: Connection, player_id: str | None, preset: str) -> Rating:
    return get_ratings(connection, player_id).get(preset, Rating())


def add_result(connection: Connection, side: Side, score: float) -> None:
    """Rate one side of a match. The caller must hold its player's lock."""
    rating = get_rating(connection, side.player_id, side.preset)
    _apply_results(connection, rating, [(side, score)])


def rebuild_ratings(connection: Connection, player_id: str) -> None:
    """Compute the player's ratings again from all their results, in the order of time."""
    query = select(match_sides).filter_by(player_id=player_id)
    rows = connection.execute(query.order_by(match_sides.c.ended_at, match_sides.c.match_number))
    results = [(Side(*row), row.score) for row in rows if row.score is not None]
    connection.execute(delete(ratings).filter_by(player_id=player_id))
    for preset in {side.preset for side, _score in results}:
        preset_results = [(side, score) for side, score in results if side.preset == preset]
        _apply_results(connection, Rating(), preset_results)


def _apply_results(
    connection: Connection, rating: Rating, results: list[tuple[Side, float]]
) -> None:
    """Store the changes from `rating` by `results`, which have one player and one preset."""
    changes = []
    for side, score in results:
        previous, rating = rating, rating.add_result(side.opponent_rating, score)
        changes.append(
            {
                "side_player_id": side.player_id,
                "side_code": side.code,
                "score": score,
                "match_number": rating.match_count,
                "rating_before": previous.points,
                "rating_after": rating.points,
            }
        )
    connection.execute(_UPDATE_SIDE, changes)
    upsert = build_upsert(connection, ratings).on_conflict_do_update(
        index_elements=list(ratings.primary_key), set_=rating._asdict()
    )
    key = {"player_id": side.player_id, "preset": side.preset}
    connection.execute(upsert, key | rating._asdict())


def list_rating_history(connection: Connection, player_id: str, preset: str) -> list[RatingPoint]:
    """List the rating after each of the latest matches, preceded by the rating before them."""
    query = (
        select(*match_sides.c["match_number", "rating_before", "rating_after"])
        .filter_by(player_id=player_id, preset=preset)
        .where(match_sides.c.score.is_not(None))
        .order_by(match_sides.c.match_number.desc())
    )
    rows = connection.execute(query.limit(MAX_HISTORY_POINTS)).all()[::-1]
    return [
        *(RatingPoint(games=row.match_number - 1, rating=row.rating_before) for row in rows[:1]),
        *(RatingPoint(games=row.match_number, rating=row.rating_after) for row in rows),
    ]


def list_top_ratings(connection: Connection, preset: str, *, bots: bool) -> list[RatedPlayer]:
    """List the named players by rating, with all provisional ratings after the others."""
    query = (
        select(players.c.id, players.c.name, *_RATING_COLUMNS)
        .select_from(ratings.join(players))
        .where(ratings.c.preset == preset, players.c.is_bot == bots)
        .where(players.c.name.is_not(None), ~players.c.unlisted)
        .order_by(ratings.c.mean.desc(), ratings.c.player_id)
    )
    is_provisional = ratings.c.match_count < PROVISIONAL_MATCH_COUNT
    top: list[RatedPlayer] = []
    for condition in (~is_provisional, is_provisional):  # Each query can then use the index.
        rows = connection.execute(query.where(condition).limit(MAX_LEADERBOARD_ROWS - len(top)))
        top += (RatedPlayer(player_id, name, Rating(*values)) for player_id, name, *values in rows)
    return top
