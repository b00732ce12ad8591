"""The latest snapshot of each challenge, which a worker's streams and moves share."""

from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from app.clock import now_ms
from app.storage.database import Database
from app.web.core.request_context import get_database, get_event_bus
from app.web.races.events import get_race_topic
from app.web.races.snapshot import RaceSnapshot

_CAPACITY = 10_000  # in participants, of about 500 bytes each
_SNAPSHOT_OVERHEAD = 200  # in participants: the size of the largest board
_RECENT_MS = 3000  # over the longest update interval, so streams renew a snapshot before moves do
_LOAD_LOCK_COUNT = 32


class _Entry(NamedTuple):
    snapshot: RaceSnapshot
    topic_version: int | None  # from before the snapshot was read


def _get_entry_size(entry: _Entry) -> int:
    """A snapshot that exceeds the capacity is still shared, and evicts all the others."""
    return min(_SNAPSHOT_OVERHEAD + len(entry.snapshot.standings), _CAPACITY)


_entries: LRUCache[tuple[Database, str], _Entry] = LRUCache(_CAPACITY, getsizeof=_get_entry_size)
_entries_lock = Lock()
# Streams that wake while a snapshot is being read wait for it. The code's hash selects the lock.
_load_locks = [Lock() for _ in range(_LOAD_LOCK_COUNT)]


def get_current_snapshot(code: str, *, min_read_at: int = 0) -> RaceSnapshot:
    """Return a snapshot with every change that this worker has heard of.

    While a large race runs, it is read once in each update interval instead.
    """
    with _load_locks[hash(code) % _LOAD_LOCK_COUNT]:
        entry = _find_entry(code)
        version = entry and get_event_bus().get_version(get_race_topic(entry.snapshot.challenge))
        if entry and entry.snapshot.read_at >= min_read_at and _is_current(entry, version):
            return entry.snapshot
        snapshot = RaceSnapshot(get_database(), code)
        with _entries_lock:
            _entries[get_database(), code] = _Entry(snapshot, version)
        return snapshot


def get_recent_snapshot(code: str) -> RaceSnapshot:
    """Return a snapshot up to `_RECENT_MS` old. A move uses this, to avoid waiting for a read."""
    entry = _find_entry(code)
    if entry and 0 <= now_ms() - entry.snapshot.read_at < _RECENT_MS:
        return entry.snapshot
    return get_current_snapshot(code)


def _is_current(entry: _Entry, topic_version: int | None) -> bool:
    snapshot = entry.snapshot
    if not snapshot.read_at <= now_ms() < snapshot.expires_at:
        return False
    # Otherwise each racer's start would cost a read of all the others.
    is_on_timer = snapshot.has_unpublished_progress and not snapshot.pacing.publishes_moves
    return is_on_timer or topic_version == entry.topic_version


def _find_entry(code: str) -> _Entry | None:
    with _entries_lock:
        return _entries.get((get_database(), code))
