"""Announce a challenge's changes to its event streams."""

from app.storage.races.challenges import Challenge
from app.web.core.event_streams import LOBBY_TOPIC
from app.web.core.request_context import get_event_bus


def get_race_topic(challenge: Challenge) -> str:
    """Return the topic that all rounds of a series share, so that a stream hears of a rematch."""
    return f"race {challenge.series}"


def publish_race_change(challenge: Challenge) -> None:
    """Announce a change of phase, options or participants. Call it after the commit."""
    get_event_bus().publish(get_race_topic(challenge))
    if challenge.is_public:
        get_event_bus().publish(LOBBY_TOPIC)
