"""Queries for players' reports of names and titles.

A report is open while its text is on display and no admin has dismissed it. That is computed on
each read, so a rename closes the reports of the old name, and undoing the rename reopens them.
"""

from enum import StrEnum
from typing import NamedTuple, TypedDict, cast

from sqlalchemy import Connection, and_, delete, exists, func, insert, or_, select, update

from app.clock import DAY_MS
from app.storage.accounts.names import get_name_key
from app.storage.tables import challenges, entrants, players, reports
from app.storage.tables.coop import room_members, rooms
from app.storage.tokens import generate_id

REPORT_TTL_MS = 90 * DAY_MS


class ReportKind(StrEnum):
    NICKNAME = "nickname"
    RACE_NAME = "race-name"
    RACE_TITLE = "race-title"
    ROOM_NAME = "room-name"
    ROOM_TITLE = "room-title"


class ReportSubject(NamedTuple):
    kind: str  # a value of `ReportKind`
    player_id: str  # the author of `text`
    text: str
    challenge: str | None = None  # set only for a race's title
    room: str | None = None


class OpenReport(NamedTuple):
    subject: ReportSubject
    id: str
    created_at: int
    reason: str | None
    reporter_id: str
    reporter_name: str | None


class ReportReceived(TypedDict):
    kind: ReportKind
    text: str
    challenge: str | None
    room: str | None
    created_at: int


class ReportMade(ReportReceived):
    reason: str | None


_SUBJECT_COLUMNS = reports.c[ReportSubject._fields]
_IS_AUTHOR_VISIBLE = and_(players.c.id == reports.c.player_id, ~players.c.unlisted)
_IS_ON_DISPLAY = {
    ReportKind.NICKNAME: exists().where(_IS_AUTHOR_VISIBLE, players.c.name == reports.c.text),
    ReportKind.RACE_NAME: exists().where(
        _IS_AUTHOR_VISIBLE, entrants.c.player_id == players.c.id, entrants.c.name == reports.c.text
    ),
    ReportKind.RACE_TITLE: exists().where(
        challenges.c.code == reports.c.challenge, challenges.c.title == reports.c.text
    ),
    ReportKind.ROOM_NAME: exists().where(
        _IS_AUTHOR_VISIBLE,
        room_members.c.room == reports.c.room,
        room_members.c.player_id == players.c.id,
        room_members.c.name == reports.c.text,
        room_members.c.nickname.is_not_distinct_from(players.c.name),  # A rename replaces it.
    ),
    ReportKind.ROOM_TITLE: exists().where(
        rooms.c.code == reports.c.room, rooms.c.title == reports.c.text
    ),
}
_IS_OPEN = and_(
    reports.c.dismissal_id.is_(None),
    or_(*(and_(reports.c.kind == kind.value, shown) for kind, shown in _IS_ON_DISPLAY.items())),
)


def add_report(
    connection: Connection, reporter_id: str, subject: ReportSubject, reason: str | None, now: int
) -> None:
    row = {"id": generate_id(), "created_at": now, "reporter_id": reporter_id, "reason": reason}
    connection.execute(insert(reports), row | subject._asdict())


def respell_reported_name(
    connection: Connection, kind: ReportKind, player_id: str, name: str, room: str | None = None
) -> None:
    """Give the spelling `name` to the player's reports of a name with the same key.

    Call it after a rename, so that a change of case or spacing leaves those reports open.
    """
    subject = {"kind": kind.value, "player_id": player_id, "room": room}
    texts = connection.scalars(select(reports.c.text).filter_by(**subject).distinct()).all()
    if variants := [text for text in texts if get_name_key(text) == get_name_key(name)]:
        statement = update(reports).filter_by(**subject).where(reports.c.text.in_(variants))
        connection.execute(statement.values(text=name))


def has_reported(connection: Connection, reporter_id: str, subject: ReportSubject) -> bool:
    query = select(reports.c.id).filter_by(reporter_id=reporter_id, **subject._asdict())
    return connection.scalar(query.limit(1)) is not None


def count_reports_since(connection: Connection, reporter_id: str, since: int) -> int:
    query = select(func.count()).where(
        reports.c.reporter_id == reporter_id, reports.c.created_at > since
    )
    return connection.execute(query).scalar_one()


def count_open_reports(connection: Connection, subject: ReportSubject | None = None) -> int:
    """Count the open reports of `subject`, or all of them if it is None."""
    query = select(func.count()).select_from(reports).where(_IS_OPEN)
    return connection.execute(query.filter_by(**subject._asdict() if subject else {})).scalar_one()


def count_open_subjects(connection: Connection) -> int:
    subjects = select(*_SUBJECT_COLUMNS).where(_IS_OPEN).distinct().subquery()
    return connection.execute(select(func.count()).select_from(subjects)).scalar_one()


def list_open_reports(connection: Connection) -> list[OpenReport]:
    """List the open reports, oldest first."""
    reporters = players.alias("reporters")
    query = (
        select(*_SUBJECT_COLUMNS, *reports.c["id", "created_at", "reason", "reporter_id"])
        .add_columns(reporters.c.name)
        .join(reporters, reporters.c.id == reports.c.reporter_id)
        .where(_IS_OPEN)
        .order_by(reports.c.created_at, reports.c.id)
    )
    field_count = len(ReportSubject._fields)
    return [
        OpenReport(ReportSubject(*row[:field_count]), *row[field_count:])
        for row in connection.execute(query)
    ]


def find_subject(connection: Connection, report_id: str) -> ReportSubject | None:
    row = connection.execute(select(*_SUBJECT_COLUMNS).where(reports.c.id == report_id)).first()
    return None if row is None else ReportSubject(*row)


def dismiss_reports(connection: Connection, subject: ReportSubject, dismissal_id: str) -> None:
    statement = update(reports).filter_by(dismissal_id=None, **subject._asdict())
    connection.execute(statement.values(dismissal_id=dismissal_id))


def has_dismissed_reports(connection: Connection, dismissal_id: str) -> bool:
    return bool(connection.scalar(select(exists().where(reports.c.dismissal_id == dismissal_id))))


def reopen_reports(connection: Connection, dismissal_id: str) -> None:
    statement = update(reports).filter_by(dismissal_id=dismissal_id)
    connection.execute(statement.values(dismissal_id=None))


def list_reports_made(connection: Connection, player_id: str) -> list[ReportMade]:
    query = select(*reports.c[*ReportMade.__annotations__]).filter_by(reporter_id=player_id)
    rows = connection.execute(query.order_by(reports.c.created_at))
    return [cast(ReportMade, row._asdict()) for row in rows]


def list_reports_received(connection: Connection, player_id: str) -> list[ReportReceived]:
    """Omit the reporter and their reason, which could identify them."""
    query = select(*reports.c[*ReportReceived.__annotations__]).filter_by(player_id=player_id)
    rows = connection.execute(query.order_by(reports.c.created_at))
    return [cast(ReportReceived, row._asdict()) for row in rows]


def merge_reports(connection: Connection, source_id: str, target_id: str) -> None:
    """Reassign the reports by and about `source_id`, without duplicates or self-reports."""
    for column in reports.c["reporter_id", "player_id"]:
        connection.execute(update(reports).where(column == source_id).values({column: target_id}))
    connection.execute(delete(reports).filter_by(reporter_id=target_id, player_id=target_id))
    others = reports.alias()
    is_duplicate = exists().where(
        others.c.reporter_id == reports.c.reporter_id,
        *(others.c[column.name].is_not_distinct_from(column) for column in _SUBJECT_COLUMNS),
        others.c.id < reports.c.id,
    )
    connection.execute(delete(reports).filter_by(reporter_id=target_id).where(is_duplicate))


def delete_player_reports(connection: Connection, player_id: str) -> None:
    """Delete the reports by the player, and those about them."""
    is_involved = or_(reports.c.reporter_id == player_id, reports.c.player_id == player_id)
    connection.execute(delete(reports).where(is_involved))
