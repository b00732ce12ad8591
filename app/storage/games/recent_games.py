"""A player's latest results, which the game page groups into a sitting."""

from typing import NamedTuple

from sqlalchemy import Connection, and_, select

from app.engine import GameState, HistoryCategory
from app.storage.records.filters import IS_QUICK_RESTART, NEWEST_FIRST, build_category_conditions
from app.storage.tables import games


class RecentGame(NamedTuple):
    id: str
    finished_at: int
    outcome: str
    ranked: bool
    elapsed_ms: int
    bbbv: int | None  # None if the game was abandoned, as is `bbbv_solved`
    bbbv_solved: int | None
    is_same_category: bool


def list_recent_games(
    connection: Connection, player_id: str | None, state: GameState, since_ms: int, limit: int
) -> list[RecentGame]:
    """Return up to `limit` games that the player ended at or after `since_ms`, newest first.

    Quick restarts and imported replays are omitted. `is_same_category` is true for a game with the
    size, mode and level of `state`, unless it is a retry or only one of the two was imported.
    """
    origin = HistoryCategory.IMPORTED if state.options.is_imported else HistoryCategory.FRESH
    is_same_category = and_(*build_category_conditions(state), games.c.origin == origin.value)
    query = (
        select(*games.c[*RecentGame._fields[:-1]], is_same_category)
        .where(
            games.c.player_id == player_id,
            games.c.finished_at >= since_ms,
            games.c.origin != HistoryCategory.REPLAY.value,
            ~IS_QUICK_RESTART,
        )
        .order_by(*NEWEST_FIRST)
        .limit(limit)
    )
    return [RecentGame._make(row) for row in connection.execute(query)]
