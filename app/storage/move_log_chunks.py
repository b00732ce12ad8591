"""Offloads a long move log to `session_moves` in chunks, which bounds the size of a session."""

from collections.abc import Iterator

from msgspec.structs import replace
from sqlalchemy import Connection, delete, insert, select

from app.engine import GameState
from app.engine.move_log import ENTRY_BYTES
from app.storage.database import WriteOperation
from app.storage.errors import WriteConflictError
from app.storage.tables import session_moves

MAX_MOVES_IN_SESSION = 256  # A preset's session then fits in one 4 KB database page.


def trim_move_log(state: GameState) -> GameState:
    """Return `state` with an empty log if the log is too long, or is stored in a replay."""
    if state.game.over or len(state.log) > MAX_MOVES_IN_SESSION * ENTRY_BYTES:
        return replace(state, log=b"")
    return state


def build_chunk_writes(
    session_id: str, old_state: GameState | None, new_state: GameState | None
) -> Iterator[WriteOperation]:
    """Yield the writes that update the session's chunks.

    They delete the chunks of `old_state` if that game ends or is replaced, and insert the moves
    that `trim_move_log` removes from `new_state`.
    """
    active_state = new_state if new_state and not new_state.game.over else None
    has_old_chunks = old_state and not old_state.game.over and _count_offloaded_moves(old_state)
    if has_old_chunks and not (old_state and active_state and active_state.id == old_state.id):
        delete_chunks = delete(session_moves).where(session_moves.c.session_id == session_id)
        yield lambda connection: connection.execute(delete_chunks)
    if active_state and trim_move_log(active_state) is not active_state:
        row = {
            "session_id": session_id,
            "first_move": _count_offloaded_moves(active_state),
            "log": active_state.log,
        }
        yield lambda connection: connection.execute(insert(session_moves), row)


def load_full_move_log(connection: Connection, session_id: str, state: GameState) -> GameState:
    """Return the unfinished game `state` with the session's chunks prepended to its log.

    Raises `WriteConflictError` if the chunks have changed since `state` was loaded.
    """
    query = (
        select(session_moves.c.log)
        .where(session_moves.c.session_id == session_id)
        .order_by(session_moves.c.first_move)
    )
    offloaded_log = b"".join(connection.scalars(query)) if _count_offloaded_moves(state) else b""
    if len(offloaded_log) != _count_offloaded_moves(state) * ENTRY_BYTES:
        raise WriteConflictError
    return replace(state, log=offloaded_log + state.log)


def _count_offloaded_moves(state: GameState) -> int:
    return state.moves - len(state.log) // ENTRY_BYTES
