"""The metrics that are read from the database and the backup directory at each scrape."""

import logging
from collections.abc import Iterator
from importlib.metadata import version

from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from app.clock import HOUR_MS, now_ms
from app.storage import scheduled_backups, site_totals
from app.storage.database import Database
from app.storage.errors import DatabaseUnavailableError, UnusableDatabaseError

ACTIVE_PLAYER_WINDOW_MS = 5 * 60 * 1000
logger = logging.getLogger(__name__)


class SiteCollector(Collector):
    def __init__(self, database: Database, backup_directory: str | None, site_id: str) -> None:
        self._database = database
        self._backup_directory = backup_directory
        self._site_id = site_id
        self._version = version("minesweeper-web")

    def collect(self) -> Iterator[Metric]:
        yield InfoMetricFamily("minesweeper_build", "The release.", {"version": self._version})
        try:
            database_metrics = list(self._collect_database_metrics())
        except (DatabaseUnavailableError, UnusableDatabaseError) as error:
            # The request metrics matter most in an outage.
            logger.warning("Cannot read the database for metrics: %s", error)
            database_metrics = []
        yield from database_metrics
        yield GaugeMetricFamily(
            "minesweeper_database_up", "1 if the database could be read.", bool(database_metrics)
        )
        if self._backup_directory:
            backup = scheduled_backups.find_latest_backup(self._backup_directory, self._site_id)
            yield GaugeMetricFamily(
                "minesweeper_last_backup_timestamp_seconds",
                "When the latest daily backup was made, or 0 if there is none.",
                backup.created_at / 1000 if backup else 0,
            )

    def _collect_database_metrics(self) -> Iterator[Metric]:
        now = now_ms()
        with self._database.read() as connection:
            totals = site_totals.read_totals(connection, now, now - ACTIVE_PLAYER_WINDOW_MS)
            game_counts = site_totals.count_recent_games(connection, now - HOUR_MS)
        for name, description, value in (
            ("players", "Stored players.", totals.player_count),
            ("accounts", "Players who have a password.", totals.account_count),
            ("active_players", "Players with a change in the last 5 minutes.", totals.active_count),
            ("games", "Stored games that have ended.", totals.game_count),
            ("open_reports", "Reported names that await an admin.", totals.report_count),
            ("open_races", "Races and challenges that have not closed.", totals.open_race_count),
            ("pending_reviews", "Games that await their mistake count.", totals.review_count),
            ("database_size_bytes", "The size of the database.", totals.size_bytes),
        ):
            yield GaugeMetricFamily(f"minesweeper_{name}", description, value)
        games = GaugeMetricFamily(
            "minesweeper_recent_games",
            "Games that ended in the last hour.",
            labels=("preset", "outcome"),
        )
        for labels, game_count in game_counts.items():
            games.add_metric(labels, game_count)
        yield games
