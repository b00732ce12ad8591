"""What a host runs a site with: daily backups, metrics, and a warning about an unfit server."""

from flask import Flask, current_app, request

from app.storage.database import Database
from app.web.core import background
from app.web.system import daily_backups


def init_app(app: Flask, database: Database) -> None:
    daily_backups.init_app(app, database)
    background.call_on_first_request(app, _warn_about_sync_worker)
    if app.config["METRICS_TOKEN"]:
        from app.web.system import metrics  # Other sites skip the time and memory of this import.

        metrics.init_app(app, database)


def _warn_about_sync_worker() -> None:
    """Outside a checkout, gunicorn finds no gunicorn.conf.py and uses its default worker."""
    is_gunicorn = request.environ.get("SERVER_SOFTWARE", "").startswith("gunicorn")
    if is_gunicorn and not request.environ["wsgi.multithread"]:
        current_app.logger.warning(
            "This gunicorn worker serves one request at a time, as the default sync worker does, "
            "so one idle connection can block the site. Run `minesweeper serve` instead."
        )
