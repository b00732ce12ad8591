"""How many players are active."""

from sqlalchemy import Connection, func, select, union

from app.storage.rooms import listing
from app.storage.sessions import LIFETIME_MS
from app.storage.tables import sessions


def count_active_players(connection: Connection, since: int) -> int:
    """Count the players who have changed their session, or moved in a room, after `since`.

    It scans `sessions`, whose expiry is renewed by every change and has no index.
    """
    in_sessions = select(sessions.c.player_id).where(sessions.c.expires_at > since + LIFETIME_MS)
    player_ids = union(in_sessions, listing.select_active_members(since)).subquery()
    return connection.execute(select(func.count()).select_from(player_ids)).scalar_one()
