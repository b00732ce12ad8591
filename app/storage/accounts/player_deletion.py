"""Player deletion: an immediate soft delete, followed by a purge in batches."""

from sqlalchemy import Connection, delete, select, update

from app.clock import now_ms
from app.storage.batch_delete import delete_in_batches
from app.storage.database import Database
from app.storage.matches import player_data as match_data
from app.storage.moderation import action_log, reports
from app.storage.races import challenges
from app.storage.rooms import player_data as room_data
from app.storage.tables import (
    accounts,
    attempts,
    bests,
    entrants,
    games,
    players,
    recovery_keys,
    saved_games,
    sessions,
)

_LONG_GAME_MOVES = 2000


def soft_delete_player(connection: Connection, player_id: str) -> None:
    """Delete the player's sessions, keys and rankings, and set `deleted` to hide their games."""
    room_data.delete_player(connection, player_id)
    match_data.delete_player(connection, player_id)
    for table in (sessions, accounts, recovery_keys, bests, attempts, entrants):
        connection.execute(delete(table).filter_by(player_id=player_id))
    reports.delete_player_reports(connection, player_id)
    action_log.anonymize_player(connection, player_id)
    challenges.clear_owner(connection, player_id, now_ms())
    erased = {"name": None, "name_key": None, "deleted": True}
    connection.execute(update(players).filter_by(id=player_id).values(erased))


def purge_player(database: Database, player_id: str) -> None:
    """Delete a soft-deleted player's games in batches, and then their other rows by cascade."""
    for table in (games, saved_games):
        is_owned = table.c.player_id == player_id
        is_long = table.c.clicks > _LONG_GAME_MOVES
        delete_in_batches(database, table, is_owned & is_long, batch_size=2)
        delete_in_batches(database, table, is_owned)
    with database.write() as connection:
        connection.execute(delete(players).filter_by(id=player_id))
    database.purge_deleted_rows()


def resume_interrupted_deletions(database: Database) -> None:
    with database.read() as connection:
        player_ids = connection.scalars(select(players.c.id).where(players.c.deleted)).all()
    for player_id in player_ids:
        purge_player(database, player_id)
