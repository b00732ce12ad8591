"""The admin console's dashboard, report queue and log."""

from flask import current_app
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.services.moderation import reporting, undo
from app.storage.moderation import action_log, reports, search, site_statistics
from app.storage.scheduled_backups import find_latest_backup
from app.storage.site import get_or_create_site_id
from app.web.admin import presenters, responses
from app.web.admin.access import get_moderator
from app.web.admin.schemas import (
    BackupJson,
    DashboardFields,
    DashboardJson,
    LogJson,
    ModerationJson,
    ReportQueueJson,
)
from app.web.core import quotas
from app.web.core.openapi import PageFields, api
from app.web.core.request_context import get_database
from app.web.core.request_params import read_fields

routes = responses.create_blueprint("admin", __name__)

_DEFAULT_DAY_COUNT = 30


@routes.get("", strict_slashes=False)
@api("admin_dashboard", DashboardJson, request_type=DashboardFields)
def show_dashboard() -> ResponseReturnValue:
    """Show the site's totals, and its activity on each of the last `days` days."""
    day_count, now = read_fields(DashboardFields).get("days", _DEFAULT_DAY_COUNT), now_ms()
    quotas.acquire_cpu_slot()
    last_backup = _find_last_backup()
    with get_database().read() as connection:
        dashboard = DashboardJson(
            player_count=site_statistics.count_players(connection),
            game_count=site_statistics.count_games(connection),
            open_race_count=search.count_open_races(connection, now),
            open_report_count=reports.count_open_subjects(connection),
            database_bytes=site_statistics.get_database_size(connection),
            last_backup=last_backup,
            activity=site_statistics.list_daily_activity(connection, now, day_count),
        )
    return responses.build_page_response(
        "admin/dashboard.html", dashboard, is_sqlite=get_database().is_sqlite
    )


def _find_last_backup() -> BackupJson | None:
    if not (directory := current_app.config["BACKUP_DIR"]):
        return None
    backup = find_latest_backup(directory, get_or_create_site_id(get_database()))
    if backup is None:
        return None
    return BackupJson(created_at=backup.created_at, size_bytes=backup.size_bytes)


@routes.get("/reports")
@api("admin_reports", ReportQueueJson, request_type=PageFields)
def list_reports() -> ResponseReturnValue:
    """List the reported names and titles that are still on display."""
    with get_database().read() as connection:
        groups, has_more = responses.slice_page(reporting.list_report_groups(connection))
    queue = ReportQueueJson(reports=list(map(presenters.build_report_json, groups)), more=has_more)
    return responses.build_page_response("admin/reports.html", queue)


@routes.post("/reports/<id:report_id>/dismiss")
@api("admin_dismiss_report", ModerationJson)
def dismiss_report(report_id: str) -> ResponseReturnValue:
    """Dismiss the open reports of a name or a title."""
    return responses.build_action_response(reporting.dismiss_report(get_moderator(), report_id))


@routes.get("/log")
@api("admin_log", LogJson, request_type=PageFields)
def show_log() -> ResponseReturnValue:
    """List the moderation actions, newest first."""
    with get_database().read() as connection:
        entries, has_more = responses.fetch_page(
            lambda limit, offset: action_log.list_entries(connection, None, limit, offset)
        )
        entries_json = [presenters.build_entry_json(connection, entry) for entry in entries]
    log = LogJson(entries=entries_json, more=has_more)
    return responses.build_page_response("admin/log.html", log)


@routes.post("/log/<id:entry_id>/undo")
@api("admin_undo", ModerationJson)
def undo_action(entry_id: str) -> ResponseReturnValue:
    """Undo a logged action."""
    return responses.build_action_response(undo.undo_action(get_moderator(), entry_id))
