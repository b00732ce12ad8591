"""Queries for the admin dashboard."""

from typing import TypedDict

from sqlalchemy import Connection, func, select

from app.clock import DAY_MS
from app.storage.tables import games, players


class DayActivity(TypedDict):
    """One day in UTC. `games` counts those that ended, and `active_players` their players."""

    starts_at: int
    new_players: int
    active_players: int
    games: int


def count_players(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(~players.c.deleted)).scalar_one()


def count_games(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(games)).scalar_one()


def list_daily_activity(connection: Connection, now: int, day_count: int) -> list[DayActivity]:
    """List the last `day_count` days, oldest first and ending with the day of `now`."""
    today = now // DAY_MS
    days = range(today - day_count + 1, today + 1)
    creation_day = (players.c.created_at // DAY_MS).label("day")
    new_players = select(creation_day, func.count()).where(
        players.c.created_at >= days.start * DAY_MS, ~players.c.deleted
    )
    new_player_counts = {row[0]: row[1] for row in connection.execute(new_players.group_by("day"))}
    activity = []
    # One index range for each day needs no sort, and keeps each statement within its timeout.
    for day in days:
        starts_at = day * DAY_MS
        query = select(func.count(), func.count(games.c.player_id.distinct())).where(
            games.c.finished_at.between(starts_at, starts_at + DAY_MS - 1)
        )
        game_count, player_count = connection.execute(query).one()
        activity.append(
            DayActivity(
                starts_at=starts_at,
                new_players=new_player_counts.get(day, 0),
                active_players=player_count,
                games=game_count,
            )
        )
    return activity


def get_database_size(connection: Connection) -> int:
    """Return the size in bytes, excluding the write-ahead log."""
    if connection.dialect.name == "sqlite":
        size = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
    else:
        size = "SELECT pg_database_size(current_database())"
    return int(connection.exec_driver_sql(size).scalar_one())
