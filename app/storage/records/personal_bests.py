"""A player's own best times."""

from typing import cast

from sqlalchemy import ColumnElement, Connection, func, select

from app.engine import GameState
from app.storage.games.results import Outcome
from app.storage.records.filters import (
    BOARD_COLUMNS,
    HAS_COMPARABLE_TIME,
    BoardCategory,
    build_category_conditions,
)
from app.storage.serialization.codec import GameSummary
from app.storage.tables import games


def find_best_other_time(
    connection: Connection,
    player_id: str | None,
    state: GameState,
    listable_since: int | None = None,
) -> int | None:
    """Return the player's best ranked time in the board category of `state`, excluding `state`.

    If `listable_since` is given, only listable wins that finished at or after it count.
    """
    query = select(func.min(games.c.elapsed_ms)).where(
        *_build_other_win_conditions(player_id, state)
    )
    if listable_since is not None:
        query = query.where(games.c.listable, games.c.finished_at >= listable_since)
    return connection.execute(query).scalar()


def find_best_other_game(connection: Connection, player_id: str, state: GameState) -> str | None:
    """Return the id of the game whose time `find_best_other_time` returns."""
    query = (
        select(games.c.id)
        .where(*_build_other_win_conditions(player_id, state))
        .order_by(games.c.elapsed_ms)
    )
    return connection.execute(query.limit(1)).scalar()


def _build_other_win_conditions(
    player_id: str | None, state: GameState
) -> list[ColumnElement[bool]]:
    return [
        games.c.player_id == player_id,
        games.c.id != state.id,
        HAS_COMPARABLE_TIME,
        games.c.outcome == Outcome.WON.value,
        *build_category_conditions(state),
    ]


def get_best_times(connection: Connection, player_id: str | None) -> dict[BoardCategory, int]:
    """Return the player's best ranked time in each board category in which they have a win."""
    query = (
        select(*BOARD_COLUMNS, func.min(games.c.elapsed_ms))
        .filter_by(player_id=player_id, outcome=Outcome.WON.value)
        .where(HAS_COMPARABLE_TIME)
        .group_by(*BOARD_COLUMNS)
    )
    return {
        BoardCategory(*category): elapsed_ms for *category, elapsed_ms in connection.execute(query)
    }


def list_best_games(connection: Connection, player_id: str | None, limit: int) -> list[GameSummary]:
    """List the games whose times `get_best_times` returns, newest first."""
    time_rank = func.row_number().over(partition_by=BOARD_COLUMNS, order_by=games.c.elapsed_ms)
    wins = (
        select(
            *games.c[*GameSummary.__annotations__],
            games.c.finished_at,
            time_rank.label("time_rank"),
        )
        .filter_by(player_id=player_id, outcome=Outcome.WON.value)
        .where(HAS_COMPARABLE_TIME)
        .subquery()
    )
    query = select(wins).filter_by(time_rank=1).order_by(wins.c.finished_at.desc()).limit(limit)
    return [cast(GameSummary, row._asdict()) for row in connection.execute(query)]
