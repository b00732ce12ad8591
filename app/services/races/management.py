"""Commands of a challenge's owner. Each is idempotent.

Each command decides inside its transaction, holding the owner's lock and then the series' lock.
"""

from collections.abc import Callable
from functools import partial

from app.clock import now_ms
from app.engine import GameState
from app.services.invitation_codes import generate_code
from app.services.races.attempts import generate_opening, get_challenge
from app.services.races.errors import (
    ChallengeClosedError,
    NotOwnerError,
    TooManyRoundsError,
)
from app.services.races.registration import enter_challenge, lock_challenge
from app.storage import Connection
from app.storage.database import Database
from app.storage.races import challenges, listing, participants
from app.storage.races.challenges import Challenge, Phase
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import hash_secret

COUNTDOWN_MS = 5000
MAX_ROUNDS = 50


def start_race(context: SessionContext, code: str, name: str | None) -> SessionUpdate:
    """Start the countdown. If `name` is set, the owner also joins the race."""

    def start_countdown(connection: Connection, challenge: Challenge) -> None:
        now = now_ms()
        if challenge.get_phase(now) is Phase.CLOSED:
            raise ChallengeClosedError
        if name:
            enter_challenge(connection, challenge, context.player_id, name)
        challenges.start_race(connection, code, now + COUNTDOWN_MS, now)

    return _build_command(context, code, start_countdown)


def close_challenge(context: SessionContext, code: str) -> SessionUpdate:
    def close_now(connection: Connection, _challenge: Challenge) -> None:
        challenges.close_challenge(connection, code, now_ms())

    return _build_command(context, code, close_now)


def set_public(context: SessionContext, code: str, is_public: bool) -> SessionUpdate:
    def update_series(connection: Connection, challenge: Challenge) -> None:
        listing.set_public(connection, challenge.series, is_public)

    return _build_command(context, code, update_series)


def set_shows_boards(context: SessionContext, code: str, shows_boards: bool) -> SessionUpdate:
    """An owner who has had it on since the start may have seen cells, and so can no longer join."""

    def update_round(connection: Connection, challenge: Challenge) -> None:
        was_shown = challenge.has_shown_boards and challenge.get_phase(now_ms()) is not Phase.LOBBY
        challenges.set_shows_boards(
            connection, code, shows_boards, has_shown_boards=shows_boards or was_shown
        )

    return _build_command(context, code, update_round)


def remove_participant(context: SessionContext, code: str, key: str) -> SessionUpdate:
    def remove_matching_participant(connection: Connection, challenge: Challenge) -> None:
        for player_id in participants.list_player_ids(connection, code):
            if compute_participant_key(code, player_id) == key and player_id != context.player_id:
                participants.remove_participant(connection, challenge.series, player_id)

    return _build_command(context, code, remove_matching_participant)


def generate_rematch_opening(database: Database, code: str, player_id: str | None) -> GameState:
    """Generate the opening for `start_rematch`. It may run the solver, so no lock is held."""
    challenge = get_challenge(database, code)
    _check_owner(challenge, player_id)
    if challenge.round >= MAX_ROUNDS:
        raise TooManyRoundsError(MAX_ROUNDS)
    return generate_opening(generate_code(), challenge.opening)


def start_rematch(context: SessionContext, code: str, opening: GameState) -> SessionUpdate:
    """Close a round and add the next with the same options and participants, unless it exists."""
    return _build_command(context, code, partial(_add_next_round, opening=opening))


def _add_next_round(connection: Connection, previous: Challenge, opening: GameState) -> None:
    if challenges.find_latest_rematch(connection, previous):
        return
    now = now_ms()
    next_round = previous._replace(
        code=opening.id,
        opening=opening,
        round=previous.round + 1,
        has_shown_boards=previous.shows_boards,
        made_at=now,
        starts_at=None if previous.is_live else now,
        closes_at=now + previous.open_for_ms,
    )
    challenges.close_challenge(connection, previous.code, now)
    challenges.add_challenge(connection, next_round)
    participants.copy_participants(connection, previous.code, next_round.code)


def get_latest_code(database: Database, code: str) -> str:
    """Return the code of the latest round in the series of `code`."""
    challenge = get_challenge(database, code)
    with database.read() as connection:
        return challenges.find_latest_rematch(connection, challenge) or code


def compute_participant_key(code: str, player_id: str) -> str:
    """Return a participant's public id, which cannot be correlated across challenges."""
    return hash_secret(f"{code} {player_id}")[:10]


def _build_command(
    context: SessionContext, code: str, apply: Callable[[Connection, Challenge], None]
) -> SessionUpdate:
    """Return an update that locks the challenge, checks its owner, and calls `apply` with it."""
    challenge = get_challenge(context.database, code)
    _check_owner(challenge, context.player_id)  # Only the owner may take the lock.

    def lock_and_apply(connection: Connection) -> None:
        current = lock_challenge(connection, challenge)
        _check_owner(current, context.player_id)
        apply(connection, current)

    return SessionUpdate(context.state, [lock_and_apply])


def _check_owner(challenge: Challenge, player_id: str | None) -> None:
    if not challenge.is_owned_by(player_id):
        raise NotOwnerError
