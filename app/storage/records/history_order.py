"""The orders in which a player's history can be sorted."""

from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Float, cast, func

from app.storage.records.filters import HAS_COMPARABLE_TIME, NEWEST_FIRST, OLDEST_FIRST
from app.storage.tables import games


class SortOrder(StrEnum):
    ASCENDING = "asc"
    DESCENDING = "desc"


class HistorySort(StrEnum):
    DATE = "date"
    TIME = "time"
    SPEED = "speed"
    EFFICIENCY = "efficiency"
    BBBV = "bbbv"
    MISTAKES = "mistakes"

    @property
    def default_order(self) -> SortOrder:
        return SortOrder.ASCENDING if self is HistorySort.TIME else SortOrder.DESCENDING

    @property
    def has_wins_first(self) -> bool:
        """Whether ranked wins, then other wins, come first. A loss or a retry would beat them."""
        return self in (HistorySort.TIME, HistorySort.SPEED, HistorySort.EFFICIENCY)


_ELAPSED_MS = func.nullif(games.c.elapsed_ms, 0)
_SORT_KEYS: dict[HistorySort, ColumnElement[Any]] = {
    HistorySort.TIME: _ELAPSED_MS,
    HistorySort.SPEED: cast(games.c.bbbv_solved, Float) / _ELAPSED_MS,
    HistorySort.EFFICIENCY: cast(games.c.bbbv_solved, Float) / func.nullif(games.c.clicks, 0),
    HistorySort.BBBV: games.c.bbbv,
    HistorySort.MISTAKES: games.c.mistakes,
}


def build_order_by(sort: HistorySort, order: SortOrder) -> list[ColumnElement[Any]]:
    """Return the terms of ORDER BY. In either `order`, nulls are last and ties are newest first."""
    is_ascending = order is SortOrder.ASCENDING
    if sort is HistorySort.DATE:
        return list(OLDEST_FIRST if is_ascending else NEWEST_FIRST)
    key = _SORT_KEYS[sort]
    wins_first = [games.c.outcome != "won", ~HAS_COMPARABLE_TIME] if sort.has_wins_first else []
    return [*wins_first, key.is_(None), key if is_ascending else key.desc(), *NEWEST_FIRST]
