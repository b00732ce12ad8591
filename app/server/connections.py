"""gunicorn's threaded worker, with control over which connections it accepts and keeps."""

import errno
import resource
import selectors
import socket
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from gunicorn.workers.gthread import TConn, ThreadWorker

from app.server.balancing import HEARTBEAT_INTERVAL_SECONDS, ConnectionCounts

_EVICTION_THRESHOLD = 0.95  # of each limit; the remainder is for new connections meanwhile
_MAX_ACCEPTS_PER_EVENT = 16
_BALANCING_PAUSE_SECONDS = 0.002
_EXHAUSTION_PAUSE_SECONDS = 0.05
_EXHAUSTION_ERRORS = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_connection_counts = ConnectionCounts()  # gunicorn imports the worker class before it forks.


class _Connection(TConn):  # type: ignore[misc]
    def __init__(self, *args: Any, on_close: Callable[["_Connection"], object]) -> None:
        super().__init__(*args)
        self._on_close = on_close
        self.enqueued_at = 0.0  # when its current request began to wait for a thread

    def close(self, graceful: bool = False) -> None:
        self._on_close(self)
        super().close(graceful)


class ConnectionLimitingWorker(ThreadWorker):  # type: ignore[misc]
    """Near its limit of connections or threads, evicts the least recently active connection."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Only the main loop accesses these. Both are ordered sets, least recently active first,
        # and omit connections that have been evicted.
        self._open_connections: OrderedDict[_Connection, None] = OrderedDict()
        self._threaded_connections: OrderedDict[_Connection, None] = OrderedDict()
        self._accept_paused_until = 0.0

    def init_process(self) -> None:
        connection_limit = compute_connection_limit(raise_descriptor_limit())
        self.worker_connections: int = min(self.worker_connections, connection_limit)
        super().init_process()

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        if self.alive:
            _connection_counts.publish_count(self.age, self.nr_conns)
        interval = HEARTBEAT_INTERVAL_SECONDS if self._accepting else _BALANCING_PAUSE_SECONDS
        super().wait_for_and_dispatch_events(min(timeout, interval))

    def set_accept_enabled(self, enabled: bool) -> None:
        super().set_accept_enabled(enabled and monotonic() >= self._accept_paused_until)

    def accept(self, listener: Any) -> None:
        """Drain the listen backlog, in which a request's wait cannot be measured."""
        for _ in range(_MAX_ACCEPTS_PER_EVENT):
            if self.nr_conns >= self.worker_connections or not self._accept_connection(listener):
                break

    def enqueue_req(self, conn: _Connection) -> None:
        if len(self._threaded_connections) > self.cfg.threads * _EVICTION_THRESHOLD:
            self._evict_oldest(self._threaded_connections)
        if conn in self._open_connections:
            self._open_connections.move_to_end(conn)
            self._threaded_connections[conn] = None
        super().enqueue_req(conn)

    def finish_request(self, conn: _Connection, future: Any) -> None:
        self._threaded_connections.pop(conn, None)
        super().finish_request(conn, future)

    def _accept_connection(self, listener: Any) -> bool:
        if _connection_counts.has_less_loaded_worker(self.nr_conns):
            self._pause_accepting(_BALANCING_PAUSE_SECONDS)
            return False
        try:
            client, address = listener.accept()
        except (BlockingIOError, ConnectionAbortedError):
            return False  # The backlog is empty, or the client has disconnected.
        except OSError as error:
            if error.errno not in _EXHAUSTION_ERRORS:
                raise
            self.log.warning("Cannot accept with %d connections open: %s", self.nr_conns, error)
            self._evict_oldest(self._open_connections)
            self._pause_accepting(_EXHAUSTION_PAUSE_SECONDS)
            return False
        self._add_connection(
            _Connection(self.cfg, client, address, listener.getsockname(), on_close=self._untrack)
        )
        return True

    def _add_connection(self, conn: _Connection) -> None:
        """Poll `conn` for its first byte. gunicorn would use a thread and a selector for that."""
        if len(self._open_connections) >= int(self.worker_connections * _EVICTION_THRESHOLD):
            self._evict_oldest(self._open_connections)
        self.nr_conns += 1
        self._open_connections[conn] = None
        conn.set_timeout()
        self.pending_conns.append(conn)
        on_readable = partial(self.on_pending_socket_readable, conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, on_readable)

    def _pause_accepting(self, seconds: float) -> None:
        self._accept_paused_until = monotonic() + seconds
        self.set_accept_enabled(False)  # gunicorn's loop enables it again.

    def _evict_oldest(self, connections: Iterable[_Connection]) -> None:
        """Make reads return EOF. A request that has been read in full still gets its response."""
        if conn := next(iter(connections), None):
            self._untrack(conn)
            with suppress(OSError):
                socket.socket.shutdown(conn.sock, socket.SHUT_RD)  # SSLSocket's would disable TLS.

    def _untrack(self, conn: _Connection) -> None:
        self._open_connections.pop(conn, None)
        self._threaded_connections.pop(conn, None)


_PREFERRED_LIMIT = 8192  # macOS reports no hard limit, but may reject more than 10,240.
_RESERVED_COUNT = 128  # for database connections, logs and static files
_COUNT_PER_CONNECTION = 2  # its socket, and an upload's temporary file or a duplicate for closing


def raise_descriptor_limit() -> int:
    """Raise the soft limit as far as is useful and the hard limit allows, and return it."""
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft_limit = max(soft_limit, min(hard_limit, _PREFERRED_LIMIT))
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft_limit, hard_limit))
    return soft_limit


def compute_connection_limit(descriptor_limit: int) -> int:
    reserved_count = min(_RESERVED_COUNT, descriptor_limit // 2)
    return (descriptor_limit - reserved_count) // _COUNT_PER_CONNECTION
