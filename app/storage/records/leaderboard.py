"""Leaderboards. `bests` materializes each named player's best listed results, for fast reads."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple, TypedDict, cast

from sqlalchemy import ColumnElement, Connection, and_, delete, exists, func, select, update

from app.clock import DAY_MS, now_ms
from app.engine.metrics import compute_speed
from app.storage.database import build_upsert
from app.storage.records import listed_wins
from app.storage.records.listed_wins import ListedWin
from app.storage.tables import bests, games, players

ALL_TIME = 0
MAX_LEADERBOARD_ROWS = 100
# The columns of `bests` that order a leaderboard. Of equal results, the earlier one is ahead.
RANKING_COLUMNS = ("sort_key", "finished_at", "player_id")
_WEEK_MS = 7 * DAY_MS
_FIRST_MONDAY_MS = 4 * DAY_MS  # 5 January 1970


def get_week_start(timestamp_ms: int) -> int:
    return timestamp_ms - (timestamp_ms - _FIRST_MONDAY_MS) % _WEEK_MS


class LeaderboardMetric(StrEnum):
    TIME = "time"
    SPEED = "speed"
    EFFICIENCY = "efficiency"
    STREAK = "streak"


class LeaderboardKey(NamedTuple):
    """Identifies a leaderboard. `level` is empty for the modes that have no levels."""

    preset: str
    mode: str
    level: str
    metric: LeaderboardMetric = LeaderboardMetric.TIME


class LeaderboardRow(TypedDict):
    game_id: str  # for a streak, its last win
    name: str
    value: float  # by metric: milliseconds, 3BV/s, 3BV per click, or a count of wins
    elapsed_ms: int
    finished_at: int
    bbbv: int
    clicks: int
    no_flags: bool
    you: bool


def list_top_rows(
    connection: Connection,
    key: LeaderboardKey,
    since: int,
    viewer_id: str | None,
    *,
    bots: bool = False,
) -> list[LeaderboardRow]:
    """List the best rows of people or, if `bots` is set, of bots."""
    query = (
        select(bests.c.game_id, players.c.name, func.abs(bests.c.sort_key).label("value"))
        .add_columns(*games.c["elapsed_ms", "finished_at", "bbbv", "clicks", "no_flags"])
        .add_columns((bests.c.player_id == (viewer_id or "")).label("you"))
        .select_from(bests.join(players).join(games, games.c.id == bests.c.game_id))
        .where(_is_on_leaderboard(key, since, bots=bots))
        .order_by(*bests.c[RANKING_COLUMNS])
        .limit(MAX_LEADERBOARD_ROWS)
    )
    return [cast(LeaderboardRow, row._asdict()) for row in connection.execute(query)]


def compute_rank(
    connection: Connection, key: LeaderboardKey, since: int, player_id: str, elapsed_ms: int
) -> int:
    """Return the rank of `elapsed_ms` among the other players on the time leaderboard `key`."""
    is_ahead = and_(
        _is_on_leaderboard(key, since),
        bests.c.sort_key <= elapsed_ms,
        bests.c.player_id != player_id,
    )
    return 1 + connection.execute(select(func.count()).where(is_ahead)).scalar_one()


def _is_on_leaderboard(
    key: LeaderboardKey, since: int, *, bots: bool = False
) -> ColumnElement[bool]:
    return and_(
        *(bests.c[name] == str(value) for name, value in key._asdict().items()),
        bests.c.since == since,
        bests.c.is_bot == bots,
    )


def update_bests(connection: Connection, player_id: str, game_id: str, finished_at: int) -> None:
    """Add the listable win `game_id`, which has just been stored."""
    if _is_player_listed(connection, player_id):
        week_start = get_week_start(finished_at)
        win = listed_wins.get_latest_win(connection, player_id, game_id, week_start)
        _upsert_bests(connection, player_id, [win], week_start)


def rebuild_bests(connection: Connection, player_id: str) -> None:
    connection.execute(delete(bests).filter_by(player_id=player_id))
    if _is_player_listed(connection, player_id):
        week_start = get_week_start(now_ms())
        wins = listed_wins.iter_listed_wins(connection, player_id, week_start)
        _upsert_bests(connection, player_id, wins, week_start)


def set_listed(connection: Connection, player_id: str, game_id: str | None, listed: bool) -> None:
    """Set whether rankings include the game `game_id`, or the player if `game_id` is None."""
    table, row_id = (games, game_id) if game_id else (players, player_id)
    connection.execute(update(table).filter_by(id=row_id).values(unlisted=not listed))
    rebuild_bests(connection, player_id)


def _is_player_listed(connection: Connection, player_id: str) -> bool:
    is_listed = exists().where(
        players.c.id == player_id, players.c.name.is_not(None), ~players.c.unlisted
    )
    return connection.execute(select(is_listed)).scalar_one()


def _upsert_bests(
    connection: Connection, player_id: str, wins: Iterable[ListedWin], week_start: int
) -> None:
    """Store the best of `wins`, which are oldest first, wherever it beats the stored result."""
    is_bot = connection.scalar(select(players.c.is_bot).filter_by(id=player_id))
    best_rows: dict[tuple[LeaderboardKey, int], dict[str, Any]] = {}
    for win in wins:
        for metric, since, sort_key in _iter_sort_keys(win, week_start):
            key = LeaderboardKey(win.preset, win.mode, win.level, metric)
            if (key, since) not in best_rows or sort_key < best_rows[key, since]["sort_key"]:
                best_rows[key, since] = key._asdict() | {
                    "player_id": player_id,
                    "metric": metric.value,
                    "since": since,
                    "sort_key": sort_key,
                    "finished_at": win.finished_at,
                    "game_id": win.game_id,
                    "is_bot": is_bot,
                }
    if not best_rows:
        return
    statement = build_upsert(connection, bests)
    upsert_if_better = statement.on_conflict_do_update(
        index_elements=list(bests.primary_key),
        set_={name: statement.excluded[name] for name in ("sort_key", "finished_at", "game_id")},
        where=statement.excluded.sort_key < bests.c.sort_key,
    )
    connection.execute(upsert_if_better, list(best_rows.values()))


def _iter_sort_keys(
    win: ListedWin, week_start: int
) -> Iterator[tuple[LeaderboardMetric, int, float]]:
    """Yield the metric, `since` and `sort_key` of each row of `bests` that `win` competes for."""
    streak_by_since = {ALL_TIME: win.streak}
    if win.finished_at >= week_start:
        streak_by_since[get_week_start(win.finished_at)] = win.week_streak
    for since, streak in streak_by_since.items():
        yield LeaderboardMetric.TIME, since, win.elapsed_ms
        yield LeaderboardMetric.SPEED, since, -(compute_speed(win.bbbv, win.elapsed_ms) or 0)
        yield LeaderboardMetric.EFFICIENCY, since, -win.bbbv / win.clicks
        yield LeaderboardMetric.STREAK, since, -streak
