"""Loads and stores rooms. Like a session, a board is updated with optimistic locking.

Every change increments `rooms.version`, so a move also conflicts with a removal or a closing.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from app.engine.shared_board import SharedBoard
from app.storage import write_accounting
from app.storage.database import CompiledStatement, Database
from app.storage.errors import WriteConflictError
from app.storage.rooms.board_codec import decode_board, encode_board
from app.storage.rooms.members import Member, list_members, load_members
from app.storage.tables.coop import room_segments, rooms

MAX_STORED_ROUNDS = 10
# A room's row keeps at least the latest 256 moves, and at most 768.
_MIN_RECENT_MOVES = 256
_SEGMENT_MOVES = 512


class Room(NamedTuple):
    code: str
    title: str | None
    maker_id: str | None
    is_public: bool
    round: int
    join_count: int
    closes_at: int
    version: int
    board: SharedBoard
    sequences: dict[str, int]  # by client, the sequence number of its last stored move
    members: list[Member]
    stored_bytes: int = 0

    def is_open(self, now: int) -> bool:
        return now < self.closes_at

    def is_made_by(self, player_id: str | None) -> bool:
        return player_id is not None and player_id == self.maker_id

    def can_give_up_board(self, player_id: str | None) -> bool:
        """The maker can. So can any member if the maker is deleted, or no move is possible."""
        is_at_move_limit = self.board.state.moves >= self.board.state.move_limit
        return self.is_made_by(player_id) or self.maker_id is None or is_at_move_limit

    def find_member(self, player_id: str | None) -> Member | None:
        """Return the player's membership, even if they have left."""
        return next((member for member in self.members if member.player_id == player_id), None)


_SCALAR_FIELDS = Room._fields[: Room._fields.index("board")]
_SELECT_ROOM = select(*rooms.c[_SCALAR_FIELDS], rooms.c.data).filter_by(code=bindparam("key"))
_UPDATE_IF_UNCHANGED = (
    update(rooms)
    .where(rooms.c.code == bindparam("key"), rooms.c.version == bindparam("expected_version"))
    .where(rooms.c.closes_at == bindparam("expected_closes_at"))
    .values(
        {name: bindparam(name) for name in ("version", "round", "updated_at", "closes_at", "data")}
    )
)
_COMPILED_SELECT = CompiledStatement(_SELECT_ROOM)
_COMPILED_UPDATE = CompiledStatement(_UPDATE_IF_UNCHANGED)


def find_room(connection: Connection, code: str) -> Room | None:
    row = connection.execute(_SELECT_ROOM, {"key": code}).first()
    return None if row is None else _build_room(row, list_members(connection, code))


def load_room(database: Database, code: str) -> Room | None:
    """Like `find_room`, but outside a transaction and at a fraction of its cost."""
    row = database.read_row(_COMPILED_SELECT, {"key": code})
    return None if row is None else _build_room(row, load_members(database, code))


def _build_room(row: Sequence[Any], members: list[Member]) -> Room:
    *scalars, data = row
    room = Room._make([*scalars, *decode_board(data), members, len(data)])
    return room._replace(is_public=bool(room.is_public))  # SQLite's driver returns an integer.


def find_created_code(
    connection: Connection, maker_id: str | None, form_hash: str, since: int
) -> str | None:
    query = select(rooms.c.code).filter_by(maker_id=maker_id, form_hash=form_hash)
    return connection.execute(query.where(rooms.c.created_at >= since).limit(1)).scalar()


def add_room(connection: Connection, room: Room, form_hash: str, now: int) -> None:
    game = room.board.state.game
    row = {name: getattr(room, name) for name in _SCALAR_FIELDS}
    row |= {"rows": game.grid.rows, "cols": game.grid.cols, "mines": game.mines}
    row |= {"form_hash": form_hash, "created_at": now, "updated_at": now}
    connection.execute(insert(rooms), row | {"data": encode_board(room.board, room.sequences)})


def update_room(connection: Connection, code: str, **values: object) -> None:
    """Set the columns in `values` and increment the version, which locks the row until commit."""
    statement = update(rooms).filter_by(code=code)
    connection.execute(statement.values(version=rooms.c.version + 1, **values))


def commit_board(database: Database, old_room: Room, new_room: Room, now: int) -> Room:
    """Store the board, round, sequences and closing time of `new_room`. Return it as stored.

    Raises `WriteConflictError` if the row has changed since `old_room` was loaded.
    """
    board, segment, first_move = new_room.board, None, 0
    if new_room.round != old_room.round:
        segment = old_room.board
        first_move = segment.state.moves - len(segment.authors)
    elif len(board.authors) >= _MIN_RECENT_MOVES + _SEGMENT_MOVES:
        first_move = board.state.moves - len(board.authors)
        segment = board.slice_log(slice(_SEGMENT_MOVES))
        board = board.slice_log(slice(_SEGMENT_MOVES, None))
    data = encode_board(board, new_room.sequences)
    stored = new_room._replace(board=board, version=old_room.version + 1, stored_bytes=len(data))
    values = {
        "key": stored.code,
        "expected_version": old_room.version,
        "expected_closes_at": old_room.closes_at,
        "version": stored.version,
        "round": stored.round,
        "updated_at": now,
        "closes_at": stored.closes_at,
        "data": data,
    }
    write_accounting.report_growth(stored.stored_bytes - old_room.stored_bytes)
    if segment is None:  # An ordinary move is this one statement.
        if not database.write_statement(_COMPILED_UPDATE, values):
            raise WriteConflictError
        return stored
    with database.write() as connection:
        if not connection.execute(_UPDATE_IF_UNCHANGED, values).rowcount:
            raise WriteConflictError
        key = {"room": stored.code, "round": old_room.round, "first_move": first_move}
        connection.execute(insert(room_segments), key | {"data": encode_board(segment, {})})
        is_expired = room_segments.c.round <= stored.round - MAX_STORED_ROUNDS
        connection.execute(delete(room_segments).filter_by(room=stored.code).where(is_expired))
    return stored


def find_full_board(connection: Connection, room: Room, round_number: int) -> SharedBoard | None:
    """Return the board of a round with its whole log, or None if it is not stored."""
    query = select(room_segments.c.data).filter_by(room=room.code, round=round_number)
    current = [room.board] if round_number == room.round else []
    if current:  # Segments that were written after `room` was loaded would repeat its moves.
        first_recent_move = room.board.state.moves - len(room.board.authors)
        query = query.where(room_segments.c.first_move < first_recent_move)
    stored = connection.scalars(query.order_by(room_segments.c.first_move))
    segments = [decode_board(data)[0] for data in stored] + current
    if not segments:
        return None
    log = b"".join(segment.state.log for segment in segments)
    authors = tuple(author for segment in segments for author in segment.authors)
    return replace(segments[-1], state=replace(segments[-1].state, log=log), authors=authors)
