"""The session store, which uses optimistic locking to prevent lost updates.

Each session row has a version number, and loading takes no lock. `commit_session` increments the
version with `UPDATE ... WHERE version = :expected_version`. If no row matches, a concurrent request
committed first: it raises `WriteConflictError`, and the caller reloads the session and retries.
Related writes, such as a finished game's result, commit in the same transaction.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, literal, select, update

from app.clock import DAY_MS, now_ms
from app.engine import GameState
from app.storage import move_log_chunks, write_accounting
from app.storage.database import CompiledStatement, Database, WriteOperation
from app.storage.errors import DeserializationError, WriteConflictError
from app.storage.serialization import codec
from app.storage.tables import players, session_moves, sessions, sweeps

LIFETIME = timedelta(days=400)  # the maximum cookie lifetime in browsers
LIFETIME_MS = LIFETIME.days * DAY_MS

_RECORD_COLUMNS = (sessions.c.player_id, sessions.c.version, sessions.c.expires_at, sessions.c.data)
_UPDATE_IF_VERSION_MATCHES = (
    update(sessions)
    .where(sessions.c.id == bindparam("key"), sessions.c.version == bindparam("expected_version"))
    .values({name: bindparam(name) for name in ("version", "expires_at", "data")})
)
_COMPILED_SELECT = CompiledStatement(
    select(*_RECORD_COLUMNS).where(sessions.c.id == bindparam("key"))
)
_COMPILED_UPDATE = CompiledStatement(_UPDATE_IF_VERSION_MATCHES)
_decoder = msgspec.msgpack.Decoder(dict[str, Any])
logger = logging.getLogger(__name__)


class SessionRecord(NamedTuple):
    """A decoded session row. `data["game"]` is the serialized form of `state`."""

    player_id: str | None  # None until the client's first write creates a player
    data: dict[str, Any]
    state: GameState | None = None
    version: int = 0  # for optimistic locking; 0 if there is no row to update
    expires_at: int = 0


class SignIn(NamedTuple):
    """When and how a session last proved that it belongs to its player."""

    at: int
    by_recovery_link: bool


class SessionContext(NamedTuple):
    """The input of a session update: the session's player and game as the request loaded them."""

    database: Database
    session_id: str
    player_id: str
    state: GameState | None


class SessionUpdate(NamedTuple):
    """The session's new game state. `writes` commit in the same transaction as `state`."""

    state: GameState | None
    writes: Sequence[WriteOperation] = ()
    other_player_id: str | None = None  # a second player whose rows `writes` modify
    sign_in: SignIn | None = None  # If set, it is stored, and the session gets a new id.


def load_session(database: Database, session_id: str) -> SessionRecord:
    """Return the session's record, or an empty one if there is no row.

    Only the cleanup enforces `expires_at`, because this server's clock may be wrong.
    """
    row = database.read_row(_COMPILED_SELECT, {"key": session_id})
    return SessionRecord(None, {}) if row is None else _decode_record(*row)


def _decode_record(player_id: str, version: int, expires_at: int, encoded: bytes) -> SessionRecord:
    try:
        data = _decoder.decode(encoded)
        state = codec.decode_game(data["game"]) if "game" in data else None
    except (DeserializationError, ValueError, TypeError) as error:
        # With version 0, the next commit inserts a new row for this player and keeps this one.
        logger.error("A session of player %s is unreadable: %s", player_id, error)
        return SessionRecord(player_id, {})
    return SessionRecord(player_id, data, state, version, expires_at)


def decode_session_game(data: bytes) -> GameState | None:
    """Return the game in a session's encoded `data`, or None if it is absent or unreadable."""
    try:
        return codec.decode_game(_decoder.decode(data)["game"])
    except (KeyError, DeserializationError, ValueError, TypeError):
        return None


def commit_session(
    context: SessionContext,
    old_record: SessionRecord,
    session_update: SessionUpdate,
    extra_data: dict[str, Any],
) -> SessionRecord:
    """Commit `session_update` and the session's other keys, `extra_data`. Return the new record.

    Raises `WriteConflictError` if the row's version is no longer `old_record.version`.
    """
    state = session_update.state and move_log_chunks.trim_move_log(session_update.state)
    data = extra_data | ({"game": codec.encode_game(state)} if state else {})
    expires_at = max(old_record.expires_at, now_ms() + LIFETIME_MS)
    new_record = SessionRecord(context.player_id, data, state, old_record.version + 1, expires_at)
    writes = [
        *move_log_chunks.build_chunk_writes(
            context.session_id, context.state, session_update.state
        ),
        *session_update.writes,
    ]
    if old_record.version:
        write_accounting.report_growth(_get_game_size(new_record) - _get_game_size(old_record))
        if not writes:  # An ordinary move is this one statement.
            values = _build_update_values(context.session_id, new_record)
            if not context.database.write_statement(_COMPILED_UPDATE, values):
                raise WriteConflictError
            return new_record
    with context.database.write() as connection:
        # SQLite has one writer at a time, so it needs no row locks.
        if session_update.writes and not context.database.is_sqlite:
            lock_players(connection, context.player_id, session_update.other_player_id)
        if old_record.version:
            _update_row(connection, context.session_id, new_record)
        else:
            is_new_player = old_record.player_id is None
            _insert_row(connection, context.session_id, new_record, is_new_player=is_new_player)
        for write in writes:
            write(connection)
    return new_record


def lock_players(connection: Connection, *player_ids: str | None) -> None:
    """Lock the players' rows until the commit, in id order to avoid deadlocks."""
    query = select(players.c.id).where(players.c.id.in_(player_ids)).order_by(players.c.id)
    connection.execute(query.with_for_update())


def _encode_record(record: SessionRecord) -> dict[str, Any]:
    data = msgspec.msgpack.encode(record.data)
    return {"version": record.version, "expires_at": record.expires_at, "data": data}


def _get_game_size(record: SessionRecord) -> int:
    return len(record.data.get("game", b""))


def _build_update_values(session_id: str, record: SessionRecord) -> dict[str, Any]:
    return _encode_record(record) | {"key": session_id, "expected_version": record.version - 1}


def _update_row(connection: Connection, session_id: str, new_record: SessionRecord) -> None:
    values = _build_update_values(session_id, new_record)
    if not connection.execute(_UPDATE_IF_VERSION_MATCHES, values).rowcount:
        raise WriteConflictError


def _insert_row(
    connection: Connection, session_id: str, new_record: SessionRecord, *, is_new_player: bool
) -> None:
    if is_new_player:
        connection.execute(insert(players), {"id": new_record.player_id, "created_at": now_ms()})
    else:
        _check_player_exists(connection, new_record.player_id)
    # A session that begins while the clock is far behind must not count as expired later.
    trusted_ms = connection.scalar(select(sweeps.c.trusted)) or 0
    expires_at = max(new_record.expires_at, trusted_ms + LIFETIME_MS)
    row = {"id": session_id, "player_id": new_record.player_id, "expires_at": expires_at}
    connection.execute(insert(sessions), _encode_record(new_record) | row)


def _check_player_exists(connection: Connection, player_id: str | None) -> None:
    """Lock the player's row. Raise `WriteConflictError` if it was deleted or merged meanwhile."""
    query = select(players.c.id).filter_by(id=player_id, deleted=False).with_for_update()
    if connection.scalar(query) is None:
        raise WriteConflictError


def delete_session(connection: Connection, session_id: str) -> None:
    connection.execute(delete(sessions).filter_by(id=session_id))


def change_session_id(connection: Connection, old_id: str, new_id: str) -> None:
    """Move a session to `new_id`. It is copied, since `session_moves` references its id."""
    copy = select(literal(new_id), *_RECORD_COLUMNS).where(sessions.c.id == old_id)
    connection.execute(insert(sessions).from_select([sessions.c.id, *_RECORD_COLUMNS], copy))
    connection.execute(update(session_moves).filter_by(session_id=old_id).values(session_id=new_id))
    delete_session(connection, old_id)


def lock_player_sessions(
    connection: Connection, player_id: str
) -> Iterator[tuple[str, SessionRecord]]:
    """Lock the player's sessions until the commit, and yield the id and record of each."""
    query = select(sessions.c.id, *_RECORD_COLUMNS).filter_by(player_id=player_id).with_for_update()
    return (
        (session_id, _decode_record(*columns))
        for session_id, *columns in connection.execute(query).all()
    )


def update_session_games(
    connection: Connection, player_id: str, transform: Callable[[GameState], GameState]
) -> None:
    """Apply `transform` to the game in each of the player's sessions."""
    for session_id, old_record in lock_player_sessions(connection, player_id):
        if old_record.state and (state := transform(old_record.state)) != old_record.state:
            data = old_record.data | {"game": codec.encode_game(state)}
            new_record = old_record._replace(data=data, version=old_record.version + 1)
            _update_row(connection, session_id, new_record)


def remove_session_game(connection: Connection, session_id: str, old_record: SessionRecord) -> None:
    """Remove the session's game. Raise `WriteConflictError` if `old_record` is stale."""
    data = {key: value for key, value in old_record.data.items() if key != "game"}
    new_record = old_record._replace(data=data, version=old_record.version + 1)
    _update_row(connection, session_id, new_record)
    for write in move_log_chunks.build_chunk_writes(session_id, old_record.state, None):
        write(connection)
