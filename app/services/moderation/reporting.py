"""File reports of names and titles, and list or dismiss them."""

from collections import defaultdict
from typing import NamedTuple
from unicodedata import category

from app.clock import DAY_MS, now_ms
from app.services.errors import PlayerNotFoundError
from app.services.moderation import errors
from app.services.moderation.moderator import Moderator
from app.services.races.management import compute_participant_key
from app.services.races.standings import filter_visible_standings, list_standings
from app.storage import Connection
from app.storage.accounts import players
from app.storage.database import Database
from app.storage.moderation import action_log, reports, search
from app.storage.moderation.action_log import ActionKind, ModerationAction
from app.storage.moderation.reports import OpenReport, ReportKind, ReportSubject
from app.storage.races.challenges import Challenge
from app.storage.rooms.store import Room
from app.storage.sessions import SessionContext, SessionUpdate

MAX_REASON_LENGTH = 200
MAX_REPORTS_PER_DAY = 20  # for each reporter
MAX_OPEN_REPORTS_PER_SUBJECT = 20
MAX_OPEN_REPORTS = 2000
TITLE_KEY = "title"


class ReportChoice(NamedTuple):
    label: str  # as the race displays it
    subject: ReportSubject


def get_nickname_subject(database: Database, name: str) -> ReportSubject:
    """Raise `PlayerNotFoundError` for a hidden player, as for a nickname that nobody has."""
    with database.read() as connection:
        player_id = players.find_name_owner(connection, name)
        player = players.get_player(connection, player_id)
    if player_id is None or player.name is None or player.unlisted:
        raise PlayerNotFoundError
    return ReportSubject(ReportKind.NICKNAME.value, player_id, player.name)


def get_race_choices(database: Database, challenge: Challenge) -> dict[str, ReportChoice]:
    """Return the race's title under `TITLE_KEY`, and its visible names by participant key."""
    choices = {}
    if challenge.title and challenge.maker_id:
        subject = ReportSubject(
            ReportKind.RACE_TITLE.value, challenge.maker_id, challenge.title, challenge.code
        )
        choices[TITLE_KEY] = ReportChoice(challenge.title, subject)
    for standing in filter_visible_standings(list_standings(database, challenge, now_ms()), None):
        entry = standing.entry
        if entry.name is None:
            continue
        if entry.nickname and (entry.uses_nickname or entry.name == entry.nickname):
            subject = ReportSubject(ReportKind.NICKNAME.value, entry.player_id, entry.nickname)
        else:
            subject = ReportSubject(ReportKind.RACE_NAME.value, entry.player_id, entry.name)
        key = compute_participant_key(challenge.code, entry.player_id)
        choices[key] = ReportChoice(entry.name, subject)
    return choices


def get_room_choices(database: Database, room: Room) -> dict[str, ReportChoice]:
    """Return the room's title under `TITLE_KEY`, and its visible names by member number."""
    subjects = {}
    if room.title and room.maker_id:
        kind = ReportKind.ROOM_TITLE.value
        subjects[TITLE_KEY] = ReportSubject(kind, room.maker_id, room.title, room=room.code)
    with database.read() as connection:
        for member in room.members:
            if member.name and not member.is_hidden:
                player_id, name = member.player_id, member.name
                subjects[str(member.number)] = (
                    ReportSubject(ReportKind.NICKNAME.value, player_id, name)
                    if name == players.get_player(connection, player_id).name
                    else ReportSubject(ReportKind.ROOM_NAME.value, player_id, name, room=room.code)
                )
    return {key: ReportChoice(subject.text, subject) for key, subject in subjects.items()}


def file_report(context: SessionContext, subject: ReportSubject, raw_reason: str) -> SessionUpdate:
    """Store a report, unless it repeats the reporter's own or the subject has enough of them."""
    reason, reporter_id = _normalize_reason(raw_reason), context.player_id
    if subject.player_id == reporter_id:
        raise errors.SelfReportError

    def add_unique_report(connection: Connection) -> None:
        now = now_ms()
        if not search.has_player(connection, subject.player_id):
            raise PlayerNotFoundError
        if reports.has_reported(connection, reporter_id, subject):
            return
        if reports.count_open_reports(connection, subject) >= MAX_OPEN_REPORTS_PER_SUBJECT:
            return
        daily_count = reports.count_reports_since(connection, reporter_id, now - DAY_MS)
        if daily_count >= MAX_REPORTS_PER_DAY:
            raise errors.TooManyReportsError(MAX_REPORTS_PER_DAY)
        if reports.count_open_reports(connection) >= MAX_OPEN_REPORTS:
            raise errors.ReportQueueFullError
        reports.add_report(connection, reporter_id, subject, reason, now)

    return SessionUpdate(context.state, [add_unique_report], subject.player_id)


def _normalize_reason(raw_reason: str) -> str | None:
    reason = " ".join(raw_reason.split())
    if len(reason) > MAX_REASON_LENGTH or "Cc" in map(category, reason):
        raise errors.InvalidReasonError(MAX_REASON_LENGTH)
    return reason or None


def list_report_groups(connection: Connection) -> list[list[OpenReport]]:
    """Group the open reports by subject. The most reported is first, and then the oldest."""
    by_subject = defaultdict(list)
    for report in reports.list_open_reports(connection):
        by_subject[report.subject].append(report)
    return sorted(by_subject.values(), key=len, reverse=True)


def dismiss_report(moderator: Moderator, report_id: str) -> str | None:
    """Dismiss all reports of that report's subject. Return the log entry's id if any was open."""
    with moderator.database.read() as connection:
        subject = reports.find_subject(connection, report_id)
    if subject is None:
        raise errors.ReportNotFoundError
    with moderator.begin_action(subject.player_id) as connection:
        if not reports.count_open_reports(connection, subject):
            return None
        action = ModerationAction(
            ActionKind.DISMISS_REPORT, subject.player_id, subject.challenge, subject.text
        )
        entry_id = action_log.add_entry(connection, moderator.admin_id, action)
        reports.dismiss_reports(connection, subject, entry_id)
        return entry_id
