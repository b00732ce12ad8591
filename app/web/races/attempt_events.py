"""Announce what a request has done to a player's attempt at a challenge."""

from contextlib import suppress

from app.engine import GameState
from app.services.races import attempts
from app.services.races.errors import ChallengeNotFoundError
from app.storage.errors import DatabaseUnavailableError
from app.storage.races.challenges import Challenge
from app.web.core.request_context import get_database, get_event_bus, session
from app.web.races.events import get_race_topic
from app.web.races.snapshot_cache import get_recent_snapshot


def publish_attempt_change(previous_state: GameState) -> None:
    """Publish if the request has changed or replaced the unfinished attempt `previous_state`."""
    # The change has been committed, so the request must not fail here.
    with suppress(ChallengeNotFoundError, DatabaseUnavailableError):
        if challenge := _find_challenge_to_publish(previous_state, session.state):
            get_event_bus().publish(get_race_topic(challenge))


def _find_challenge_to_publish(before: GameState, after: GameState | None) -> Challenge | None:
    code = before.options.challenge
    if code is None or after is before:
        return None
    has_ended = after is None or after.id != before.id or after.game.over
    if not before.is_live:  # Only a live race shows progress.
        return attempts.get_challenge(get_database(), code) if has_ended else None
    snapshot = get_recent_snapshot(code)
    return snapshot.challenge if has_ended or snapshot.pacing.publishes_moves else None
