"""The labels and figures of the history, statistics and leaderboards."""

from app.storage.records.filters import MAX_QUICK_RESTART_CLICKS
from app.storage.records.history_order import HistorySort
from app.storage.records.leaderboard import LeaderboardMetric
from app.web.core import formatting
from app.web.core.i18n import _, ngettext
from app.web.records.schemas import LeaderboardPeriod


def format_metric(metric: LeaderboardMetric) -> str:
    return {
        LeaderboardMetric.TIME: _("Time"),
        LeaderboardMetric.SPEED: "3BV/s",
        LeaderboardMetric.EFFICIENCY: _("Efficiency"),
        LeaderboardMetric.STREAK: _("Win streak"),
    }[metric]


def format_metric_value(metric: LeaderboardMetric, value: float) -> str:
    match metric:
        case LeaderboardMetric.TIME:
            return formatting.format_duration(round(value))
        case LeaderboardMetric.SPEED:
            return format_decimal(value)
        case LeaderboardMetric.EFFICIENCY:
            return f"{value:.0%}"
        case LeaderboardMetric.STREAK:
            return ngettext("%(num)d win", "%(num)d wins", round(value))


def format_period(period: LeaderboardPeriod) -> str:
    return _("This week") if period is LeaderboardPeriod.THIS_WEEK else _("All time")


def format_sort(sort: HistorySort) -> str:
    return {
        HistorySort.DATE: _("Date"),
        HistorySort.TIME: _("Time"),
        HistorySort.SPEED: "3BV/s",
        HistorySort.EFFICIENCY: _("Efficiency"),
        HistorySort.BBBV: "3BV",
        HistorySort.MISTAKES: _("Mistakes"),
    }[sort]


def format_decimal(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def format_efficiency(bbbv_solved: int | None, clicks: int) -> str:
    if bbbv_solved is None or not clicks:
        return "–"
    return format_metric_value(LeaderboardMetric.EFFICIENCY, bbbv_solved / clicks)


def explain_quick_restarts() -> str:
    return _(
        "A game that you abandon after at most %(clicks)d clicks is a quick restart, unless it is "
        "a challenge or the daily board. It is left out of your games and win rate, but it ends a "
        "streak, as every abandoned game does.",
        clicks=MAX_QUICK_RESTART_CLICKS,
    )
