"""Counts over the whole site, for monitoring."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, ScalarSelect, Table, distinct, func, select

from app.engine import PRESETS
from app.storage.games.results import Outcome
from app.storage.moderation import reports, site_statistics
from app.storage.races.challenges import DAILY_PREFIX
from app.storage.sessions import LIFETIME_MS
from app.storage.tables import accounts, challenges, games, recounts, sessions


class SiteTotals(NamedTuple):
    account_count: int
    active_count: int
    open_race_count: int
    review_count: int
    player_count: int
    game_count: int
    report_count: int
    size_bytes: int


def read_totals(connection: Connection, now: int, active_since: int) -> SiteTotals:
    # Each change of a session moves its expiry to `LIFETIME_MS` after that change.
    is_active = sessions.c.expires_at >= active_since + LIFETIME_MS
    is_race = ~challenges.c.code.startswith(DAILY_PREFIX)
    query = select(
        _count_rows(accounts),
        select(func.count(distinct(sessions.c.player_id))).where(is_active).scalar_subquery(),
        _count_rows(challenges, challenges.c.closes_at > now, is_race),
        _count_rows(recounts),
    )
    account_count, active_count, open_race_count, review_count = connection.execute(query).one()
    return SiteTotals(
        account_count,
        active_count,
        open_race_count,
        review_count,
        player_count=site_statistics.count_players(connection),
        game_count=site_statistics.count_games(connection),
        report_count=reports.count_open_subjects(connection),
        size_bytes=site_statistics.get_database_size(connection),
    )


def count_recent_games(connection: Connection, since: int) -> dict[tuple[str, str], int]:
    """Count the games that ended after `since` by preset and outcome, including the zeros."""
    query = select(games.c.preset, games.c.outcome, func.count()).group_by("preset", "outcome")
    query = query.where(games.c.finished_at > since)
    zeros = {(preset, outcome.value): 0 for preset in (*PRESETS, "custom") for outcome in Outcome}
    return zeros | {(preset, outcome): n for preset, outcome, n in connection.execute(query)}


def _count_rows(table: Table, *conditions: Any) -> ScalarSelect[int]:
    return select(func.count()).select_from(table).where(*conditions).scalar_subquery()
