"""Publishes the changes of a room, and shares one load of it among a worker's streams."""

from threading import Condition

from cachetools import TTLCache, cached
from flask import current_app

from app.services.rooms import access
from app.storage.events.bus import EventBus
from app.storage.rooms.store import Room
from app.web.core.event_streams import LOBBY_TOPIC
from app.web.core.request_context import get_database, get_event_bus
from app.web.rooms.schemas import RoomSignalJson

_CACHE_CAPACITY = 128  # in rooms
_CACHE_TTL_SECONDS = 2  # bounds the delay of a change that no event announces, such as a rename


def get_topic(code: str) -> str:
    return f"room/{code}"


def publish_change(code: str, *, affects_lobby: bool = False) -> None:
    get_event_bus().publish(get_topic(code))
    if affects_lobby:
        get_event_bus().publish(LOBBY_TOPIC)


def publish_signal(code: str, signal: RoomSignalJson) -> None:
    get_event_bus().publish(get_topic(code), current_app.json.dumps(signal))


def load_shared_room(code: str) -> Room:
    """Return the room as of the last event that this worker has received about it."""
    event_bus = get_event_bus()
    if (topic_version := event_bus.get_version(get_topic(code))) is None:
        return access.load_room(get_database(), code)
    return _load_cached_room(event_bus, code, topic_version)


@cached(TTLCache(_CACHE_CAPACITY, _CACHE_TTL_SECONDS), condition=Condition())
def _load_cached_room(_event_bus: EventBus, code: str, _topic_version: int) -> Room:
    return access.load_room(get_database(), code)
