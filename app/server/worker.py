"""gunicorn's threaded worker, with a concurrency limit that exempts slow requests.

A request occupies a thread while it is blocked on a slow client, the CPU scheduler or the database,
so a small pool is soon exhausted. But hundreds of runnable threads contend for the GIL. This worker
has a large pool and runs at most `_MAX_RUNNING_REQUESTS` at a time, not counting the slow ones.
The others wait in a queue, and the application is told for how long, so that it can shed load.
"""

import socket
import struct
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from time import monotonic
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from gunicorn.errors import AppImportError
from gunicorn.util import close_graceful

from app.config import ConfigurationError
from app.server import IDLE_TIMEOUT_SECONDS, MAX_BODY_BYTES
from app.server.connections import ConnectionLimitingWorker

_MAX_RUNNING_REQUESTS = 8
_SLOW_SECONDS = 0.025
# While requests keep finishing, a slow one may just lack CPU time, and more threads would not help.
_SLOW_UNDER_LOAD_SECONDS = 0.08
# With this many threads, all requests are slow. They must queue, where they can be shed.
_SATURATED_THREAD_COUNT = 32
_SLOW_WHEN_SATURATED_SECONDS = 0.5
_STALL_SECONDS = 0.1  # If no request finishes for this long, the threads are blocked, not busy.
_LINGER_SECONDS = 10
_queue_delay = ContextVar("queue_delay", default=0.0)  # of the thread's request, in seconds
_stream_support: ContextVar["_StreamSupport"] = ContextVar("stream_support")


class _StreamSupport(NamedTuple):
    """Implements `app.web.core.event_streams.StreamSupport` for one connection."""

    worker: "Worker"
    connection: Any
    max_stream_count: int

    def begin_stream(self) -> None:
        self.worker.streaming_connections.add(self.connection)

    def is_stopping(self) -> bool:
        return not self.worker.alive


class Worker(ConnectionLimitingWorker):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.streaming_connections: set[Any] = set()  # Their threads are mostly asleep.
        # Only the main loop accesses these.
        self._ready: deque[Any] = deque()  # connections that wait for a thread
        self._running: dict[Any, float] = {}  # the start time of each connection's request
        self._last_finished_at = 0.0  # of a request that was not slow
        self._last_any_finished_at = 0.0

    def load_wsgi(self) -> None:
        try:
            super().load_wsgi()
        except ConfigurationError as error:
            raise AppImportError(f"Error: {error}") from error  # printed without a traceback
        self.wsgi: WSGIApplication = partial(_call_with_worker_state, self.wsgi)

    def enqueue_req(self, conn: Any) -> None:
        conn.enqueued_at = monotonic()
        self._ready.append(conn)

    def finish_request(self, conn: Any, future: Any) -> None:
        self.streaming_connections.discard(conn)
        self._last_any_finished_at = monotonic()
        if self._running.pop(conn, None):
            self._last_finished_at = monotonic()
        super().finish_request(conn, future)

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        super().wait_for_and_dispatch_events(_SLOW_SECONDS / 2 if self._ready else timeout)
        now = monotonic()
        slow_seconds = self._get_slow_threshold(now)
        self._running = {
            conn: started_at
            for conn, started_at in self._running.items()
            if now - started_at < slow_seconds and conn not in self.streaming_connections
        }
        while self._ready and len(self._running) < _MAX_RUNNING_REQUESTS:
            conn = self._ready.popleft()
            self._running[conn] = now
            super().enqueue_req(conn)

    def _get_slow_threshold(self, now: float) -> float:
        """Return the seconds after which a request no longer counts as running."""
        busy_thread_count = len(self._threaded_connections) - len(self.streaming_connections)
        is_saturated = busy_thread_count > _SATURATED_THREAD_COUNT
        if is_saturated and now - self._last_any_finished_at < _STALL_SECONDS:
            return _SLOW_WHEN_SATURATED_SECONDS
        is_under_load = now - self._last_finished_at < _SLOW_SECONDS
        return _SLOW_UNDER_LOAD_SECONDS if is_under_load else _SLOW_SECONDS

    def handle(self, conn: Any) -> Any:
        _queue_delay.set(monotonic() - conn.enqueued_at)
        max_stream_count = min(self.cfg.threads, self.worker_connections) // 2
        _stream_support.set(_StreamSupport(self, conn, max_stream_count))
        if not conn.initialized:
            _set_idle_timeout(conn.sock)
        keep_alive = super().handle(conn)
        if not keep_alive:
            _wait_for_client_to_close(conn.sock)
        return keep_alive


def _call_with_worker_state(
    application: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    environ["minesweeper.queue_delay"] = _queue_delay.get()  # for `app.web.core.load_shedding`
    environ["minesweeper.stream_support"] = _stream_support.get()
    _queue_delay.set(0.0)  # An HTTP/2 connection keeps its thread for its later requests.
    return application(environ, start_response)


def _set_idle_timeout(client: socket.socket) -> None:
    # gunicorn resets Python's socket timeout for every request, so this sets the kernel's.
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        client.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", IDLE_TIMEOUT_SECONDS, 0))


def _wait_for_client_to_close(client: socket.socket) -> None:
    """Do a lingering close in this thread, because gunicorn's would block the main loop.

    It drains the rest of a rejected upload, so that `client` can read the error response.
    """
    with suppress(OSError):
        duplicate = socket.socket(fileno=socket.dup(client.fileno()))
        close_graceful(duplicate, timeout=_LINGER_SECONDS, max_drain=MAX_BODY_BYTES)
        client.shutdown(socket.SHUT_RD)
