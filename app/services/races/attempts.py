"""Attempts at a challenge: all participants get the same hidden board, and one attempt each.

A live race is a challenge with a lobby, whose attempts are all timed from a common start.
"""

from functools import partial

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import Action, BoardSource, Game, GameState, Move, UnrankedReason
from app.services.errors import ConfirmationRequiredError
from app.services.game_factory import choose_first_dig, generate_layout, get_setup
from app.services.games import Preconditions, build_abandon_writes, refresh_game_state
from app.services.races import daily, errors
from app.services.races.registration import check_entry, enter_challenge
from app.services.saves import build_autosave_writes
from app.storage import Connection
from app.storage.accounts import player_sessions
from app.storage.database import Database, WriteOperation
from app.storage.races import challenges, participants, standings
from app.storage.races.challenges import Challenge, Phase
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import generate_id

_MAX_GENERATION_ATTEMPTS = 20


def get_challenge(database: Database, code: str) -> Challenge:
    """Return a challenge without writing. A daily one with no participant has no layout yet."""
    with database.read() as connection:
        challenge = challenges.find_challenge(connection, code)
    if challenge:
        return challenge
    day = daily.parse_daily_code(code)
    if day is None or day > daily.get_utc_day(now_ms()):
        raise errors.ChallengeNotFoundError
    return daily.build_pending_challenge(day)


def is_playing(state: GameState | None, code: str) -> bool:
    return bool(state and state.is_attempt and state.options.challenge == code)


def join_challenge(context: SessionContext, code: str, name: str | None) -> SessionUpdate:
    challenge = get_challenge(context.database, code)
    if challenge.get_phase(now_ms()) is Phase.CLOSED:
        raise errors.ChallengeClosedError
    _get_or_create_opening(
        context.database, challenge
    )  # A daily board has no row until it is generated.
    enter = partial(enter_challenge, challenge=challenge, player_id=context.player_id, name=name)
    return SessionUpdate(context.state, [enter])


def start_attempt(
    context: SessionContext, preconditions: Preconditions, code: str, name: str | None
) -> SessionUpdate:
    if is_playing(context.state, code):
        return SessionUpdate(context.state)
    challenge = get_challenge(context.database, code)
    phase = challenge.get_phase(now_ms())
    if phase is not Phase.OPEN:
        raise errors.ChallengeClosedError if phase is Phase.CLOSED else errors.RaceNotStartedError
    try:
        writes = _save_or_abandon_current_game(context, preconditions, challenge)
    except ConfirmationRequiredError:
        # A rejection takes precedence over the request for confirmation.
        with context.database.read() as connection:
            _check_first_attempt(connection, code, context.player_id)
            check_entry(connection, challenge, context.player_id)
        raise
    opening, now = _get_or_create_opening(context.database, challenge), now_ms()
    delay_ms = now - (challenge.starts_at or now) if challenge.is_live else 0
    state = replace(opening, id=generate_id(), read_at=now, elapsed_ms=delay_ms)
    if state.options.is_makers_board and challenge.is_owned_by(context.player_id):
        state = state.with_forfeit(UnrankedReason.IMPORTED)  # They know where the mines are.

    def add_attempt(connection: Connection) -> None:
        if name is None and challenges.try_add_attempt(connection, context.player_id, state):
            return
        _check_first_attempt(connection, code, context.player_id)
        enter_challenge(connection, challenge, context.player_id, name)
        challenges.add_attempt(connection, context.player_id, state)

    return SessionUpdate(state, [*writes, add_attempt])


def _check_first_attempt(connection: Connection, code: str, player_id: str) -> None:
    if challenges.find_attempt(connection, code, player_id):
        raise errors.AlreadyAttemptedError


def _save_or_abandon_current_game(
    context: SessionContext, preconditions: Preconditions, challenge: Challenge
) -> list[WriteOperation]:
    if challenge.is_match and preconditions.confirmed_game_id is None:
        return build_autosave_writes(context)  # This client cannot be asked, so lose nothing.
    if challenge.is_live and not is_ranked_attempt(context.database, context.state):
        return build_autosave_writes(
            context
        )  # The race clock is running, so do not ask for confirmation.
    return build_abandon_writes(context, preconditions, context.state)


def is_ranked_attempt(database: Database, state: GameState | None) -> bool:
    return bool(state and state.is_attempt and refresh_game_state(database, state).options.ranked)


def transfer_attempt(
    context: SessionContext, preconditions: Preconditions, code: str
) -> SessionUpdate:
    """Move the player's attempt from another of their devices to this one."""
    if is_playing(context.state, code):
        return SessionUpdate(context.state)
    with context.database.read() as connection:
        own_attempt = challenges.find_attempt(connection, code, context.player_id)
        if own_attempt is None:
            raise errors.NoAttemptElsewhereError
        session_game = player_sessions.find_session_game(
            connection, context.player_id, own_attempt.game_id
        )
    if session_game is None:
        raise errors.NoAttemptElsewhereError
    remove_game = partial(player_sessions.remove_session_game, session_game=session_game)
    writes = _save_or_abandon_current_game(
        context, preconditions, get_challenge(context.database, code)
    )
    return SessionUpdate(session_game.state, [remove_game, *writes])


def start_archive_game(
    context: SessionContext, preconditions: Preconditions, code: str
) -> SessionUpdate:
    """Start an unranked game on the board of an earlier day."""
    challenge = get_challenge(context.database, code)
    if not daily.is_in_archive(code, now_ms()):
        raise errors.NotInArchiveError
    writes = build_abandon_writes(context, preconditions, context.state)
    opening = _get_or_create_opening(context.database, challenge)
    state = opening.rewind_to(opening.moves, generate_id(), now_ms())
    return SessionUpdate(
        replace(state, options=replace(state.options, forfeit=UnrankedReason.ARCHIVE)), writes
    )


def is_revealed(database: Database, code: str, viewer_id: str | None) -> bool:
    """Return whether the viewer may see the board, which is once they cannot play on it."""
    with database.read() as connection:
        challenge = challenges.find_challenge(
            connection, code
        )  # None after the cleanup has deleted it
        if challenge is None or now_ms() >= challenge.closes_at:
            return True
        if own_attempt := challenges.find_attempt(connection, code, viewer_id):
            return own_attempt.has_ended
        is_live_owner = challenge.is_live and challenge.is_owned_by(viewer_id)
        if not is_live_owner or participants.find_participant(connection, code, viewer_id):
            return False
        # An owner who only spectates may be projecting the page, so every game must be over.
        started = [
            entry for entry in standings.list_standing_rows(connection, code) if entry.game_id
        ]
    return bool(started) and all(entry.outcome for entry in started)


def _get_or_create_opening(database: Database, challenge: Challenge) -> GameState:
    if challenge.opening.game.layout:
        return challenge.opening
    generated = challenge._replace(opening=generate_opening(challenge.code, challenge.opening))
    with database.write() as connection:
        challenges.add_challenge(connection, generated)  # Of concurrent inserts, the first wins.
    return get_challenge(database, challenge.code).opening


def generate_opening(code: str, template: GameState) -> GameState:
    """Generate a board with the size and options of `template`, and play its first dig."""
    setup = get_setup(template.game)
    options = replace(template.options, source=BoardSource.CHALLENGE, challenge=code, opening=None)
    first_dig = choose_first_dig(setup, options)
    for _ in range(_MAX_GENERATION_ATTEMPTS):
        game = Game.from_layout(generate_layout(setup, options, first_dig))
        state = GameState(
            code, options, game, is_live=template.is_live, penalty_ms=template.penalty_ms
        )
        state = state.play(Move(Action.DIG, *first_dig), now=0)
        if not state.game.over:
            return state
    raise errors.TooEasyForChallengeError
