"""Queries about the members of a room. Lock the room before a change of membership."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, select, update

from app.storage.database import CompiledStatement, Database, build_upsert
from app.storage.tables import players
from app.storage.tables.coop import room_members

MAX_MEMBERS = 16
PRESENCE_TIMEOUT_MS = 120_000  # A hidden tab may run its timers only once a minute.


class MemberStatus(StrEnum):
    JOINED = "joined"
    LEFT = "left"
    REMOVED = "removed"  # by the maker; the row stays to block a rejoin


class Member(NamedTuple):
    player_id: str
    number: int
    colour: int  # from 1 to `MAX_MEMBERS`, and unique among those who have not left
    status: str
    seen_at: int
    name: str | None = None
    is_hidden: bool = False  # by the host

    @property
    def has_joined(self) -> bool:
        return self.status == MemberStatus.JOINED

    def is_present(self, now: int) -> bool:
        return self.has_joined and self.seen_at > now - PRESENCE_TIMEOUT_MS


# A later change of nickname, by the player or an admin, replaces the name chosen for a room.
_SHOWN_NAME = case(
    (
        room_members.c.name.is_not(None)
        & room_members.c.nickname.is_not_distinct_from(players.c.name),
        room_members.c.name,
    ),
    else_=players.c.name,
)
_SELECT_MEMBERS = (
    select(*room_members.c["player_id", "number", "colour", "status", "seen_at"])
    .add_columns(_SHOWN_NAME, players.c.unlisted)
    .select_from(room_members.join(players))
    .where(room_members.c.room == bindparam("code"))
    .order_by(room_members.c.number)
)
_COMPILED_SELECT = CompiledStatement(_SELECT_MEMBERS)


def load_members(database: Database, code: str) -> list[Member]:
    """Like `list_members`, but outside a transaction and at a fraction of its cost."""
    rows = database.read_rows(_COMPILED_SELECT, {"code": code})
    return [Member._make([*fields, bool(is_hidden)]) for *fields, is_hidden in rows]


def list_members(connection: Connection, code: str) -> list[Member]:
    return [Member(*row) for row in connection.execute(_SELECT_MEMBERS, {"code": code})]


def upsert_member(connection: Connection, code: str, member: Member) -> None:
    """Store `member`. If `member.name` is None, a name that was chosen earlier stays."""
    values: dict[str, object] = {
        name: getattr(member, name) for name in ("number", "colour", "status", "seen_at")
    }
    if member.name:
        nickname = select(players.c.name).filter_by(id=member.player_id).scalar_subquery()
        values |= {"name": member.name, "nickname": nickname}
    statement = build_upsert(connection, room_members).values(
        room=code, player_id=member.player_id, **values
    )
    key = room_members.primary_key
    connection.execute(statement.on_conflict_do_update(index_elements=key, set_=values))


def set_status(connection: Connection, code: str, player_id: str, status: MemberStatus) -> None:
    statement = update(room_members).filter_by(room=code, player_id=player_id)
    connection.execute(statement.values(status=status.value))


def set_seen_at(connection: Connection, code: str, player_id: str, now: int) -> None:
    statement = update(room_members).filter_by(room=code, player_id=player_id)
    connection.execute(statement.values(seen_at=now))


def delete_member(connection: Connection, code: str, player_id: str) -> None:
    connection.execute(delete(room_members).filter_by(room=code, player_id=player_id))
