"""Convert stored values to the console's response types, which its templates also show."""

from app.services.moderation import undo
from app.services.races.standings import Standing
from app.storage import Connection
from app.storage.moderation.action_log import LogEntry
from app.storage.moderation.reports import OpenReport, ReportKind
from app.web.admin.schemas import LogEntryJson, ManagedParticipant, QueuedReportJson, ReporterJson


def build_entry_json(connection: Connection, entry: LogEntry) -> LogEntryJson:
    return LogEntryJson(
        id=entry.id,
        created_at=entry.created_at,
        kind=entry.action.kind,
        admin_name=entry.admin_name,
        from_shell=entry.from_shell,
        player_id=entry.action.player_id,
        player_name=entry.player_name,
        target_id=entry.action.target_id,
        old_text=entry.action.old_text,
        new_text=entry.action.new_text,
        is_undo=entry.is_undo,
        is_undone=entry.is_undone,
        can_undo=undo.can_undo(connection, entry),
    )


def build_report_json(group: list[OpenReport]) -> QueuedReportJson:
    subject = group[0].subject
    return QueuedReportJson(
        id=group[0].id,
        kind=ReportKind(subject.kind),
        text=subject.text,
        player_id=subject.player_id,
        challenge=subject.challenge,
        room=subject.room,
        reporters=[
            ReporterJson(
                player_id=report.reporter_id,
                name=report.reporter_name,
                reason=report.reason,
                created_at=report.created_at,
            )
            for report in group
        ],
    )


def build_participant_json(standing: Standing) -> ManagedParticipant:
    entry = standing.entry
    return ManagedParticipant(
        player_id=entry.player_id,
        name=entry.name,
        hidden=entry.unlisted,
        result_id=entry.game_id if entry.outcome else None,
        outcome=entry.outcome,
        elapsed_ms=entry.elapsed_ms,
        bbbv_solved=entry.bbbv_solved,
    )
