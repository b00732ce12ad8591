"""Lists of rooms, and the count of those who play in them."""

from typing import NamedTuple

from sqlalchemy import Connection, Select, func, select

from app.storage.rooms.members import MAX_MEMBERS, PRESENCE_TIMEOUT_MS, MemberStatus
from app.storage.tables import players
from app.storage.tables.coop import room_members, rooms

_SUMMARY_COLUMNS = rooms.c["code", "title", "rows", "cols", "mines"]
_HAS_JOINED = room_members.c.status == MemberStatus.JOINED.value


class RoomSummary(NamedTuple):
    code: str
    title: str | None
    rows: int
    cols: int
    mines: int
    player_count: int  # the members who are present


def list_public_rooms(connection: Connection, now: int, limit: int) -> list[RoomSummary]:
    """List the open public rooms that are neither empty nor full, the busiest first."""
    player_count = func.count(room_members.c.player_id)
    query = (
        select(*_SUMMARY_COLUMNS, player_count)
        .select_from(room_members.join(rooms).join(players, players.c.id == rooms.c.maker_id))
        .where(rooms.c.is_public, rooms.c.closes_at > now, ~players.c.unlisted)
        .where(_HAS_JOINED, room_members.c.seen_at > now - PRESENCE_TIMEOUT_MS)
        .group_by(rooms.c.code)
        .having(player_count < MAX_MEMBERS)
        .order_by(player_count.desc(), rooms.c.created_at.desc(), rooms.c.code)
    )
    return [RoomSummary._make(row) for row in connection.execute(query.limit(limit))]


def list_player_rooms(
    connection: Connection, player_id: str | None, now: int, limit: int
) -> list[RoomSummary]:
    """List the open rooms that the player has joined, the most recently changed first."""
    present = room_members.alias()
    player_count = (
        select(func.count())
        .where(present.c.room == rooms.c.code, present.c.status == MemberStatus.JOINED.value)
        .where(present.c.seen_at > now - PRESENCE_TIMEOUT_MS)
    )
    query = (
        select(*_SUMMARY_COLUMNS, player_count.scalar_subquery())
        .select_from(room_members.join(rooms))
        .where(room_members.c.player_id == player_id, _HAS_JOINED, rooms.c.closes_at > now)
        .order_by(rooms.c.updated_at.desc())
    )
    return [RoomSummary._make(row) for row in connection.execute(query.limit(limit))]


def list_open_codes(connection: Connection, prefix: str, now: int) -> list[str]:
    query = select(rooms.c.code).where(rooms.c.code.startswith(prefix, autoescape=True))
    return list(connection.scalars(query.where(rooms.c.closes_at > now)))


def select_active_members(since: int) -> Select[str]:
    """Select the players who have been in a room since `since`. A page reports each minute."""
    return select(room_members.c.player_id).where(_HAS_JOINED, room_members.c.seen_at >= since)
