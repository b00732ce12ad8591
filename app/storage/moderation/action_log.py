"""Queries for the log of moderation actions."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Any, NamedTuple, TypedDict

import msgspec
from sqlalchemy import Connection, Row, exists, func, insert, select, update

from app.clock import DAY_MS, now_ms
from app.storage.tables import moderation_actions as actions
from app.storage.tables import players
from app.storage.tokens import generate_id

ENTRY_TTL_MS = 365 * DAY_MS
_ADVISORY_LOCK_KEY = 1 << 32  # above the CRC-32 keys of `challenges.lock_series`
_PERSONAL_COLUMNS = ("player_id", "target_id", "old_text", "new_text", "race_names")

_admins = players.alias("admins")
_SELECT_ENTRIES = (
    select(actions, players.c.name.label("player_name"), _admins.c.name.label("admin_name"))
    .outerjoin(players, players.c.id == actions.c.player_id)
    .outerjoin(_admins, _admins.c.id == actions.c.admin_id)
    .order_by(actions.c.created_at.desc())
)


class ActionKind(StrEnum):
    RENAME_PLAYER = "rename-player"
    ERASE_RACE_NAME = "erase-race-name"
    HIDE_PLAYER = "hide-player"
    UNHIDE_PLAYER = "unhide-player"
    LABEL_BOT = "label-bot"
    UNLABEL_BOT = "unlabel-bot"
    CREATE_RECOVERY_LINK = "create-recovery-link"
    DELETE_PLAYER = "delete-player"
    GRANT_ADMIN = "grant-admin"
    REVOKE_ADMIN = "revoke-admin"
    HIDE_RESULT = "hide-result"
    UNHIDE_RESULT = "unhide-result"
    RETITLE_RACE = "retitle-race"
    CLOSE_RACE = "close-race"
    RETITLE_ROOM = "retitle-room"
    CLOSE_ROOM = "close-room"
    ERASE_ROOM_NAME = "erase-room-name"
    DISMISS_REPORT = "dismiss-report"


class ModerationAction(NamedTuple):
    kind: ActionKind
    player_id: str | None  # For a race, its owner. None once the player is deleted.
    target_id: str | None = None  # a game's id, or the code of a challenge or a room
    old_text: str | None = None
    new_text: str | None = None
    race_names: Mapping[str, str] | None = None  # the names that it erased, by challenge code


class LogEntry(NamedTuple):
    action: ModerationAction
    id: str
    created_at: int
    admin_id: str | None
    from_shell: bool
    is_undo: bool
    is_undone: bool
    player_name: str | None
    admin_name: str | None


class ActionTaken(TypedDict):
    kind: ActionKind
    created_at: int
    is_undo: bool


class ActionReceived(ActionTaken):
    target_id: str | None
    old_text: str | None
    new_text: str | None
    race_names: dict[str, str]


def lock_log(connection: Connection) -> None:
    """Serialize moderation actions until the commit. Take this lock before any other."""
    if connection.dialect.name != "sqlite":  # Its write transactions already exclude each other.
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK_KEY)))


def add_entry(
    connection: Connection, admin_id: str | None, action: ModerationAction, *, is_undo: bool = False
) -> str:
    """Log `action` and return the entry's id. `admin_id` is None for a shell command.

    The caller must hold `lock_log`.
    """
    entry_id, latest_ms = generate_id(), connection.scalar(select(func.max(actions.c.created_at)))
    row = action._asdict() | {
        "id": entry_id,
        "created_at": max(now_ms(), (latest_ms or 0) + 1),
        "kind": action.kind.value,
        "admin_id": admin_id,
        "from_shell": admin_id is None,
        "race_names": msgspec.json.encode(action.race_names or {}).decode(),
        "is_undo": is_undo,
        "is_undone": False,
    }
    connection.execute(insert(actions), row)
    return entry_id


def mark_undone(connection: Connection, entry_id: str) -> None:
    connection.execute(update(actions).filter_by(id=entry_id).values(is_undone=True))


def find_entry(connection: Connection, entry_id: str) -> LogEntry | None:
    row = connection.execute(_SELECT_ENTRIES.where(actions.c.id == entry_id)).first()
    return None if row is None else _decode_entry(row)


def list_entries(
    connection: Connection, player_id: str | None, limit: int | None, offset: int = 0
) -> list[LogEntry]:
    """List the entries about `player_id`, or all of them if it is None, newest first."""
    query = _SELECT_ENTRIES.limit(limit).offset(offset)
    if player_id is not None:
        query = query.where(actions.c.player_id == player_id)
    return [_decode_entry(row) for row in connection.execute(query)]


def _decode_entry(row: Row[*tuple[Any, ...]]) -> LogEntry:
    columns = row._asdict()
    columns["kind"] = ActionKind(row.kind)
    columns["race_names"] = msgspec.json.decode(row.race_names or "{}")
    action = ModerationAction(*(columns.pop(name) for name in ModerationAction._fields))
    return LogEntry(action, **columns)


def has_later_entry(connection: Connection, entry: LogEntry, kinds: Collection[ActionKind]) -> bool:
    """Return whether an action of one of `kinds`, not undone, followed `entry` on its target."""
    is_later = exists().where(
        actions.c.player_id == entry.action.player_id,
        actions.c.target_id == entry.action.target_id,
        actions.c.kind.in_([kind.value for kind in kinds]),
        actions.c.created_at > entry.created_at,
        ~actions.c.is_undo,
        ~actions.c.is_undone,
    )
    return bool(connection.scalar(select(is_later)))


def list_actions_received(connection: Connection, player_id: str) -> list[ActionReceived]:
    """List the actions about a player for their export, which must not identify the admin."""
    return [
        ActionReceived(
            kind=entry.action.kind,
            created_at=entry.created_at,
            is_undo=entry.is_undo,
            target_id=entry.action.target_id,
            old_text=entry.action.old_text,
            new_text=entry.action.new_text,
            race_names=dict(entry.action.race_names or {}),
        )
        for entry in reversed(list_entries(connection, player_id, limit=None))
    ]


def list_actions_taken(connection: Connection, admin_id: str) -> list[ActionTaken]:
    """List an admin's actions for their export, without the data of the players concerned."""
    query = select(*actions.c["kind", "created_at", "is_undo"]).filter_by(admin_id=admin_id)
    return [
        ActionTaken(kind=ActionKind(kind), created_at=created_at, is_undo=is_undo)
        for kind, created_at, is_undo in connection.execute(query.order_by(actions.c.created_at))
    ]


def merge_entries(connection: Connection, source_id: str, target_id: str) -> None:
    for column in actions.c["player_id", "admin_id"]:
        connection.execute(update(actions).where(column == source_id).values({column: target_id}))


def anonymize_player(connection: Connection, player_id: str) -> None:
    """Keep only the kind and time of the entries about the player, and unlink those by them."""
    erased = dict.fromkeys(_PERSONAL_COLUMNS)
    connection.execute(update(actions).filter_by(player_id=player_id).values(erased))
    connection.execute(update(actions).filter_by(admin_id=player_id).values(admin_id=None))


def anonymize_orphaned_entries(connection: Connection) -> None:
    """Erase the names in entries whose `player_id` was set to NULL by its foreign key."""
    has_data = func.coalesce(*actions.c[_PERSONAL_COLUMNS]).is_not(None)
    statement = update(actions).filter_by(player_id=None).where(has_data)
    connection.execute(statement.values(dict.fromkeys(_PERSONAL_COLUMNS)))
