"""The first row of every leaderboard, and one player's ranks on them."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, TypedDict

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    Subquery,
    and_,
    bindparam,
    false,
    func,
    literal,
    select,
    true,
    tuple_,
    union_all,
)

from app.engine import PRESETS, Level, Mode
from app.storage.records.leaderboard import (
    ALL_TIME,
    MAX_LEADERBOARD_ROWS,
    RANKING_COLUMNS,
    LeaderboardKey,
    LeaderboardMetric,
)
from app.storage.tables import bests, players

_MODES_AND_LEVELS = [(Mode.NO_GUESS.value, level.value) for level in Level] + [
    (mode.value, "") for mode in Mode if mode is not Mode.NO_GUESS
]
_ALL_KEYS = [
    LeaderboardKey(preset, mode, level, metric)
    for preset in PRESETS
    for mode, level in _MODES_AND_LEVELS
    for metric in LeaderboardMetric
]


class LeaderboardSummary(NamedTuple):
    key: LeaderboardKey
    leader_name: str
    leader_value: float
    viewer_rank: int | None  # None unless the viewer is in the first `MAX_LEADERBOARD_ROWS`


class BestTime(TypedDict):
    preset: str
    mode: str
    level: str | None
    elapsed_ms: int
    game_id: str
    finished_at: int
    place: int | None  # None for a bot, and below the last row that the leaderboard shows


def list_summaries(
    connection: Connection, since: int, viewer_id: str | None
) -> list[LeaderboardSummary]:
    """Summarize each leaderboard that has a row, by preset and with no-guess first."""
    leaders = {
        tuple(key): (name, abs(sort_key))
        for *key, name, sort_key in connection.execute(_build_leaders_query(), {"since": since})
        if name is not None and sort_key is not None
    }
    ranks = _get_ranks(connection, since, viewer_id)
    return [
        LeaderboardSummary(key, *leaders[key], ranks.get(key))
        for key in _ALL_KEYS
        if key in leaders
    ]


def list_best_times(connection: Connection, player_id: str) -> list[BestTime]:
    """List the player's rows on the all-time leaderboards for time, in the overview's order."""
    query = select(*bests.c[*LeaderboardKey._fields, "sort_key", "game_id", "finished_at"])
    own_times = query.filter_by(
        player_id=player_id, since=ALL_TIME, metric=LeaderboardMetric.TIME.value
    )
    rows = {row[: len(LeaderboardKey._fields)]: row for row in connection.execute(own_times)}
    ranks = _get_ranks(connection, ALL_TIME, player_id)
    return [
        BestTime(
            preset=key.preset,
            mode=key.mode,
            level=key.level or None,
            elapsed_ms=int(row.sort_key),
            game_id=row.game_id,
            finished_at=row.finished_at,
            place=ranks.get(key),
        )
        for key in _ALL_KEYS
        if (row := rows.get(key))
    ]


def _get_ranks(
    connection: Connection, since: int, player_id: str | None
) -> dict[tuple[str, ...], int]:
    """Return a person's rank by leaderboard key, where it is within `MAX_LEADERBOARD_ROWS`."""
    rows = connection.execute(_build_ranks_query(), {"since": since, "player_id": player_id})
    return {tuple(key): rank for *key, rank in rows if rank <= MAX_LEADERBOARD_ROWS}


@cache
def _build_leaders_query() -> Select[*tuple[Any, ...]]:
    """Select each key with its leader, by index seeks. A GROUP BY would scan all of `bests`."""
    presets = _build_constant_table(["preset"], ([preset] for preset in PRESETS))
    modes = _build_constant_table(["mode", "level"], _MODES_AND_LEVELS)
    metrics = _build_constant_table(["metric"], ([metric.value] for metric in LeaderboardMetric))
    keys = (
        select(presets, modes, metrics)
        .select_from(presets.join(modes, true()).join(metrics, true()))
        .subquery()
    )
    first_row = (
        select(bests).where(_is_on_leaderboard(keys)).order_by(*bests.c[RANKING_COLUMNS]).limit(1)
    )
    name = select(players.c.name).where(players.c.id == bests.c.player_id).scalar_subquery()
    return select(
        keys,
        first_row.with_only_columns(name).scalar_subquery(),
        first_row.with_only_columns(bests.c.sort_key).scalar_subquery(),
    )


@cache
def _build_ranks_query() -> Select[*tuple[Any, ...]]:
    """Select each key of `player_id` with its rank. The count stops at the last visible row."""
    own = bests.alias("own")
    rows_ahead = (
        select(bests.c.sort_key)
        .where(
            _is_on_leaderboard(own),
            tuple_(*bests.c[RANKING_COLUMNS]) < tuple_(*own.c[RANKING_COLUMNS]),
        )
        .order_by(*bests.c[RANKING_COLUMNS])
        .limit(MAX_LEADERBOARD_ROWS)
        .correlate(own)
        .subquery()
    )
    rank = select(func.count() + 1).select_from(rows_ahead).scalar_subquery()
    return select(*own.c[LeaderboardKey._fields], rank).where(
        own.c.player_id == bindparam("player_id"), own.c.since == bindparam("since"), ~own.c.is_bot
    )


def _is_on_leaderboard(keys: FromClause) -> ColumnElement[bool]:
    """Match the rows of `bests` that have the key of the outer query's row in `keys`."""
    return and_(
        *(bests.c[name] == keys.c[name] for name in LeaderboardKey._fields),
        bests.c.since == bindparam("since"),
        bests.c.is_bot == false(),
    )


def _build_constant_table(column_names: list[str], rows: Iterable[Iterable[str]]) -> Subquery:
    """Return `rows` as a UNION ALL. SQLAlchemy cannot cache a statement that has VALUES."""
    selects = (
        select(*(literal(value).label(name) for name, value in zip(column_names, row, strict=True)))
        for row in rows
    )
    return union_all(*selects).subquery()
