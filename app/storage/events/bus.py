"""A worker's event bus. One thread relays its events to and from the other workers."""

import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from threading import Event as ThreadEvent
from threading import Lock, Thread

from app.storage.database import Database
from app.storage.errors import DatabaseUnavailableError, WriteConflictError
from app.storage.events import batches
from app.storage.events.batches import Event

MAX_PENDING_EVENTS = 2000
MAX_PENDING_SIGNALS = 64  # for each subscription
RELAY_THREAD_NAME = "events"
_RELAY_INTERVAL_SECONDS = 0.025
_RELAXED_INTERVAL_SECONDS = 0.5  # while no subscription is urgent
_OUTAGE_PAUSE_SECONDS = 0.5
logger = logging.getLogger(__name__)


class Subscription:
    """The events that one consumer has yet to handle. Changes coalesce, and old signals drop."""

    def __init__(self) -> None:
        self.is_urgent = True  # If False, another worker's events may take half a second.
        self._has_events = ThreadEvent()
        self._lock = Lock()
        self._has_changed = False
        self._signals: deque[str] = deque(maxlen=MAX_PENDING_SIGNALS)

    def deliver(self, signal: str) -> None:
        with self._lock:
            if signal:
                self._signals.append(signal)
            else:
                self._has_changed = True
            self._has_events.set()

    def receive(self, timeout: float, not_before: float = 0) -> tuple[bool, list[str]]:
        """Wait up to `timeout` seconds. Return whether a state has changed, and the signals.

        Events also accumulate until the monotonic time `not_before`.
        """
        self._has_events.wait(timeout)
        if (remaining_seconds := not_before - time.monotonic()) > 0:
            time.sleep(remaining_seconds)
        with self._lock:
            received = self._has_changed, list(self._signals)
            self._has_changed = False
            self._signals.clear()
            self._has_events.clear()
        return received


class EventBus:
    """Delivery is best effort, so a subscriber must also reload its state now and then."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = Lock()
        self._subscriptions: dict[str, set[Subscription]] = {}
        self._versions: dict[str, int] = {}  # of the topics that have a subscription
        self._version_counter = count()
        self._outbox: deque[Event] = deque(maxlen=MAX_PENDING_EVENTS)
        self._is_relaying = False
        self._last_id: int | None = None  # of the last batch that the relay has read or written
        self._has_work = ThreadEvent()  # ends the relay's wait

    def publish(self, topic: str, signal: str = "") -> None:
        """Announce that the stored state of `topic` has changed. Call it after the commit.

        With `signal`, pass on that short transient text instead. It never blocks on the database.
        """
        event = Event(topic, signal)
        with self._lock:
            self._deliver_events([event])
            self._outbox.append(event)
            self._start_relay()

    @contextmanager
    def subscribe(self, topics: Iterable[str]) -> Iterator[Subscription]:
        subscription, unique_topics = Subscription(), set(topics)
        with self._lock:
            for topic in unique_topics:
                self._subscriptions.setdefault(topic, set()).add(subscription)
                self._versions.setdefault(topic, next(self._version_counter))
            self._start_relay()
        try:
            yield subscription
        finally:
            with self._lock:
                for topic in unique_topics:
                    self._subscriptions[topic].remove(subscription)
                    if not self._subscriptions[topic]:
                        del self._subscriptions[topic], self._versions[topic]

    def get_version(self, topic: str) -> int | None:
        """Return a cache key that changes with `topic`, or None if it has no subscription here."""
        return self._versions.get(topic)

    def _deliver_events(self, events: Iterable[Event]) -> None:
        for topic, signal in events:
            if not signal and topic in self._versions:
                self._versions[topic] = next(self._version_counter)
            for subscription in self._subscriptions.get(topic, ()):
                subscription.deliver(signal)

    def _start_relay(self) -> None:
        self._has_work.set()
        if not self._is_relaying:
            Thread(target=self._run_relay, name=RELAY_THREAD_NAME, daemon=True).start()
            self._is_relaying = True

    def _run_relay(self) -> None:
        self._last_id = None
        while self._keep_relaying():
            self._has_work.clear()
            try:
                self._send_events(self._receive_events())
            except Exception as error:
                if not isinstance(error, DatabaseUnavailableError | WriteConflictError):
                    logger.exception("Relaying events failed")
                with self._lock:
                    self._outbox.clear()
                time.sleep(_OUTAGE_PAUSE_SECONDS)
            time.sleep(_RELAY_INTERVAL_SECONDS)
            if self._is_relaxed():
                self._has_work.wait(_RELAXED_INTERVAL_SECONDS - _RELAY_INTERVAL_SECONDS)

    def _is_relaxed(self) -> bool:
        with self._lock:
            subscriptions = chain.from_iterable(self._subscriptions.values())
            return bool(self._subscriptions) and not any(item.is_urgent for item in subscriptions)

    def _keep_relaying(self) -> bool:
        with self._lock:
            self._is_relaying = bool(self._outbox or self._subscriptions)
            return self._is_relaying

    def _receive_events(self) -> int:
        """Deliver the batches after `_last_id`, and return the id of the last one."""
        after_id, last_id = self._last_id, batches.get_last_id(self._database)
        if last_id == after_id:
            return last_id
        events = (
            None if after_id is None else batches.read_events(self._database, after_id, last_id)
        )
        with self._lock:
            if events is None:  # Some may have been missed, so every state may have changed.
                events = [Event(topic, "") for topic in self._subscriptions]
            self._deliver_events(events)
        self._last_id = last_id
        return last_id

    def _send_events(self, last_id: int) -> None:
        """Append the outbox as one batch, after `last_id` and any batch that gets there first."""
        with self._lock:
            events = list(dict.fromkeys(self._outbox))
            self._outbox.clear()
        if not events:
            return
        while not batches.try_append_batch(self._database, last_id + 1, events):
            last_id = self._receive_events()
        self._last_id = last_id + 1
