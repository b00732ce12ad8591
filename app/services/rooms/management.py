"""Create a room, and the commands of its maker. Each is idempotent."""

from typing import NamedTuple

from app.clock import now_ms
from app.engine import GameOptions, Setup
from app.services.game_factory import create_game
from app.services.invitation_codes import generate_code
from app.services.rooms import access, boards, membership
from app.services.rooms.errors import RoomNotFoundError, UnknownGuestError
from app.storage import Connection
from app.storage.database import Database
from app.storage.form_tokens import DOUBLE_CLICK_MS
from app.storage.rooms import members, store
from app.storage.rooms.members import MemberStatus
from app.storage.rooms.store import Room
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import hash_secret


class RoomOptions(NamedTuple):
    setup: Setup
    game_options: GameOptions
    lives: int
    title: str | None
    is_public: bool
    maker_name: str | None


class PreparedRoom(NamedTuple):
    room: Room
    maker_name: str | None
    form_hash: str
    requested_at: int

    def find_stored_code(self, connection: Connection, maker_id: str | None) -> str | None:
        """Return the code that this request, or its duplicate from a double click, has stored."""
        since = self.requested_at - DOUBLE_CLICK_MS
        return store.find_created_code(connection, maker_id, self.form_hash, since)


def prepare_room(options: RoomOptions, form_token: str) -> PreparedRoom:
    """Generate the first board. It may run the solver, so no lock is held."""
    now = now_ms()
    room = Room(
        code=generate_code(),
        title=options.title,
        maker_id=None,
        is_public=options.is_public,
        round=1,
        join_count=0,
        closes_at=now + boards.IDLE_TIMEOUT_MS,
        version=0,
        board=boards.generate_board(
            create_game(options.setup, options.game_options), options.lives
        ),
        sequences={},
        members=[],
    )
    return PreparedRoom(room, options.maker_name, hash_secret(f"{form_token} {options}"), now)


def create_room(context: SessionContext, prepared: PreparedRoom) -> SessionUpdate:
    """Store `prepared`, with the session's player as its maker and first member."""

    def add_once(connection: Connection) -> None:
        if prepared.find_stored_code(connection, context.player_id) is None:
            room = prepared.room._replace(maker_id=context.player_id)
            store.add_room(connection, room, prepared.form_hash, now_ms())
            membership.join_room(connection, room.code, context.player_id, prepared.maker_name)

    return SessionUpdate(context.state, [add_once])


def get_created_code(database: Database, player_id: str | None, prepared: PreparedRoom) -> str:
    with database.read() as connection:
        code = prepared.find_stored_code(connection, player_id)
    if code is None:  # Another device has just deleted or merged the player.
        raise RoomNotFoundError
    return code


def close_room(database: Database, code: str, player_id: str | None) -> None:
    with database.write() as connection:
        room = access.lock_room(connection, code)
        access.check_maker(room, player_id)
        store.update_room(connection, code, closes_at=min(room.closes_at, now_ms()))


def set_public(database: Database, code: str, player_id: str | None, is_public: bool) -> None:
    with database.write() as connection:
        access.check_maker(access.lock_room(connection, code), player_id)
        store.update_room(connection, code, is_public=is_public)


def remove_guest(database: Database, code: str, player_id: str | None, number: int | None) -> None:
    with database.write() as connection:
        room = access.lock_room(connection, code)
        access.check_maker(room, player_id)
        guest = next((member for member in room.members if member.number == number), None)
        if guest is None or guest.player_id == player_id:
            raise UnknownGuestError
        members.set_status(connection, code, guest.player_id, MemberStatus.REMOVED)
