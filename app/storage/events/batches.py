"""The `event_batches` table: a short log through which workers exchange their events."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, delete, func, select, text

from app.storage.database import CompiledStatement, Database
from app.storage.tables import event_batches

RETAINED_BATCH_COUNT = 256


class Event(NamedTuple):
    topic: str
    signal: str  # empty if the event says that the topic's stored state has changed


_SELECT_LAST_ID = CompiledStatement(select(func.max(event_batches.c.id)))
_SELECT_BATCHES = CompiledStatement(
    select(event_batches.c.data)
    .where(event_batches.c.id.between(bindparam("first_id"), bindparam("last_id")))
    .order_by(event_batches.c.id)
)
_INSERT_BATCH = CompiledStatement(
    text("INSERT INTO event_batches (id, data) VALUES (:id, :data) ON CONFLICT DO NOTHING")
)
_decoder = msgspec.msgpack.Decoder(list[Event])


def get_last_id(database: Database) -> int:
    row = database.read_row(_SELECT_LAST_ID, {})
    return int(row[0]) if row and row[0] else 0


def read_events(database: Database, after_id: int, last_id: int) -> list[Event] | None:
    """Return the events after batch `after_id` up to `last_id`, or None if some were deleted."""
    batches = database.read_rows(_SELECT_BATCHES, {"first_id": after_id + 1, "last_id": last_id})
    if len(batches) != last_id - after_id:
        return None
    return [event for (data,) in batches for event in _decoder.decode(data)]


def try_append_batch(database: Database, batch_id: int, events: Sequence[Event]) -> bool:
    """Store `events` as `batch_id`, or return False if another worker has taken that id.

    Each id follows one that its writer has read. A sequence would let batches commit out of order,
    and a reader would skip the late one.
    """
    row = {"id": batch_id, "data": msgspec.msgpack.encode(events)}
    is_stored = bool(database.write_statement(_INSERT_BATCH, row, sync=False))
    if is_stored and batch_id % RETAINED_BATCH_COUNT == 0:
        with database.write() as connection:  # Its sync also bounds the size of SQLite's WAL.
            is_old = event_batches.c.id <= batch_id - RETAINED_BATCH_COUNT
            connection.execute(delete(event_batches).where(is_old))
    return is_stored
