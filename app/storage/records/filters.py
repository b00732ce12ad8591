"""SQL expressions that filter ended games and group them by board category."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, case, func, literal_column

from app.engine import GameState, HistoryCategory, Mode
from app.engine.game_options import DEFAULT_LISTED_LEVEL
from app.storage.tables import games

MAX_QUICK_RESTART_CLICKS = 3

# The leaderboard level in SQL. It uses literals, since PostgreSQL cannot group by bound parameters.
LISTED_LEVEL = case(
    (
        games.c.mode == literal_column(f"'{Mode.NO_GUESS}'"),
        func.coalesce(games.c.level, literal_column(f"'{DEFAULT_LISTED_LEVEL}'")),
    )
)
# A game that ends at its first dig has no time, since that dig starts the clock.
HAS_TIME = games.c.elapsed_ms > 0
# A race may rank a win that hit mines, or one on its maker's board, but such a time is no record.
HAS_COMPARABLE_TIME = and_(
    games.c.ranked.is_(True),
    games.c.mines_hit == 0,
    games.c.origin == HistoryCategory.FRESH.value,
    HAS_TIME,
)
# A game that was abandoned before any real play. An attempt at a challenge cannot be restarted.
IS_QUICK_RESTART = and_(
    games.c.outcome == "abandoned",
    games.c.clicks <= MAX_QUICK_RESTART_CLICKS,
    games.c.challenge.is_(None),
)
OLDEST_FIRST = (games.c.finished_at, games.c.id)
NEWEST_FIRST = (games.c.finished_at.desc(), games.c.id.desc())
BOARD_COLUMNS = (games.c.rows, games.c.cols, games.c.mines, games.c.mode, LISTED_LEVEL)


class BoardCategory(NamedTuple):
    """The attributes that games must share for their times to be comparable."""

    rows: int
    cols: int
    mines: int
    mode: str
    level: str | None


def build_filter_conditions(filters: Mapping[str, object]) -> list[ColumnElement[bool]]:
    return [
        (LISTED_LEVEL if name == "level" else games.c[name]) == str(value)
        for name, value in filters.items()
        if value
    ]


def build_category_conditions(state: GameState) -> list[ColumnElement[bool]]:
    """Return the conditions that select the games in the board category of `state`."""
    grid, options = state.game.grid, state.options
    return [
        games.c.rows == grid.rows,
        games.c.cols == grid.cols,
        games.c.mines == state.game.mines,
        *build_filter_conditions({"mode": options.mode, "level": options.listed_level}),
    ]
