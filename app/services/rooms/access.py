"""Load a room, and check what a player may do in it."""

from app.clock import now_ms
from app.services.rooms import errors
from app.storage import Connection
from app.storage.database import Database
from app.storage.rooms import store
from app.storage.rooms.members import Member, MemberStatus
from app.storage.rooms.store import Room


def load_room(database: Database, code: str) -> Room:
    return _require_room(store.load_room(database, code))


def lock_room(connection: Connection, code: str) -> Room:
    """Lock the room until the commit, and return it. Take any player's lock before this one."""
    store.update_room(connection, code)
    return _require_room(store.find_room(connection, code))


def _require_room(room: Room | None) -> Room:
    if room is None:
        raise errors.RoomNotFoundError
    return room


def check_entry(room: Room, player_id: str | None) -> None:
    """Raise a `DomainError` if the room has closed, or the player was removed from it."""
    if not room.is_open(now_ms()):
        raise errors.RoomClosedError
    member = room.find_member(player_id)
    if member and member.status == MemberStatus.REMOVED:
        raise errors.RemovedFromRoomError


def require_member(room: Room, player_id: str | None) -> Member:
    """Return the player's membership, or raise a `DomainError` if they may not play."""
    check_entry(room, player_id)
    member = room.find_member(player_id)
    if not (member and member.has_joined):
        raise errors.NotMemberError
    return member


def check_maker(room: Room, player_id: str | None) -> None:
    if not room.is_made_by(player_id):
        raise errors.NotMakerError
