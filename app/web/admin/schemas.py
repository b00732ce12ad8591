"""Request and response types of the admin console and of reports."""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from app.services.moderation.reporting import MAX_REASON_LENGTH
from app.storage.moderation.action_log import ActionKind
from app.storage.moderation.managed_rooms import ManagedRoom
from app.storage.moderation.reports import ReportKind
from app.storage.moderation.search import ManagedPlayer, ManagedRace, ManagedResult, PlayerGroup
from app.storage.moderation.site_statistics import DayActivity
from app.web.core.openapi import PageFields
from app.web.core.request_params import MAX_NAME_LENGTH, MAX_TITLE_LENGTH


class DashboardFields(TypedDict, total=False):
    days: Annotated[int, Meta(ge=1, le=365)]


class PlayerSearchFields(PageFields, total=False):
    q: Annotated[str, Meta(description="Part of a name, or the link of a replay or a race.")]
    group: PlayerGroup


class AdminNameFields(TypedDict):
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]


class AdminDeletionFields(TypedDict):
    confirm: Literal["yes"]


class TitleFields(TypedDict, total=False):
    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]


class ReportFields(TypedDict, total=False):
    reason: Annotated[str, Meta(max_length=MAX_REASON_LENGTH)]


class RaceReportFields(ReportFields):
    key: Annotated[str, Meta(description="A participant's key, or `title`.")]


class BackupJson(TypedDict):
    created_at: int
    size_bytes: int


class DashboardJson(TypedDict):
    player_count: int
    game_count: int
    open_race_count: int
    open_report_count: int
    database_bytes: int
    last_backup: BackupJson | None
    activity: list[DayActivity]


class LogEntryJson(TypedDict):
    """`player_id` is null once that player is deleted, and so are the names in the entry."""

    id: str
    created_at: int
    kind: ActionKind
    admin_name: str | None
    from_shell: bool
    player_id: str | None
    player_name: str | None
    target_id: str | None
    old_text: str | None
    new_text: str | None
    is_undo: bool
    is_undone: bool
    can_undo: bool


class LogJson(TypedDict):
    entries: list[LogEntryJson]
    more: bool


class ModerationJson(TypedDict):
    """`entry` is null if the request changed nothing."""

    entry: LogEntryJson | None


class IssuedLinkJson(TypedDict):
    link: str


class PlayerSearchJson(TypedDict):
    players: list[ManagedPlayer]
    more: bool
    result: ManagedResult | None
    race: ManagedRace | None


class ManagedPlayerJson(TypedDict):
    player: ManagedPlayer
    race_names: list[str]
    races: list[ManagedRace]
    results: list[ManagedResult]
    more: bool
    entries: list[LogEntryJson]


class OpenRacesJson(TypedDict):
    races: list[ManagedRace]
    more: bool


class ManagedParticipant(TypedDict):
    player_id: str
    name: str | None
    hidden: bool
    result_id: str | None
    outcome: str | None
    elapsed_ms: int | None
    bbbv_solved: int | None


class ManagedRaceJson(TypedDict):
    race: ManagedRace
    is_open: bool
    participants: list[ManagedParticipant]
    more: bool


class OpenRoomsJson(TypedDict):
    rooms: list[ManagedRoom]
    more: bool


class ManagedMember(TypedDict):
    player_id: str
    name: str | None
    hidden: bool
    maker: bool
    has_room_name: bool


class ManagedRoomJson(TypedDict):
    code: str
    title: str | None
    is_open: bool
    members: list[ManagedMember]


class ReporterJson(TypedDict):
    player_id: str
    name: str | None
    reason: str | None
    created_at: int


class QueuedReportJson(TypedDict):
    """All the open reports of one name or title."""

    id: str
    kind: ReportKind
    text: str
    player_id: str
    challenge: str | None
    room: str | None
    reporters: list[ReporterJson]


class ReportQueueJson(TypedDict):
    reports: list[QueuedReportJson]
    more: bool


class ReportableJson(TypedDict):
    key: NotRequired[str]
    kind: ReportKind
    text: str


class RaceReportablesJson(TypedDict):
    choices: list[ReportableJson]
