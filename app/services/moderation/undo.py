"""Undo a logged action, provided that its effect is still the current state."""

from app.services.moderation import flags
from app.services.moderation.errors import (
    IrreversibleActionError,
    LogEntryNotFoundError,
    SupersededActionError,
)
from app.services.moderation.moderator import Moderator
from app.services.moderation.player_actions import check_may_rename
from app.services.players import set_nickname
from app.storage import Connection
from app.storage.accounts import players
from app.storage.accounts.names import get_name_key
from app.storage.moderation import action_log, managed_rooms, reports
from app.storage.moderation.action_log import ActionKind, LogEntry, ModerationAction
from app.storage.races import challenges, participants
from app.storage.rooms import members, store

_REVERSIBLE_KINDS = {
    *flags.INVERSE_KINDS,
    ActionKind.RENAME_PLAYER,
    ActionKind.ERASE_RACE_NAME,
    ActionKind.RETITLE_RACE,
    ActionKind.RETITLE_ROOM,
    ActionKind.ERASE_ROOM_NAME,
    ActionKind.DISMISS_REPORT,
}


def undo_action(moderator: Moderator, entry_id: str) -> str | None:
    """Return the id of the undo's own log entry, or None if the action was already undone."""
    with moderator.database.read() as connection:
        player_id = _get_entry(connection, entry_id).action.player_id
    with moderator.begin_action(player_id) as connection:
        entry = _get_entry(connection, entry_id)
        if entry.is_undone:
            return None
        if not _is_reversible(entry):
            raise IrreversibleActionError
        if player_id is None or not _is_current(connection, entry, player_id):
            raise SupersededActionError
        _revert_action(moderator, connection, entry, player_id)
        action_log.mark_undone(connection, entry_id)
        return action_log.add_entry(connection, moderator.admin_id, entry.action, is_undo=True)


def can_undo(connection: Connection, entry: LogEntry) -> bool:
    player_id = entry.action.player_id
    if player_id is None or entry.is_undone or not _is_reversible(entry):
        return False
    return _is_current(connection, entry, player_id)


def _get_entry(connection: Connection, entry_id: str) -> LogEntry:
    if entry := action_log.find_entry(connection, entry_id):
        return entry
    raise LogEntryNotFoundError


def _is_reversible(entry: LogEntry) -> bool:
    return entry.action.kind in _REVERSIBLE_KINDS and not entry.is_undo


def _is_current(connection: Connection, entry: LogEntry, player_id: str) -> bool:
    """Return whether neither the player nor a later action has overwritten the entry's effect."""
    action = entry.action
    match action.kind:
        case ActionKind.DISMISS_REPORT:
            return reports.has_dismissed_reports(connection, entry.id)
        case ActionKind.ERASE_RACE_NAME:
            return any(
                _can_restore_name(connection, code, player_id, name)
                for code, name in (action.race_names or {}).items()
            )
        case ActionKind.RENAME_PLAYER:
            is_applied = players.get_player(connection, player_id).name == action.new_text
        case ActionKind.RETITLE_RACE:
            challenge = challenges.find_challenge(connection, action.target_id or "")
            is_applied = challenge is not None and challenge.title == action.new_text
        case ActionKind.RETITLE_ROOM:
            room = store.find_room(connection, action.target_id or "")
            is_applied = room is not None and room.title == action.new_text
        case ActionKind.ERASE_ROOM_NAME:
            is_applied = _can_restore_room_name(connection, action, player_id)
        case _:
            is_applied = flags.is_applied(connection, action.kind, player_id, action.target_id)
    overwriting_kinds = {action.kind, flags.INVERSE_KINDS.get(action.kind, action.kind)}
    return is_applied and not action_log.has_later_entry(connection, entry, overwriting_kinds)


def _can_restore_name(connection: Connection, code: str, player_id: str, name: str) -> bool:
    participant = participants.find_participant(connection, code, player_id)
    if participant is None or participant.removed or participant.name is not None:
        return False
    return get_name_key(name) not in participants.get_taken_name_keys(connection, code, player_id)


def _can_restore_room_name(
    connection: Connection, action: ModerationAction, player_id: str
) -> bool:
    code, name_key = action.target_id or "", get_name_key(action.old_text or "")
    room_members = members.list_members(connection, code)
    return (
        any(member.player_id == player_id for member in room_members)
        and managed_rooms.find_member_name(connection, code, player_id) is None
        and all(get_name_key(member.name or "") != name_key for member in room_members)
    )


def _revert_action(
    moderator: Moderator, connection: Connection, entry: LogEntry, player_id: str
) -> None:
    action = entry.action
    match action.kind:
        case ActionKind.DISMISS_REPORT:
            reports.reopen_reports(connection, entry.id)
        case ActionKind.RENAME_PLAYER:
            check_may_rename(moderator, connection, player_id)
            set_nickname(connection, player_id, action.old_text)
        case ActionKind.RETITLE_RACE:
            # The owner's lock, which is held, excludes a rematch that would copy the title.
            if challenge := challenges.find_challenge(connection, action.target_id or ""):
                challenges.set_title(connection, challenge.series, action.old_text)
        case ActionKind.RETITLE_ROOM:
            store.update_room(connection, action.target_id or "", title=action.old_text)
        case ActionKind.ERASE_ROOM_NAME:
            code = action.target_id or ""
            managed_rooms.set_member_name(connection, code, player_id, action.old_text)
        case kind if kind in flags.INVERSE_KINDS:
            flags.write_flag(connection, flags.INVERSE_KINDS[kind], player_id, action.target_id)
    participants.restore_names(connection, player_id, action.race_names or {})
