"""The wins that leaderboards take, each with the length of the win streak that it completes.

A streak runs over a player's games on one leaderboard's boards, challenges and retries excluded.
A listed win extends it. A loss, an abandoned game, an unranked win or a save ends it. A ranked
win that is not listed does neither.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    case,
    func,
    or_,
    select,
    tuple_,
    update,
)

from app.engine import BoardSource, GameState, HistoryCategory
from app.storage.records.filters import (
    LISTED_LEVEL,
    NEWEST_FIRST,
    OLDEST_FIRST,
    build_filter_conditions,
)
from app.storage.tables import games

_IS_LISTED = and_(games.c.listable, ~games.c.unlisted)
_ENDS_STREAK = or_(games.c.outcome != "won", ~games.c.ranked, games.c.followed_by_save)
_CATEGORY_COLUMNS = (games.c.preset, games.c.mode, func.coalesce(LISTED_LEVEL, ""))
_WIN_COLUMNS = games.c["id", "finished_at", "elapsed_ms", "bbbv", "clicks"]


class ListedWin(NamedTuple):
    preset: str
    mode: str
    level: str  # empty for the modes that have no levels
    game_id: str
    finished_at: int
    elapsed_ms: int
    bbbv: int
    clicks: int
    streak: int
    week_streak: int  # the part of `streak` that finished at or after `week_start`


def iter_listed_wins(
    connection: Connection, player_id: str, week_start: int
) -> Iterator[ListedWin]:
    """Yield all the player's listed wins, oldest first."""
    query = (
        select(_IS_LISTED, _ENDS_STREAK, *_CATEGORY_COLUMNS, *_WIN_COLUMNS)
        .where(_is_streak_game(player_id))
        .order_by(*OLDEST_FIRST)
    )
    streaks: Counter[tuple[str, str, str]] = Counter()
    week_streaks: Counter[tuple[str, str, str]] = Counter()
    for is_listed, ends_streak, *columns in connection.execute(query):
        category = (columns[0], columns[1], columns[2])
        if is_listed:
            win = ListedWin._make((*columns, 0, 0))
            streaks[category] += 1
            week_streaks[category] += win.finished_at >= week_start
            yield win._replace(streak=streaks[category], week_streak=week_streaks[category])
        if ends_streak:
            streaks[category] = week_streaks[category] = 0


def get_latest_win(
    connection: Connection, player_id: str, game_id: str, week_start: int
) -> ListedWin:
    """Return the listed win `game_id`, which has just been stored, reading only its own streak."""
    query = select(*_CATEGORY_COLUMNS, *_WIN_COLUMNS).where(games.c.id == game_id)
    win = connection.execute(query).one()
    streak_games = _select_newest_first(player_id, *win[: len(_CATEGORY_COLUMNS)])
    if previous_end := connection.execute(streak_games.where(_ENDS_STREAK).limit(1)).first():
        streak_games = streak_games.where(tuple_(*OLDEST_FIRST) > tuple(previous_end))
    lengths = streak_games.where(_IS_LISTED).with_only_columns(
        func.count(), func.count(case((games.c.finished_at >= week_start, 1)))
    )
    # The counts are 0 if clock skew has put this win before the game that ended the last streak.
    streak, week_streak = connection.execute(lengths.order_by(None)).one()
    return ListedWin._make((*win, max(streak, 1), max(week_streak, 1)))


def end_streak_on_save(connection: Connection, player_id: str, state: GameState) -> None:
    """End the streak that the saved game `state` belongs to, by marking the game before it."""
    options = state.options
    if state.is_in_progress and options.source is BoardSource.GENERATED and not options.is_retry:
        streak_games = _select_newest_first(
            player_id, state.preset, options.mode, options.listed_level
        )
        # An abandoned game cannot hold the mark, since restoring a save deletes its row.
        finished_games = streak_games.where(games.c.outcome != "abandoned")
        if previous_game := connection.execute(finished_games.limit(1)).first():
            connection.execute(
                update(games).filter_by(id=previous_game.id).values(followed_by_save=True)
            )


def _select_newest_first(
    player_id: str, preset: str, mode: str, level: str | None
) -> Select[int, str]:
    filters = {"preset": preset, "mode": mode, "level": level}
    return (
        select(*OLDEST_FIRST)
        .where(_is_streak_game(player_id), *build_filter_conditions(filters))
        .order_by(*NEWEST_FIRST)
    )


def _is_streak_game(player_id: str) -> ColumnElement[bool]:
    return and_(
        games.c.player_id == player_id,
        games.c.origin == HistoryCategory.FRESH.value,
        games.c.challenge.is_(None),
    )
