"""Server-sent events: one stream of a resource's state, for races, rooms and the lobby."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from threading import Lock
from typing import NamedTuple, Protocol

from flask import Flask, Response, current_app, g, request, stream_with_context
from werkzeug.exceptions import HTTPException

from app.engine.errors import DomainError
from app.storage.errors import DatabaseUnavailableError
from app.storage.events.bus import Subscription
from app.web.core import request_params
from app.web.core.request_context import get_client_address, get_event_bus

MIME_TYPE = "text/event-stream"
LOBBY_TOPIC = "lobby"  # what the front page shows
MAX_STREAMS_PER_ADDRESS = 250  # in each worker; a full race may be behind one address
MAX_STREAMS_PER_WORKER = 500
_LIFETIME_SECONDS = 300
_REFRESH_SECONDS = 5  # The state is reloaded this often, in case an event was lost.
_STOP_CHECK_SECONDS = 1
_MIN_RELAXED_INTERVAL_SECONDS = 0.5
_RECONNECT_MS = 250
_POLL_INTERVAL_MS = 1000


class StateSource(NamedTuple):
    """What a stream sends. Each callable runs in the context of the stream's request."""

    topics: Iterable[str]
    load_state: Callable[[], object]  # returns JSON, and is called again after each change
    # The longest pause after an event, during which changes coalesce.
    get_interval_seconds: Callable[[], float] = lambda: 0.03
    # For a state that also changes with time, the seconds until it does.
    get_expiry_seconds: Callable[[], float] = lambda: _REFRESH_SECONDS


class StreamSupport(Protocol):
    """What a server provides if a long response does not block its other requests."""

    max_stream_count: int

    def begin_stream(self) -> None: ...

    def is_stopping(self) -> bool: ...


class _DevelopmentServerSupport:
    """Werkzeug's server starts a daemon thread for each request."""

    max_stream_count = MAX_STREAMS_PER_WORKER

    def begin_stream(self) -> None:
        pass

    def is_stopping(self) -> bool:
        return False


class _StreamSlots:
    def __init__(self) -> None:
        self._lock = Lock()
        self._counts: Counter[str] = Counter()

    @contextmanager
    def try_reserve(self, address: str, max_count: int) -> Iterator[bool]:
        """Yield whether a slot was free for `address`, and hold it for the block."""
        with self._lock:
            is_free = self._counts[address] < MAX_STREAMS_PER_ADDRESS
            is_free &= self._counts.total() < min(max_count, MAX_STREAMS_PER_WORKER)
            reserved = Counter({address: int(is_free)})
            self._counts += reserved
        try:
            yield is_free
        finally:
            with self._lock:
                self._counts -= reserved


def init_app(app: Flask) -> None:
    app.extensions["stream_slots"] = _StreamSlots()


def stream_state(source: StateSource) -> Response:
    """Send the state now and whenever it changes, and each signal as an event named "signal".

    Where no stream is to be had, or the request has `poll=yes`, the response ends after the first
    state. The browser then reconnects a second later, so polling needs no other code.
    """
    first_state = source.load_state()  # An error here still gets its status.
    headers = {"X-Accel-Buffering": "no"}  # for nginx
    if (support := _find_stream_support()) is None:
        return Response(_format_poll_response(first_state), mimetype=MIME_TYPE, headers=headers)
    chunks = stream_with_context(_generate_chunks(source, support, first_state))
    return Response(chunks, mimetype=MIME_TYPE, headers=headers)


def _find_stream_support() -> StreamSupport | None:
    """Return None for a server with a small thread pool, which streams would exhaust."""
    environ = request.environ
    if request_params.get_text("poll") == "yes" or not environ.get("wsgi.multithread"):
        return None
    if "werkzeug.socket" in environ:
        return _DevelopmentServerSupport()
    support: StreamSupport | None = environ.get("minesweeper.stream_support")
    return support


def _format_poll_response(state: object) -> str:
    state_id, event = _format_state_event(state)
    is_known = state_id == request.headers.get("Last-Event-ID")
    return f"retry: {_POLL_INTERVAL_MS}\n\n{'' if is_known else event}"


def _format_state_event(state: object) -> tuple[str, str]:
    """Return the id and text of an event. The id is a digest, so every server agrees on it."""
    data = current_app.json.dumps(state)
    state_id = blake2b(data.encode(), digest_size=8).hexdigest()
    return state_id, f"id: {state_id}\ndata: {data}\n\n"


def _generate_chunks(
    source: StateSource, support: StreamSupport, first_state: object
) -> Iterator[str]:
    slots: _StreamSlots = current_app.extensions["stream_slots"]
    with slots.try_reserve(get_client_address(), support.max_stream_count) as has_slot:
        if not has_slot:
            yield _format_poll_response(first_state)
            return
        support.begin_stream()
        with get_event_bus().subscribe(source.topics) as subscription:
            yield f"retry: {_RECONNECT_MS}\n\n"
            # The reconnection that follows gets the error's status.
            with suppress(DomainError, DatabaseUnavailableError, HTTPException):
                yield from _generate_events(source, support, subscription)


def _generate_events(
    source: StateSource, support: StreamSupport, subscription: Subscription
) -> Iterator[str]:
    # The jitter keeps the streams of one race from all reconnecting at once.
    ends_at = time.monotonic() + _LIFETIME_SECONDS * random.uniform(0.8, 1)
    sent_id, sent_at = request.headers.get("Last-Event-ID"), time.monotonic()
    reload_at = 0.0  # The state may have changed before the subscription began.
    paused_until = 0.0
    while (now := time.monotonic()) < ends_at and not support.is_stopping():
        timeout = min(reload_at - now, _STOP_CHECK_SECONDS)
        has_changed, signals = subscription.receive(timeout, not_before=paused_until)
        events = [f"event: signal\ndata: {signal}\n\n" for signal in signals]
        if has_changed or time.monotonic() >= reload_at:
            state_id, event = _format_state_event(source.load_state())
            events += [event] if state_id != sent_id else []
            sent_id = state_id
            reload_at = time.monotonic() + min(source.get_expiry_seconds(), _REFRESH_SECONDS)
            g.usage.charge_and_release()
        if not events and time.monotonic() - sent_at >= _REFRESH_SECONDS:
            events = ["event: heartbeat\ndata:\n\n"]  # Both ends notice a dead link by it.
        if events:
            yield "".join(events)
            sent_at = time.monotonic()
        interval = source.get_interval_seconds()
        subscription.is_urgent = interval < _MIN_RELAXED_INTERVAL_SECONDS
        if interval and (events or has_changed):
            # Streams that wake at the same multiple of their interval can share one load.
            paused_until = time.monotonic() + interval - time.time() % interval
