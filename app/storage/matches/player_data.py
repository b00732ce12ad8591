"""What merging, deleting and exporting a player, and the cleanup, do to matches."""

from typing import TypedDict, cast

from sqlalchemy import Connection, delete, select, update

from app.clock import now_ms
from app.storage.batch_delete import delete_in_batches
from app.storage.database import Database
from app.storage.matches import matches, queue, ratings
from app.storage.matches.matches import EndReason
from app.storage.tables import matchmaking
from app.storage.tables.matchmaking import match_sides, match_tickets


class RatingRecord(TypedDict):
    rating: float
    deviation: float
    games: int


class MatchRecord(TypedDict):
    """`score` is 1, 0.5 or 0. It and the player's ratings are null unless the match was rated."""

    code: str
    preset: str
    ended_at: int | None
    score: float | None
    rating_before: int | None
    rating_after: int | None
    opponent_mean: float
    rematch_offered_at: int | None
    rematch_declined_at: int | None


class MatchesRecord(TypedDict):
    ratings: dict[str, RatingRecord]
    played: list[MatchRecord]
    waiting_for: str | None


def merge_players(connection: Connection, source_id: str, target_id: str) -> None:
    """Join the two histories, and rate them as one. A match between the two becomes unrated."""
    queue.delete_ticket(connection, source_id)
    source_codes = select(match_sides.c.code).filter_by(player_id=source_id).correlate(None)
    query = select(match_sides.c.code).filter_by(player_id=target_id)
    for code in connection.scalars(query.where(match_sides.c.code.in_(source_codes))).all():
        matches.end_match(connection, code, EndReason.ABORTED, now_ms())
        aborted = update(matchmaking.matches).values(end_reason=EndReason.ABORTED.value)
        connection.execute(aborted.filter_by(code=code))
        connection.execute(delete(match_sides).filter_by(code=code, player_id=source_id))
        unrated = dict.fromkeys(("score", "match_number", "rating_before", "rating_after"))
        connection.execute(update(match_sides).filter_by(code=code).values(unrated))
    reassign = update(match_sides).filter_by(player_id=source_id).values(player_id=target_id)
    connection.execute(reassign)
    ratings.rebuild_ratings(connection, target_id)


def delete_player(connection: Connection, player_id: str) -> None:
    """Delete the player's rows. A match in progress then counts as left."""
    for table in (match_tickets, match_sides, matchmaking.ratings):
        connection.execute(delete(table).filter_by(player_id=player_id))


def export_player(connection: Connection, player_id: str) -> MatchesRecord:
    query = select(*match_sides.c[*MatchRecord.__annotations__]).filter_by(player_id=player_id)
    rows = connection.execute(query.order_by(match_sides.c.ended_at.nulls_last()))
    played = [cast(MatchRecord, row._asdict()) for row in rows]
    ticket = queue.find_ticket(connection, player_id, now_ms())
    return MatchesRecord(
        ratings={
            preset: RatingRecord(rating=mean, deviation=deviation, games=count)
            for preset, (mean, deviation, count) in ratings.get_ratings(
                connection, player_id
            ).items()
        },
        played=played,
        waiting_for=ticket.preset if ticket else None,
    )


def delete_expired_rows(database: Database, now: int) -> None:
    """Delete old tickets. A match goes with its challenge, and a side with its player."""
    is_expired = match_tickets.c.present_until < now - queue.TICKET_TTL_MS
    delete_in_batches(database, match_tickets, is_expired)
