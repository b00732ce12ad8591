"""The queue of players who wait for an opponent."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from app.engine.rating import Rating
from app.storage.tables import players
from app.storage.tables.matchmaking import match_tickets as tickets
from app.storage.tables.matchmaking import ratings

TICKET_TTL_MS = 120_000  # after the player was last present
_MAX_CANDIDATES = 100

_IS_OWN_RATING = (ratings.c.player_id == tickets.c.player_id) & (
    ratings.c.preset == tickets.c.preset
)
_SELECT_TICKETS = (
    select(tickets, func.coalesce(ratings.c.mean, Rating().mean))
    .add_columns(players.c.is_bot, players.c.unlisted)
    .select_from(tickets.join(players).outerjoin(ratings, _IS_OWN_RATING))
)


class Ticket(NamedTuple):
    player_id: str
    preset: str
    requested_at: int
    present_until: int
    rating: float
    is_bot: bool
    unlisted: bool


def find_ticket(connection: Connection, player_id: str | None, now: int) -> Ticket | None:
    query = _SELECT_TICKETS.where(
        tickets.c.player_id == player_id, tickets.c.present_until > now - TICKET_TTL_MS
    )
    row = connection.execute(query).first()
    return None if row is None else Ticket(*row)


def list_present_tickets(connection: Connection, preset: str, now: int) -> list[Ticket]:
    """List the oldest tickets for `preset` whose players are still there."""
    query = _SELECT_TICKETS.where(tickets.c.preset == preset, tickets.c.present_until > now)
    rows = connection.execute(query.order_by(tickets.c.requested_at).limit(_MAX_CANDIDATES))
    return [Ticket(*row) for row in rows]


def count_waiting(connection: Connection, now: int) -> Counter[str]:
    """Count the people whom another person could be matched with, by preset."""
    query = select(tickets.c.preset).select_from(tickets.join(players))
    is_waiting = (tickets.c.present_until > now) & ~players.c.is_bot & ~players.c.unlisted
    return Counter(connection.scalars(query.where(is_waiting)))


def replace_ticket(
    connection: Connection, player_id: str, preset: str, now: int, present_until: int
) -> None:
    delete_ticket(connection, player_id)
    row = {"preset": preset, "requested_at": now, "present_until": present_until}
    connection.execute(insert(tickets), row | {"player_id": player_id})


def set_present_until(connection: Connection, player_id: str, present_until: int) -> None:
    statement = update(tickets).filter_by(player_id=player_id)
    connection.execute(statement.values(present_until=present_until))


def delete_ticket(connection: Connection, player_id: str) -> None:
    connection.execute(delete(tickets).filter_by(player_id=player_id))
