"""The relay of events between workers."""

from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select

from app.storage.errors import DatabaseUnavailableError
from app.storage.events import batches
from app.storage.events.batches import RETAINED_BATCH_COUNT, Event
from app.storage.events.bus import MAX_PENDING_SIGNALS, EventBus, Subscription
from app.storage.tables import event_batches
from tests.servers import wait_until


def test_each_signal_of_concurrent_workers_arrives_once_at_every_worker(database):
    def exchange_signals(index):
        for number in range(5):
            buses[index].publish("topic", f"{index} {number}")
            received[index] += subscriptions[index].receive(timeout=0)[1]
        while len(received[index]) < 15:
            received[index] += wait_until(lambda: subscriptions[index].receive(timeout=1)[1])

    buses, received = [EventBus(database) for _ in range(3)], [[], [], []]
    with (
        buses[0].subscribe(["topic"]) as first,
        buses[1].subscribe(["topic"]) as second,
        buses[2].subscribe(["topic", "other"]) as third,
    ):
        subscriptions = [first, second, third]
        for subscription in subscriptions:  # A relay announces a change once it is listening.
            assert subscription.receive(timeout=20) == (True, [])
        with ThreadPoolExecutor(3) as executor:
            list(executor.map(exchange_signals, range(3)))
    expected = [f"{index} {number}" for index in range(3) for number in range(5)]
    assert [sorted(signals) for signals in received] == [expected] * 3


def test_the_log_is_bounded_and_a_reader_learns_that_it_missed_batches(database):
    last_id = 2 * RETAINED_BATCH_COUNT
    for batch_id in (1, last_id - 1, last_id):
        assert batches.try_append_batch(database, batch_id, [Event("topic", str(batch_id))])
    assert not batches.try_append_batch(database, last_id, [])
    with database.read() as connection:
        assert connection.scalar(select(func.min(event_batches.c.id))) == last_id - 1
    assert batches.read_events(database, 0, last_id) is None
    assert batches.read_events(database, last_id - 1, last_id) == [("topic", str(last_id))]


def test_a_slow_subscriber_keeps_the_change_and_only_the_latest_signals():
    subscription = Subscription()
    for signal in ["", *map(str, range(1000))]:
        subscription.deliver(signal)
    has_changed, signals = subscription.receive(timeout=0)
    assert (has_changed, len(signals), signals[-1]) == (True, MAX_PENDING_SIGNALS, "999")


def test_a_failed_send_does_not_repeat_the_signals_that_were_received(database, monkeypatch):
    def read_events_and_publish(*arguments):
        bus.publish("other")
        return read_events(*arguments)

    def fail_to_append(*_arguments):
        raise DatabaseUnavailableError("locked")

    bus, read_events, append_batch = (
        EventBus(database),
        batches.read_events,
        batches.try_append_batch,
    )
    monkeypatch.setattr(batches, "read_events", read_events_and_publish)
    monkeypatch.setattr(batches, "try_append_batch", fail_to_append)
    with bus.subscribe(["topic"]) as subscription:
        assert subscription.receive(timeout=20) == (True, [])
        for batch_id in (1, 2):
            append_batch(database, batch_id, [Event("topic", str(batch_id))])
            assert subscription.receive(timeout=20) == (False, [str(batch_id)])
