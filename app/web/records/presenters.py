"""Statistics groups, the leaderboard overview and default filters, for pages and API clients."""

from collections.abc import Iterator, Mapping
from typing import cast

from app.engine import PRESETS, GameState, Level, Mode
from app.engine.setup import CUSTOM, get_preset_name
from app.services import statistics
from app.storage import Connection, learning
from app.storage.puzzles import rated, rush_bests
from app.storage.records.filters import BoardCategory
from app.storage.records.game_history import GameResult
from app.storage.records.leaderboard_overview import LeaderboardSummary
from app.web.game.params import get_player_chosen_options
from app.web.records.schemas import (
    Group,
    LeaderboardFilters,
    OverviewEntry,
    PuzzleRatingPoint,
    PuzzleStatistics,
)

_MAX_PROGRESS_POINTS = 20
_MAX_ROLLING_POINTS = 30
_MAX_CHARTED_PUZZLES = 50
_ALL_PRESETS = (*PRESETS, CUSTOM)


def iter_statistics_groups(
    results_by_category: Mapping[BoardCategory, list[GameResult]],
    period_starts: statistics.PeriodStarts,
) -> Iterator[Group]:
    """Yield a group for each category that has a game other than a quick restart."""
    for category in sorted(results_by_category, key=_get_sort_key):
        results = results_by_category[category]
        if (lifetime := statistics.compute_statistics(results)) is None:
            continue
        counted_results = statistics.exclude_quick_restarts(results)
        window_size = statistics.choose_rolling_window(len(counted_results))
        rows, cols, mines, mode, level = category
        yield Group(
            **lifetime,
            **statistics.compute_period_statistics(results, period_starts),
            preset=get_preset_name(rows, cols, mines),
            rows=rows,
            cols=cols,
            mines=mines,
            mode=mode,
            level=level,
            progress=statistics.compute_progress_points(counted_results, _MAX_PROGRESS_POINTS),
            rolling=statistics.compute_rolling_points(
                counted_results, window_size, _MAX_ROLLING_POINTS
            ),
            rolling_window=window_size,
            top_ten=statistics.list_top_wins(results),
        )


def _get_sort_key(category: BoardCategory) -> tuple[int, ...]:
    """Sort the presets first, then custom boards by size, and each by mode and level."""
    preset_index = _ALL_PRESETS.index(get_preset_name(category.rows, category.cols, category.mines))
    level_index = list(Level).index(Level(category.level)) if category.level else 0
    return (
        preset_index,
        category.rows,
        category.cols,
        category.mines,
        list(Mode).index(Mode(category.mode)),
        level_index,
    )


def load_puzzle_statistics(connection: Connection, player_id: str | None) -> PuzzleStatistics:
    topics = learning.get_puzzle_stats(connection, player_id).values()
    latest = rated.list_puzzles(connection, player_id, _MAX_CHARTED_PUZZLES)
    answered = [entry for entry in latest if not entry.is_open]
    ratings = [entry.rating_before for entry in answered]
    ratings += [entry.rating_after for entry in answered[-1:]]
    rush_best = rush_bests.get_best(connection, player_id)
    return PuzzleStatistics(
        tried=sum(topic.tried for topic in topics),
        solved=sum(topic.solved for topic in topics),
        rating=ratings[-1].points if ratings else None,
        rating_history=[
            PuzzleRatingPoint(games=rating.match_count, rating=rating.points) for rating in ratings
        ],
        rush_runs=rush_best.run_count,
        rush_best=rush_best.score,
    )


def build_overview_entry(summary: LeaderboardSummary) -> OverviewEntry:
    return OverviewEntry(
        preset=summary.key.preset,
        mode=summary.key.mode,
        level=summary.key.level or None,
        metric=summary.key.metric,
        leader=summary.leader_name,
        value=summary.leader_value,
        your_place=summary.viewer_rank,
    )


def get_default_leaderboard_filters(state: GameState | None) -> LeaderboardFilters:
    """Return the filters of the leaderboard for `state`, or none, which selects the overview."""
    if state is None or state.preset not in PRESETS or get_player_chosen_options(state) is None:
        return {}
    filters = {"preset": state.preset, "mode": state.options.mode, "level": state.options.level}
    return cast(LeaderboardFilters, {name: value for name, value in filters.items() if value})
