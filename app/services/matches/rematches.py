"""Offer, accept and decline a rematch. Two open offers start it, and the computer accepts any."""

from enum import StrEnum

from app.clock import now_ms
from app.engine import GameState
from app.services.matches import creation, errors, settlement
from app.services.matches.matchmaking import release_attempt
from app.services.races.attempts import get_challenge, is_ranked_attempt
from app.storage import Connection
from app.storage.accounts import players
from app.storage.database import Database
from app.storage.matches import matches, ratings
from app.storage.matches.matches import Match, Side
from app.storage.races import challenges
from app.storage.sessions import lock_players

OFFER_TTL_MS = 60_000


class RematchStatus(StrEnum):
    """A rematch from the viewpoint of one player."""

    AVAILABLE = "available"
    OFFERED = "offered"  # by this player
    RECEIVED = "received"
    DECLINED = "declined"  # by the opponent
    UNAVAILABLE = "unavailable"


def get_rematch_status(connection: Connection, match: Match, player_id: str) -> RematchStatus:
    opponent, now = match.find_opponent(player_id), now_ms()
    if match.end_reason is None or not (match.has_computer or _can_meet(connection, match)):
        return RematchStatus.UNAVAILABLE
    if opponent is None:
        return RematchStatus.AVAILABLE
    if _has_open_offer(opponent, now):
        return RematchStatus.RECEIVED
    if opponent.rematch_declined_at:
        return RematchStatus.DECLINED
    if settlement.find_active_match(connection, opponent.player_id):
        return RematchStatus.UNAVAILABLE
    has_offered = _has_open_offer(match.sides[player_id], now)
    return RematchStatus.OFFERED if has_offered else RematchStatus.AVAILABLE


def _can_meet(connection: Connection, match: Match) -> bool:
    """Return whether both players still exist, and the queue would still pair them."""
    sides = [players.get_player(connection, player_id) for player_id in match.sides]
    is_listed = not any(side.unlisted for side in sides)
    return len(sides) == 2 and is_listed and sides[0].is_bot == sides[1].is_bot


def _has_open_offer(side: Side, now: int) -> bool:
    return side.rematch_offered_at is not None and now - side.rematch_offered_at < OFFER_TTL_MS


def offer_rematch(
    database: Database, code: str, player_id: str | None, state: GameState | None
) -> None:
    """Offer a rematch, or accept the opponent's offer. `state` is the player's current game."""
    match, _has_ended = settlement.settle_match(database, code)
    side = _get_side(match, player_id)
    if match.end_reason is None:
        raise errors.MatchNotOverError
    previous, is_in_attempt = get_challenge(database, code), is_ranked_attempt(database, state)
    with database.write() as connection:
        lock_players(connection, *match.sides)
        if challenges.find_latest_rematch(connection, previous):
            return
        status = _check_offer(connection, code, side.player_id)
        if is_in_attempt:
            release_attempt(connection, state)
        matches.set_rematch_response(connection, side, offered_at=now_ms(), declined_at=None)
        rating = ratings.get_rating(connection, player_id, match.preset)
    if not (match.has_computer or status is RematchStatus.RECEIVED):
        return
    plan = creation.plan_match(
        match.preset, computer_target_rating=rating.mean if match.has_computer else None
    )
    with database.write() as connection:
        lock_players(connection, *match.sides)
        if challenges.find_latest_rematch(connection, previous):
            return
        if _check_offer(connection, code, side.player_id) is status:  # It was not withdrawn.
            challenges.close_challenge(connection, code, now_ms())
            creation.add_match(connection, plan, list(match.sides), previous)


def _check_offer(connection: Connection, code: str, player_id: str) -> RematchStatus:
    """Return the current status, or raise a `DomainError` if the player may not make an offer."""
    match = settlement.get_match(connection, code)
    _get_side(match, player_id)
    if settlement.find_active_match(connection, player_id):
        raise errors.AnotherMatchError
    status = get_rematch_status(connection, match, player_id)
    if status in (RematchStatus.DECLINED, RematchStatus.UNAVAILABLE):
        raise errors.OpponentUnavailableError
    return status


def decline_rematch(database: Database, code: str, player_id: str | None) -> None:
    """Withdraw the player's offer, and decline the opponent's. Only the player can then offer."""
    with database.read() as connection:
        match = settlement.get_match(connection, code)
    _get_side(match, player_id)
    with database.write() as connection:
        lock_players(connection, *match.sides)
        match, now = settlement.get_match(connection, code), now_ms()
        side, opponent = _get_side(match, player_id), match.find_opponent(player_id)
        declined_at = side.rematch_declined_at
        if opponent and _has_open_offer(opponent, now):
            declined_at = now
            matches.set_rematch_response(connection, opponent, offered_at=None, declined_at=None)
        matches.set_rematch_response(connection, side, offered_at=None, declined_at=declined_at)


def _get_side(match: Match, player_id: str | None) -> Side:
    if player_id is None or player_id not in match.sides:
        raise errors.NotInMatchError
    return match.sides[player_id]
