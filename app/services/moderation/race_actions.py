"""Moderation of races. Each action returns its log entry's id, or None if it changed nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.clock import now_ms
from app.services.moderation.errors import DailyBoardError
from app.services.moderation.moderator import Moderator
from app.services.races import daily
from app.services.races.attempts import get_challenge
from app.services.races.registration import lock_challenge
from app.storage import Connection
from app.storage.moderation import action_log
from app.storage.moderation.action_log import ActionKind, ModerationAction
from app.storage.races import challenges
from app.storage.races.challenges import Challenge, Phase


def retitle_race(moderator: Moderator, code: str, title: str | None) -> str | None:
    """Set or remove the title of every round in the series of `code`."""
    with _begin_race_action(moderator, code) as (connection, challenge):
        if challenge.title == title:
            return None
        challenges.set_title(connection, challenge.series, title)
        action = ModerationAction(
            ActionKind.RETITLE_RACE, challenge.maker_id, code, challenge.title, title
        )
        return action_log.add_entry(connection, moderator.admin_id, action)


def close_race(moderator: Moderator, code: str) -> str | None:
    """Close the race. It cannot be reopened, because closing reveals its board."""
    with _begin_race_action(moderator, code) as (connection, challenge):
        now = now_ms()
        if challenge.get_phase(now) is Phase.CLOSED:
            return None
        challenges.close_challenge(connection, code, now)
        action = ModerationAction(ActionKind.CLOSE_RACE, challenge.maker_id, code)
        return action_log.add_entry(connection, moderator.admin_id, action)


@contextmanager
def _begin_race_action(moderator: Moderator, code: str) -> Iterator[tuple[Connection, Challenge]]:
    challenge = get_challenge(moderator.database, code)
    if daily.parse_daily_code(code):
        raise DailyBoardError
    with moderator.begin_action(challenge.maker_id) as connection:
        yield connection, lock_challenge(connection, challenge)
