"""Queries that move one player's rows to another player."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from app.storage import learning, tables
from app.storage.accounts import players
from app.storage.accounts.names import get_name_key
from app.storage.campaign import player_data as campaign_data
from app.storage.games import imported_replays
from app.storage.matches import player_data as match_data
from app.storage.moderation import action_log, reports
from app.storage.puzzles import player_data as puzzle_data
from app.storage.races import participants
from app.storage.rooms import player_data as room_data
from app.storage.tables import attempts, games


class AttemptRow(NamedTuple):
    challenge: str
    player_id: str
    game_id: str
    finished_at: int | None


def list_attempts(connection: Connection, *player_ids: str) -> list[AttemptRow]:
    """Return the players' attempts by start time, and then by finish time with unfinished last."""
    query = (
        select(attempts.c.challenge, attempts.c.player_id, attempts.c.game_id, games.c.finished_at)
        .outerjoin(games, games.c.id == attempts.c.game_id)
        .where(attempts.c.player_id.in_(player_ids))
        .order_by(attempts.c.started_at, games.c.finished_at.is_(None), games.c.finished_at)
    )
    return [AttemptRow(*row) for row in connection.execute(query)]


def delete_attempt(connection: Connection, attempt: AttemptRow) -> None:
    connection.execute(
        delete(attempts).filter_by(challenge=attempt.challenge, player_id=attempt.player_id)
    )


def move_sessions(connection: Connection, source_id: str, target_id: str) -> None:
    """Reassign the sessions. Both players' get a new version, so in-flight requests retry."""
    connection.execute(
        update(tables.sessions)
        .where(tables.sessions.c.player_id.in_((source_id, target_id)))
        .values(player_id=target_id, version=tables.sessions.c.version + 1)
    )


def move_records(connection: Connection, source_id: str, target_id: str) -> None:
    """Reassign everything but the sessions and the `players` row.

    The two players must not both have an attempt at the same challenge.
    """
    imported_replays.delete_duplicates(connection, source_id, target_id)
    participants.merge_participations(connection, source_id, target_id)
    for table in (games, tables.saved_games, attempts, tables.recovery_keys):
        connection.execute(update(table).filter_by(player_id=source_id).values(player_id=target_id))
    learning.merge_progress(connection, source_id, target_id)
    campaign_data.merge_players(connection, source_id, target_id)
    puzzle_data.merge_players(connection, source_id, target_id)
    room_data.merge_players(connection, source_id, target_id)
    match_data.merge_players(connection, source_id, target_id)
    reports.merge_reports(connection, source_id, target_id)
    action_log.merge_entries(connection, source_id, target_id)


def merge_profiles(connection: Connection, source_id: str, target_id: str) -> None:
    """Merge the two `players` rows into the target's, and delete the source's."""
    source, target = (
        players.get_player(connection, source_id),
        players.get_player(connection, target_id),
    )
    connection.execute(delete(tables.players).filter_by(id=source_id))
    if source.name and target.name and source.name != target.name:
        participants.erase_names(connection, target_id, source.name)
    name = target.name or source.name
    merged = {
        "name": name,
        "name_key": name and get_name_key(name),
        "unlisted": source.unlisted or target.unlisted,
        "is_bot": source.is_bot or target.is_bot,
    }
    connection.execute(update(tables.players).filter_by(id=target_id).values(merged))
