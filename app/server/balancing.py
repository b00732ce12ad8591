"""The workers' connection counts, in shared memory, so that each accepts an equal share.

Workers share one listening socket, so by default the fastest accepts most of a burst. gunicorn's
`reuse_port` would balance them on Linux, but then a second server on the same port starts without
an error, port 0 gives each worker its own port, and a worker's exit resets its queued connections.
"""

import mmap
import struct
from time import monotonic

HEARTBEAT_INTERVAL_SECONDS = 0.05
_HEARTBEAT_TIMEOUT_SECONDS = 2 * HEARTBEAT_INTERVAL_SECONDS
_TOLERATED_EXCESS = 4  # With few connections, the first worker that is free accepts.
_SLOT_COUNT = 64
_SLOT = struct.Struct("dq")  # the time of the last heartbeat, and the connection count


class ConnectionCounts:
    """Create this before the fork. It needs no lock: a torn read only unbalances the load."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _SLOT_COUNT * _SLOT.size)

    def publish_count(self, worker_number: int, connection_count: int) -> None:
        offset = worker_number % _SLOT_COUNT * _SLOT.size
        _SLOT.pack_into(self._memory, offset, monotonic(), connection_count)

    def has_less_loaded_worker(self, connection_count: int) -> bool:
        """Workers without a recent heartbeat are ignored: they are dead, stopping or blocked."""
        oldest_heartbeat = monotonic() - _HEARTBEAT_TIMEOUT_SECONDS
        return connection_count > _TOLERATED_EXCESS and any(
            heartbeat > oldest_heartbeat and connection_count > other_count + _TOLERATED_EXCESS
            for heartbeat, other_count in _SLOT.iter_unpack(self._memory)
        )
