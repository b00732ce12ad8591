"""The daily boards as one player's calendar: the streak, this week, and the archive."""

from datetime import date, timedelta
from typing import NamedTuple

from app.clock import DAY_MS, now_ms
from app.engine import Level
from app.services.races import daily
from app.storage.games.results import Outcome
from app.storage.races import dailies
from app.storage.races.dailies import DayResult
from app.web.core.request_context import get_database, session

_WEEKS_PER_PAGE = 5
_PRECEDENCE = (Outcome.WON, Outcome.LOST, Outcome.ABANDONED, None)  # best first


class Day(NamedTuple):
    date: date
    code: str
    level: Level
    result: DayResult | None
    is_available: bool  # today's board, or one in the archive


class Calendar:
    def __init__(self, day_count: int = 7) -> None:
        """Games from the archive are included for the boards of the last `day_count` days."""
        now = now_ms()
        self.today, self.ms_until_next_board = daily.get_utc_day(now), DAY_MS - now % DAY_MS
        self._results: dict[str, DayResult] = {}
        archive_outcomes = []
        if player_id := session.player_id:
            since_ms = now - day_count * DAY_MS
            with get_database().read() as connection:
                self._results = dailies.get_daily_results(connection, player_id)
                archive_outcomes = dailies.list_archive_outcomes(connection, player_id, since_ms)
        played_days = {
            day
            for code, (outcome, is_late) in self._results.items()
            if outcome in (Outcome.WON, Outcome.LOST)
            and not is_late
            and (day := daily.parse_daily_code(code))
        }
        self.streak = daily.compute_streak(played_days, self.today)
        for code, outcome in archive_outcomes:
            previous = self._results.get(code)
            if previous is None or _PRECEDENCE.index(outcome) < _PRECEDENCE.index(previous.outcome):
                self._results[code] = DayResult(outcome, is_late=True)

    def get_day(self, days_ago: int) -> Day:
        day = self.today - timedelta(days_ago)
        code, is_available = daily.format_daily_code(day), 0 <= days_ago <= daily.ARCHIVE_DAYS
        return Day(day, code, daily.get_daily_level(day), self._results.get(code), is_available)

    def get_week(self, weeks_ago: int = 0) -> list[Day]:
        days_since_monday = 7 * weeks_ago + self.today.weekday()
        return [self.get_day(days_since_monday - weekday) for weekday in range(7)]

    def list_page_weeks(self, page_number: int) -> list[list[Day]]:
        """List the archive weeks on page `page_number` (1-based), newest first."""
        first_week = (page_number - 1) * _WEEKS_PER_PAGE
        week_offsets = range(
            first_week, min(first_week + _WEEKS_PER_PAGE, daily.ARCHIVE_DAYS // 7 + 2)
        )
        return [
            week
            for week in map(self.get_week, week_offsets)
            if any(day.is_available for day in week)
        ]
