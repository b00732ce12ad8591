"""The queue for a quick match. No thread serves it: each waiting player's requests advance it."""

from typing import NamedTuple

from app.clock import now_ms
from app.engine import GameState
from app.services.matches import creation, settlement
from app.services.matches.errors import AttemptInProgressError
from app.services.races.attempts import is_ranked_attempt
from app.storage import Connection
from app.storage.database import Database
from app.storage.matches import matches, queue
from app.storage.matches.queue import Ticket
from app.storage.races import challenges
from app.storage.sessions import SessionContext, SessionUpdate, lock_players

COMPUTER_DELAY_MS = 10_000
PRESENCE_MS = 6000  # A waiting player who sends no request for this long is not matched.
_REPEAT_WINDOW_MS = 2 * COMPUTER_DELAY_MS  # After this, asking again starts a new wait.
_INITIAL_WINDOW = 150  # the largest difference of ratings
_WINDOW_PER_SECOND = 50


class QueueStatus(NamedTuple):
    ticket: Ticket | None = None
    code: str | None = None  # of the player's match
    paired_ids: tuple[str, ...] = ()  # the players whom this call has matched


def request_match(context: SessionContext, preset: str) -> SessionUpdate:
    """Queue the player, unless they have a match. Asking again keeps the time already waited."""

    def add_ticket(connection: Connection) -> None:
        if settlement.find_active_match(connection, context.player_id):
            return
        if is_in_attempt:
            release_attempt(connection, context.state)
        now = now_ms()
        ticket = queue.find_ticket(connection, context.player_id, now)
        if ticket and ticket.preset == preset and now - ticket.requested_at < _REPEAT_WINDOW_MS:
            queue.set_present_until(connection, context.player_id, now + PRESENCE_MS)
        else:
            queue.replace_ticket(connection, context.player_id, preset, now, now + PRESENCE_MS)
        matches.withdraw_rematch_offers(connection, context.player_id)

    is_in_attempt = is_ranked_attempt(context.database, context.state)
    return SessionUpdate(context.state, [add_ticket])


def release_attempt(connection: Connection, state: GameState | None) -> None:
    """Let a new match save `state`, a ranked attempt, or raise if that would cost it its place.

    An attempt in a decided match has nothing left to lose, so that match is closed.
    """
    match = matches.find_match(connection, (state and state.options.challenge) or "")
    if match is None or match.end_reason is None:
        raise AttemptInProgressError
    challenges.close_challenge(connection, match.code, now_ms())


def cancel_request(database: Database, player_id: str) -> None:
    with database.write() as connection:
        lock_players(connection, player_id)  # A pairing either precedes this or finds no ticket.
        queue.delete_ticket(connection, player_id)


def set_presence(database: Database, player_id: str | None, *, is_present: bool) -> None:
    """Record whether a waiting player is there. Frequent calls do not each cause a write."""
    now = now_ms()
    with database.read() as connection:
        ticket = queue.find_ticket(connection, player_id, now)
    present_until = now + PRESENCE_MS if is_present else now
    if ticket and abs(present_until - ticket.present_until) >= (1000 if is_present else 0):
        with database.write() as connection:
            queue.set_present_until(connection, ticket.player_id, present_until)


def advance_queue(database: Database, player_id: str | None) -> QueueStatus:
    """Give the player an opponent if one is due, and return their status."""
    now = now_ms()
    paired_ids: tuple[str, ...] = ()
    with database.read() as connection:
        ticket = queue.find_ticket(connection, player_id, now)
        candidates = queue.list_present_tickets(connection, ticket.preset, now) if ticket else []
    if ticket and ticket.present_until > now:
        if opponent := _choose_opponent(ticket, candidates, now):
            paired_ids = _pair_tickets(database, [opponent, ticket])
        elif now - ticket.requested_at >= COMPUTER_DELAY_MS:
            paired_ids = _pair_tickets(database, [ticket])
    with database.read() as connection:
        # The ticket is read first, since a pairing replaces it with a match.
        if ticket := queue.find_ticket(connection, player_id, now):
            return QueueStatus(ticket)
        return QueueStatus(None, settlement.find_active_match(connection, player_id), paired_ids)


def _choose_opponent(ticket: Ticket, candidates: list[Ticket], now: int) -> Ticket | None:
    """Choose the nearest rating within the window of whichever player has waited longer."""

    def is_suitable(other: Ticket) -> bool:
        waited_seconds = (now - min(ticket.requested_at, other.requested_at)) / 1000
        window = _INITIAL_WINDOW + _WINDOW_PER_SECOND * max(waited_seconds, 0)
        return (
            other.player_id != ticket.player_id
            and other.is_bot == ticket.is_bot
            and not (other.unlisted or ticket.unlisted)  # Standings would not show them.
            and abs(other.rating - ticket.rating) <= window
        )

    return min(
        filter(is_suitable, candidates),
        key=lambda other: abs(other.rating - ticket.rating),
        default=None,
    )


def _pair_tickets(database: Database, tickets: list[Ticket]) -> tuple[str, ...]:
    """Match two tickets, or one with the computer. Return their players, unless one has gone."""
    preset, player_ids = tickets[0].preset, tuple(ticket.player_id for ticket in tickets)
    computer_target_rating = tickets[0].rating if len(tickets) == 1 else None
    plan = creation.plan_match(preset, computer_target_rating=computer_target_rating)
    with database.write() as connection:
        lock_players(connection, *player_ids)
        now = now_ms()
        for player_id in player_ids:
            current = queue.find_ticket(connection, player_id, now)
            if current is None or current.preset != preset or current.present_until <= now:
                return ()
        creation.add_match(connection, plan, player_ids)
    return player_ids
