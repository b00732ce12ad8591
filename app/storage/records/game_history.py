"""Queries over a player's ended games, for the history, the statistics and the data export."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

from msgspec import Struct
from sqlalchemy import Connection, or_, select

from app.engine import GameState, HistoryCategory, UnrankedReason
from app.storage.database import Database, read_in_batches
from app.storage.errors import DeserializationError
from app.storage.games.results import Outcome
from app.storage.records.filters import (
    BOARD_COLUMNS,
    HAS_COMPARABLE_TIME,
    HAS_TIME,
    IS_QUICK_RESTART,
    NEWEST_FIRST,
    OLDEST_FIRST,
    BoardCategory,
    build_filter_conditions,
)
from app.storage.records.history_order import HistorySort, SortOrder, build_order_by
from app.storage.serialization import codec
from app.storage.tables import challenges, games, replays

PAGE_SIZE = 50


# gc=False leaves instances untracked, since thousands of them would trigger garbage collections.
class GameResult(Struct, frozen=True, gc=False):
    won: bool
    is_quick_restart: bool
    has_comparable_time: bool
    id: str
    finished_at: int
    clicks: int
    elapsed_ms: int
    mistakes: int | None
    bbbv: int | None


class EndedGame(codec.GameSummary):
    """A row of a player's history."""

    finished_at: int
    outcome: Outcome
    origin: HistoryCategory
    ranked: bool
    unranked_because: UnrankedReason | None
    listable: bool
    no_flags: bool
    bbbv: int | None
    bbbv_solved: int | None
    mistakes: int | None
    mines_hit: int
    followed_by_save: bool
    quick_restart: bool
    challenge_title: str | None


_CHALLENGE_TITLE = select(challenges.c.title).where(challenges.c.code == games.c.challenge)
_ENDED_GAME_COLUMNS = [
    *(games.c[name] for name in EndedGame.__annotations__ if name in games.c),
    IS_QUICK_RESTART.label("quick_restart"),
    _CHALLENGE_TITLE.label("challenge_title"),
]


def list_history_page(
    connection: Connection,
    player_id: str | None,
    filters: Mapping[str, object],
    sort: HistorySort,
    order: SortOrder,
    page: int,
) -> tuple[list[EndedGame], bool]:
    """Return the games on 1-based `page`, and whether another page follows."""
    query = (
        select(*_ENDED_GAME_COLUMNS)
        .where(games.c.player_id == player_id, *build_filter_conditions(filters))
        .order_by(*build_order_by(sort, order))
        .offset((page - 1) * PAGE_SIZE)
        .limit(PAGE_SIZE + 1)
    )
    rows = [cast(EndedGame, row._asdict()) for row in connection.execute(query)]
    return rows[:PAGE_SIZE], len(rows) > PAGE_SIZE


def group_results_by_board(
    connection: Connection, player_id: str | None, filters: Mapping[str, object]
) -> dict[BoardCategory, list[GameResult]]:
    """Group a player's results by board category, oldest first.

    Unless `filters` has another origin, only games with the origin `FRESH` are included.
    """
    # An imported replay is unranked, but players import replays for their times.
    has_comparable_time = or_(
        HAS_COMPARABLE_TIME, HAS_TIME & (games.c.origin == HistoryCategory.REPLAY.value)
    )
    result_columns = (
        games.c.outcome == Outcome.WON.value,
        IS_QUICK_RESTART,
        has_comparable_time,
        *games.c["id", "finished_at", "clicks", "elapsed_ms", "mistakes", "bbbv"],
    )
    query = (
        select(*BOARD_COLUMNS, *result_columns)
        .where(
            games.c.player_id == player_id,
            *build_filter_conditions({"origin": HistoryCategory.FRESH, **filters}),
        )
        .order_by(*OLDEST_FIRST)
    )
    groups: dict[tuple[Any, ...], list[GameResult]] = defaultdict(list)
    for rows in connection.execute(query).partitions(200):
        for row in rows:
            groups[row[: len(BOARD_COLUMNS)]].append(GameResult(*row[len(BOARD_COLUMNS) :]))
    return {BoardCategory(*board): results for board, results in groups.items()}


def list_latest_games(
    connection: Connection,
    player_id: str | None,
    filters: Mapping[str, object],
    limit: int,
    max_size: int,
) -> list[GameState]:
    """Return the latest games of `group_results_by_board`, up to `max_size` cells and clicks."""
    query = (
        select(replays.c.data)
        .select_from(games.join(replays))
        .where(
            games.c.player_id == player_id,
            *build_filter_conditions({"origin": HistoryCategory.FRESH, **filters}),
        )
        .where(games.c.clicks <= max_size, games.c.rows * games.c.cols <= max_size)
        .order_by(*NEWEST_FIRST)
        .limit(limit)
    )
    states = []
    for data in connection.scalars(query):
        with suppress(DeserializationError):  # One corrupt replay must not fail the statistics.
            states.append(codec.decode_game(data))
    return states


def iter_all_games(
    database: Database, player_id: str
) -> Iterator[tuple[dict[str, Any], GameState | None]]:
    """Yield all of a player's games in batches, holding no connection between batches."""
    query = select(*_ENDED_GAME_COLUMNS, replays.c.data).select_from(games.outerjoin(replays))
    query = query.where(games.c.player_id == player_id)
    for rows in read_in_batches(database.read, query, OLDEST_FIRST, batch_size=5):
        for row in rows:
            data = row.pop("data")
            yield row, None if data is None else codec.decode_game(data)
