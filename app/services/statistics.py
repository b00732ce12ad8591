"""Aggregate statistics over game results. Every sequence of results is ordered oldest first."""

import heapq
import math
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta, tzinfo
from itertools import groupby
from operator import attrgetter
from statistics import fmean, median
from typing import NamedTuple, TypedDict

from app.engine.metrics import compute_speed
from app.storage.records.game_history import GameResult

RECENT_GAME_COUNT = 100
TOP_WIN_COUNT = 10
_ROLLING_WINDOWS = (10, 25, 50, 100)  # in games
_MIN_WINDOWS_PER_CHART = 4


class Statistics(TypedDict):
    """A quick restart ends a streak, and is left out of the other figures."""

    games: int
    wins: int
    win_rate: float
    quick_restarts: int
    streak: int
    best_streak: int
    best_ms: int | None
    median_ms: int | None
    best_speed: float | None  # in 3BV/s
    mistakes_per_game: float | None


def compute_statistics(results: Sequence[GameResult]) -> Statistics | None:
    """Aggregate `results`. Return None if there are none other than quick restarts."""
    game_count = len(exclude_quick_restarts(results))
    if not game_count:
        return None
    streaks = [len(list(group)) for won, group in groupby(result.won for result in results) if won]
    times = _list_win_times(results)
    mistakes = [result.mistakes for result in results if result.mistakes is not None]
    return Statistics(
        games=game_count,
        wins=sum(streaks),
        win_rate=sum(streaks) / game_count,
        quick_restarts=len(results) - game_count,
        streak=streaks[-1] if results[-1].won else 0,
        best_streak=max(streaks, default=0),
        best_ms=min(times, default=None),
        median_ms=_compute_median_ms(times),
        best_speed=max(_list_win_speeds(results), default=None),
        mistakes_per_game=fmean(mistakes) if mistakes else None,
    )


def exclude_quick_restarts(results: Iterable[GameResult]) -> list[GameResult]:
    return [result for result in results if not result.is_quick_restart]


class PeriodStarts(NamedTuple):
    """The timestamps, in ms, at which the current day and week began."""

    day: int
    week: int


def compute_period_starts(now: int, time_zone: tzinfo) -> PeriodStarts:
    """Return the latest midnight in `time_zone`, and the latest that began a Monday."""
    today = datetime.fromtimestamp(now // 1000, time_zone).date()
    days = today, today - timedelta(days=today.weekday())
    return PeriodStarts(
        *(int(datetime.combine(day, time.min, time_zone).timestamp()) * 1000 for day in days)
    )


class PeriodStatistics(TypedDict):
    today: Statistics | None
    this_week: Statistics | None
    last_100: Statistics | None


def compute_period_statistics(
    results: Sequence[GameResult], starts: PeriodStarts
) -> PeriodStatistics:
    def compute_statistics_since(start: int) -> Statistics | None:
        return compute_statistics([result for result in results if result.finished_at >= start])

    counted_indices = [index for index, result in enumerate(results) if not result.is_quick_restart]
    first_recent_index = (
        counted_indices[-RECENT_GAME_COUNT] if len(counted_indices) > RECENT_GAME_COUNT else 0
    )
    return PeriodStatistics(
        today=compute_statistics_since(starts.day),
        this_week=compute_statistics_since(starts.week),
        last_100=compute_statistics(results[first_recent_index:]),
    )


class ProgressPoint(TypedDict):
    """The figures over all the games up to some moment."""

    games: int
    win_rate: float
    median_ms: int | None


def compute_progress_points(results: Sequence[GameResult], max_points: int) -> list[ProgressPoint]:
    """Return cumulative statistics at evenly spaced games. The last point covers all `results`."""
    step = math.ceil(len(results) / max_points)
    points, win_count, times = [], 0, []
    for start in range(0, len(results), step):
        chunk = results[start : start + step]
        win_count += sum(result.won for result in chunk)
        times += _list_win_times(chunk)
        game_count = start + len(chunk)
        points.append(
            ProgressPoint(
                games=game_count,
                win_rate=win_count / game_count,
                median_ms=_compute_median_ms(times),
            )
        )
    return points


class RollingPoint(TypedDict):
    """The figures over the `rolling_window` games that end with game number `games`."""

    games: int
    win_rate: float
    median_ms: int | None
    median_speed: float | None  # in 3BV/s


def choose_rolling_window(game_count: int) -> int:
    """Return a window that is long enough to smooth the chart, and short enough to show a trend."""
    fitting = (size for size in _ROLLING_WINDOWS if size * _MIN_WINDOWS_PER_CHART <= game_count)
    return max(fitting, default=_ROLLING_WINDOWS[0])


def compute_rolling_points(
    results: Sequence[GameResult], window_size: int, max_points: int
) -> list[RollingPoint]:
    """Return statistics over evenly spaced windows, the last of which ends with the last game.

    Windows are full, unless `results` has fewer than two windows' worth of games.
    """
    first_end = window_size if len(results) >= 2 * window_size else 1
    step = math.ceil((len(results) - first_end + 1) / max_points)
    points = []
    for end in reversed(range(len(results), first_end - 1, -step)):
        window = results[max(end - window_size, 0) : end]
        speeds = _list_win_speeds(window)
        points.append(
            RollingPoint(
                games=end,
                win_rate=sum(result.won for result in window) / len(window),
                median_ms=_compute_median_ms(_list_win_times(window)),
                median_speed=median(speeds) if speeds else None,
            )
        )
    return points


class TopWin(TypedDict):
    game_id: str
    elapsed_ms: int
    finished_at: int
    bbbv: int | None
    clicks: int


def list_top_wins(results: Iterable[GameResult]) -> list[TopWin]:
    """Return the `TOP_WIN_COUNT` fastest wins. Of equal times, the earlier is first."""
    fastest = heapq.nsmallest(
        TOP_WIN_COUNT, _list_timed_wins(results), key=attrgetter("elapsed_ms")
    )
    return [
        TopWin(
            game_id=win.id,
            elapsed_ms=win.elapsed_ms,
            finished_at=win.finished_at,
            bbbv=win.bbbv,
            clicks=win.clicks,
        )
        for win in fastest
    ]


def _list_timed_wins(results: Iterable[GameResult]) -> list[GameResult]:
    return [result for result in results if result.won and result.has_comparable_time]


def _list_win_times(results: Iterable[GameResult]) -> list[int]:
    return [win.elapsed_ms for win in _list_timed_wins(results)]


def _list_win_speeds(results: Iterable[GameResult]) -> list[float]:
    speeds = (compute_speed(win.bbbv or 0, win.elapsed_ms) for win in _list_timed_wins(results))
    return list(filter(None, speeds))


def _compute_median_ms(times: list[int]) -> int | None:
    return round(median(times)) if times else None
