"""Rate each match exactly once.

A match can end with no request, as when the computer finishes. So a move does nothing here, and
whatever shows a match or a rating, or could reverse a result, first settles the matches concerned.
"""

from app.clock import now_ms
from app.engine import GameState, UnrankedReason
from app.engine.rating import WIN
from app.services.matches.creation import TIME_LIMIT_MS
from app.services.matches.errors import MatchNotFoundError
from app.services.matches.outcome import Decision, Performance, decide_match
from app.services.races.standings import Standing, load_live_games, read_standings
from app.storage import Connection
from app.storage.database import Database
from app.storage.games.results import Outcome
from app.storage.matches import matches, ratings
from app.storage.matches.matches import EndReason, Match
from app.storage.races import challenges
from app.storage.races.challenges import Challenge
from app.storage.sessions import lock_players

START_TIMEOUT_MS = 30_000
IDLE_TIMEOUT_MS = 180_000
_SETTLEMENT_BATCH_SIZE = 25
# These are no help: they mean that the player stopped, so their progress still counts.
_TIMEOUT_REASONS = (UnrankedReason.BREAK, UnrankedReason.CHALLENGE_CLOSED)
_LEAVING_REASONS = (UnrankedReason.SAVE, UnrankedReason.TWO_ATTEMPTS)


def settle_match(database: Database, code: str) -> tuple[Match, bool]:
    """End and rate the match if it is decided. Return it, and whether this call ended it."""
    with database.read() as connection:
        match = get_match(connection, code)
        if match.end_reason or _evaluate_match(connection, match) is None:
            return match, False
    with database.write() as connection:
        lock_players(connection, *match.sides)
        # The locks exclude a game's end, a merge and a deletion. One may have come before them.
        locked = get_match(connection, code)
        decision = _evaluate_match(connection, locked)
        if decision is None or not locked.sides.keys() <= match.sides.keys():
            return locked, False
        has_ended = matches.end_match(connection, code, decision.reason, now_ms())
        if has_ended and decision.score is not None:
            scores = decision.score, WIN - decision.score
            for side, score in zip(locked.sides.values(), scores, strict=False):
                ratings.add_result(connection, side, score)
        return get_match(connection, code), has_ended


def settle_player_matches(database: Database, player_id: str | None) -> None:
    with database.read() as connection:
        codes = matches.list_pending_codes(connection, player_id)
    for code in codes:
        settle_match(database, code)


def settle_oldest_matches(database: Database, preset: str) -> None:
    """Settle the matches that nobody came back to, a bounded number at a time."""
    with database.read() as connection:
        codes = matches.list_oldest_pending_codes(connection, preset, _SETTLEMENT_BATCH_SIZE)
    for code in codes:
        settle_match(database, code)


def get_match(connection: Connection, code: str) -> Match:
    match = matches.find_match(connection, code)
    if match is None:
        raise MatchNotFoundError
    return match


def find_active_match(connection: Connection, player_id: str | None) -> str | None:
    """Return the code of the undecided match in which the player has a game to start or finish."""
    for code in matches.list_pending_codes(connection, player_id):
        attempt = challenges.find_attempt(connection, code, player_id)
        if attempt is None or not attempt.has_ended:
            return code
    return None


def has_timed_out(state: GameState, now: int) -> bool:
    """Return whether an unfinished game has reached the idle timeout or the time limit."""
    idle_ms = now - state.read_at
    return idle_ms >= IDLE_TIMEOUT_MS or state.elapsed_ms + idle_ms >= TIME_LIMIT_MS


def _evaluate_match(connection: Connection, match: Match) -> Decision | None:
    """Decide `match`. The score is that of the first of `match.sides`."""
    challenge, now = challenges.find_challenge(connection, match.code), now_ms()
    if challenge is None:
        raise MatchNotFoundError
    states = load_live_games(connection, challenge, now)
    standings = read_standings(connection, challenge, states, now)
    start_times = matches.get_start_times(connection, match.code)
    by_player = {
        standing.entry.player_id: _measure_performance(
            standing,
            challenge,
            states.get(standing.entry.game_id or ""),
            start_times.get(standing.entry.player_id),
            now,
        )
        for standing in standings
    }
    deleted = Performance(forfeit=EndReason.LEFT)
    players = [by_player.pop(player_id, deleted) for player_id in match.sides]
    first, second, *_ = *players, *by_player.values(), deleted, deleted
    # An absence is rated only if it wastes the time of a person whom the queue has just found.
    if match.has_computer or challenge.round > 1:
        if any(side.forfeit is EndReason.ABSENT for side in players):
            return Decision(EndReason.ABORTED)
        if not all(side.has_started for side in players):
            return None
    return decide_match(first, second)


def _measure_performance(
    standing: Standing,
    challenge: Challenge,
    state: GameState | None,
    started_at: int | None,
    now: int,
) -> Performance:
    entry, is_closed = standing.entry, now >= challenge.closes_at
    start_deadline = min((challenge.starts_at or now) + START_TIMEOUT_MS, challenge.closes_at)
    if not entry.is_computer and (started_at or now) >= start_deadline:
        return Performance(forfeit=EndReason.ABSENT, has_started=started_at is not None)
    if entry.game_id is None:
        return Performance(has_started=False)
    if entry.outcome == Outcome.ABANDONED or entry.unranked_because in _LEAVING_REASONS:
        return Performance(forfeit=EndReason.LEFT)
    was_interrupted = entry.unranked_because in _TIMEOUT_REASONS
    if entry.unranked_because not in (None, UnrankedReason.CLOCK, *_TIMEOUT_REASONS):
        return Performance(forfeit=EndReason.HELP)
    is_timed_out = state is not None and has_timed_out(state, now)
    has_won = entry.outcome == Outcome.WON and not was_interrupted
    return Performance(
        progress=standing.progress or 0,
        finish_ms=entry.elapsed_ms if has_won else None,
        is_final=bool(entry.outcome) or was_interrupted or is_timed_out or is_closed,
    )
