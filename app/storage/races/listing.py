"""Queries that find open challenges: the public ones, and those with a given short code."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from app.storage.races.challenges import DAILY_PREFIX, Challenge, find_challenge
from app.storage.tables import challenges, entrants, players


class PublicChallenge(NamedTuple):
    challenge: Challenge
    player_count: int


def set_public(connection: Connection, series: str, is_public: bool) -> None:
    connection.execute(update(challenges).filter_by(series=series).values(is_public=is_public))


def list_public_challenges(
    connection: Connection, now: int, started_after: int, limit: int
) -> list[PublicChallenge]:
    """List each visible maker's newest open public challenge, newest first.

    A live race is left out once it started before `started_after`, since nobody could catch up.
    """
    player_count = select(func.count()).where(
        entrants.c.challenge == challenges.c.code, ~entrants.c.removed
    )
    # A challenge that is not live starts when it is made.
    is_joinable = func.coalesce(challenges.c.starts_at, now) > started_after
    is_joinable |= challenges.c.starts_at == challenges.c.made_at
    newest_first = challenges.c.made_at.desc()
    candidates = (
        select(challenges.c.code, challenges.c.made_at)
        .add_columns(
            func.row_number()
            .over(partition_by=challenges.c.maker_id, order_by=newest_first)
            .label("maker_rank")
        )
        .join(players, players.c.id == challenges.c.maker_id)
        .where(challenges.c.closes_at > now, challenges.c.is_public, is_joinable)
        .where(~players.c.unlisted)
        .subquery()
    )
    query = (
        select(challenges.c.code, player_count.scalar_subquery())
        .join(candidates, candidates.c.code == challenges.c.code)
        .where(candidates.c.maker_rank == 1)
        .order_by(newest_first)
        .limit(limit)
    )
    return [
        PublicChallenge(challenge, count)
        for code, count in connection.execute(query).all()
        if (challenge := find_challenge(connection, code))
    ]


def list_open_codes(connection: Connection, prefix: str, now: int) -> list[str]:
    """List the open rounds whose code is `prefix`, or whose series starts with it."""
    query = select(challenges.c.code).where(
        challenges.c.closes_at > now,
        challenges.c.series.startswith(prefix, autoescape=True) | (challenges.c.code == prefix),
        ~challenges.c.code.startswith(DAILY_PREFIX),
        ~challenges.c.is_match,
    )
    return list(connection.scalars(query))
