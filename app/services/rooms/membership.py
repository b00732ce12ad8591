"""Join and leave a room, and track who is present."""

from app.clock import now_ms
from app.services.races.errors import NameTakenError
from app.services.rooms import access
from app.services.rooms.errors import RoomFullError
from app.storage import Connection
from app.storage.accounts.names import get_name_key
from app.storage.database import Database
from app.storage.moderation import reports
from app.storage.moderation.reports import ReportKind
from app.storage.rooms import members, store
from app.storage.rooms.members import MAX_MEMBERS, Member, MemberStatus
from app.storage.rooms.store import Room

_MAX_FORMER_MEMBERS = 32
_PRESENCE_RESOLUTION_MS = 25_000


def join_room(connection: Connection, code: str, player_id: str, name: str | None) -> None:
    """Add or rename a member in the transaction of `connection`, or raise a `DomainError`."""
    room, now = access.lock_room(connection, code), now_ms()
    access.check_entry(room, player_id)
    previous = room.find_member(player_id)
    others = [member for member in room.members if member.has_joined and member is not previous]
    if len(others) >= MAX_MEMBERS:
        absent = _choose_member_to_evict(room, others, now)
        members.set_status(connection, code, absent.player_id, MemberStatus.LEFT)
        others.remove(absent)
    if name and get_name_key(name) in {get_name_key(other.name or "") for other in others}:
        raise NameTakenError(name)
    free_colours = set(range(1, MAX_MEMBERS + 1)) - {other.colour for other in others}
    colour = previous.colour if previous and previous.colour in free_colours else min(free_colours)
    number = previous.number if previous else room.join_count + 1
    member = Member(player_id, number, colour, MemberStatus.JOINED.value, now, name)
    members.upsert_member(connection, code, member)
    if previous and name:
        reports.respell_reported_name(connection, ReportKind.ROOM_NAME, player_id, name, code)
    if previous is None:
        store.update_room(connection, code, join_count=number)
        former = [member for member in room.members if member.status == MemberStatus.LEFT]
        for oldest in former[:-_MAX_FORMER_MEMBERS]:
            members.delete_member(connection, code, oldest.player_id)


def _choose_member_to_evict(room: Room, joined: list[Member], now: int) -> Member:
    """Choose the guest who has been absent for longest, or else an absent maker."""
    absent = [member for member in joined if not member.is_present(now)]
    if not absent:
        raise RoomFullError(MAX_MEMBERS)
    return min(absent, key=lambda member: (room.is_made_by(member.player_id), member.seen_at))


def leave_room(database: Database, code: str, player_id: str | None) -> None:
    member = access.load_room(database, code).find_member(player_id)
    if member is None:
        return
    with database.write() as connection:
        member = access.lock_room(connection, code).find_member(player_id)
        if member and member.has_joined:
            members.set_status(connection, code, member.player_id, MemberStatus.LEFT)


def record_presence(database: Database, code: str, member: Member) -> bool:
    """Store that `member` is present, unless that was done lately. Return whether it was stored."""
    now = now_ms()
    if now - member.seen_at < _PRESENCE_RESOLUTION_MS:
        return False
    with database.write() as connection:
        members.set_seen_at(connection, code, member.player_id, now)
    return True
