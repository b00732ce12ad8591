"""Queries about rooms for the admin console."""

from typing import TypedDict, cast

from sqlalchemy import Connection, func, select, update

from app.storage.rooms.members import MemberStatus
from app.storage.tables.coop import room_members, rooms


class ManagedRoom(TypedDict):
    code: str
    title: str | None
    is_public: bool
    closes_at: int
    player_count: int


def list_open_rooms(connection: Connection, now: int, limit: int, offset: int) -> list[ManagedRoom]:
    """List the open rooms, newest first."""
    player_count = select(func.count()).where(
        room_members.c.room == rooms.c.code, room_members.c.status == MemberStatus.JOINED.value
    )
    query = (
        select(*rooms.c["code", "title", "is_public", "closes_at"])
        .add_columns(player_count.scalar_subquery().label("player_count"))
        .where(rooms.c.closes_at > now)
        .order_by(rooms.c.created_at.desc(), rooms.c.code)
    )
    rows = connection.execute(query.limit(limit).offset(offset))
    return [cast(ManagedRoom, row._asdict()) for row in rows]


def find_member_name(connection: Connection, code: str, player_id: str) -> str | None:
    """Return the name that the player chose for this room."""
    query = select(room_members.c.name).filter_by(room=code, player_id=player_id)
    return connection.execute(query).scalar()


def set_member_name(connection: Connection, code: str, player_id: str, name: str | None) -> None:
    statement = update(room_members).filter_by(room=code, player_id=player_id)
    connection.execute(statement.values(name=name))
