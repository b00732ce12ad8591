"""Register participants in a challenge, and choose their names."""

from itertools import count

from app.clock import now_ms
from app.services.races import daily, errors
from app.storage import Connection
from app.storage.accounts import players
from app.storage.accounts.names import find_free_name, get_name_key
from app.storage.moderation import reports
from app.storage.moderation.reports import ReportKind
from app.storage.races import challenges, participants
from app.storage.races.challenges import Challenge, Phase

MAX_RACERS = 200


def lock_challenge(connection: Connection, challenge: Challenge) -> Challenge:
    """Lock the series of `challenge` until the commit, and return its current state."""
    challenges.lock_series(connection, challenge.series)
    current = challenges.find_challenge(connection, challenge.code)
    if current is None:
        raise errors.ChallengeNotFoundError
    return current


def enter_challenge(
    connection: Connection, challenge: Challenge, player_id: str, name: str | None
) -> None:
    """Add or rename a participant in the transaction of `connection`, or raise a `DomainError`."""
    if daily.parse_daily_code(challenge.code):
        # A daily has no owner and no capacity, and shows nicknames as the leaderboards do.
        check_entry(connection, challenge, player_id)
        participants.upsert_participant(connection, challenge.code, player_id, None, now_ms())
        return
    current = lock_challenge(connection, challenge)
    check_entry(connection, current, player_id)
    if name or participants.find_participant(connection, current.code, player_id) is None:
        chosen_name = _choose_name(connection, current, player_id, name)
        participants.upsert_participant(connection, current.code, player_id, chosen_name, now_ms())
    if name:
        reports.respell_reported_name(connection, ReportKind.RACE_NAME, player_id, name)


def check_entry(connection: Connection, challenge: Challenge, player_id: str | None) -> None:
    """Raise a `DomainError` if the player may not join `challenge`."""
    if challenge.get_phase(now_ms()) is Phase.CLOSED:
        raise errors.ChallengeClosedError
    participant = participants.find_participant(connection, challenge.code, player_id)
    if challenge.is_match and participant is None:
        raise errors.MatchIsPrivateError
    if participant and participant.removed:
        raise errors.RemovedFromRaceError
    if participant or not challenge.is_live:
        return
    if participants.count_participants(connection, challenge.code) >= MAX_RACERS:
        raise errors.RaceFullError(MAX_RACERS)
    if not challenge.is_owned_by(player_id):
        return
    if challenge.has_shown_boards:
        raise errors.OwnerShowsBoardsError
    if challenges.has_ended_attempt(connection, challenge.code):
        raise errors.OwnerCannotJoinError  # They may have been shown a replay by now.


def _choose_name(
    connection: Connection, challenge: Challenge, player_id: str, requested_name: str | None
) -> str | None:
    """Return `requested_name` unless it is taken. If it is None, find a free name."""
    taken_keys = participants.get_taken_name_keys(
        connection, challenge.code, excluded_player_id=player_id
    )
    if requested_name:
        if get_name_key(requested_name) in taken_keys:
            raise errors.NameTakenError(requested_name)
        return requested_name
    if nickname := players.get_player(connection, player_id).name:
        return find_free_name(nickname, taken_keys)
    if challenge.is_live:
        return next(name for number in count(1) if (name := f"#{number}") not in taken_keys)
    return None
