"""Request and response types of history, statistics and leaderboards."""

from enum import StrEnum
from typing import Annotated, TypedDict

from app.engine import PRESETS, HistoryCategory, Level, Mode
from app.services.statistics import (
    PeriodStatistics,
    ProgressPoint,
    RollingPoint,
    Statistics,
    TopWin,
)
from app.storage.records.game_history import EndedGame
from app.storage.records.history_order import HistorySort, SortOrder
from app.storage.records.leaderboard import LeaderboardMetric, LeaderboardRow
from app.web.core.openapi import PageNumber, YesNo, build_enum_meta
from app.web.game.schemas import Preset


class GameFilters(TypedDict, total=False):
    preset: Preset
    mode: Mode
    level: Level
    origin: HistoryCategory


class HistoryFields(GameFilters, total=False):
    sort: HistorySort
    order: SortOrder
    page: PageNumber


class HistoryJson(HistoryFields):
    games: list[EndedGame]
    more: bool


class StatsFields(GameFilters, total=False):
    time_zone: str


class Group(Statistics, PeriodStatistics):
    """The figures for the games on one kind of board."""

    preset: str
    rows: int
    cols: int
    mines: int
    mode: str
    level: str | None
    progress: list[ProgressPoint]
    rolling: list[RollingPoint]
    rolling_window: int
    top_ten: list[TopWin]


class PuzzleRatingPoint(TypedDict):
    """The rating after a number of rated puzzles."""

    games: int
    rating: int


class PuzzleStatistics(TypedDict):
    """`tried` and `solved` count practice puzzles and rated ones. No filter applies."""

    tried: int
    solved: int
    rating: int | None
    rating_history: list[PuzzleRatingPoint]
    rush_runs: int
    rush_best: int


class StatsJson(GameFilters):
    time_zone: str
    groups: list[Group]
    puzzles: PuzzleStatistics


class LeaderboardFilters(TypedDict, total=False):
    preset: Annotated[str, build_enum_meta(*PRESETS)]
    mode: Mode
    level: Level
    metric: LeaderboardMetric


class BoardFilters(LeaderboardFilters, total=False):
    bots: YesNo


class LeaderboardJson(LeaderboardFilters):
    bots: bool
    all_time: list[LeaderboardRow]
    this_week: list[LeaderboardRow]
    name: str | None  # the requesting player's nickname


class LeaderboardPeriod(StrEnum):
    ALL_TIME = "all-time"
    THIS_WEEK = "this-week"


class OverviewFields(TypedDict, total=False):
    period: LeaderboardPeriod


class OverviewEntry(TypedDict):
    """A leaderboard that lists at least one player."""

    preset: str
    mode: str
    level: str | None
    metric: LeaderboardMetric
    leader: str
    value: float
    your_place: int | None


class OverviewJson(TypedDict):
    period: LeaderboardPeriod
    leaderboards: list[OverviewEntry]
    name: str | None  # the requesting player's nickname
