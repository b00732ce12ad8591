"""Moderation of rooms. Each action returns its log entry's id, or None if it changed nothing."""

from app.clock import now_ms
from app.services.moderation.moderator import Moderator
from app.services.rooms.access import load_room, lock_room
from app.storage.moderation import action_log, managed_rooms
from app.storage.moderation.action_log import ActionKind, ModerationAction
from app.storage.rooms import store


def retitle_room(moderator: Moderator, code: str, title: str | None) -> str | None:
    with moderator.begin_action(load_room(moderator.database, code).maker_id) as connection:
        room = lock_room(connection, code)
        if room.title == title:
            return None
        store.update_room(connection, code, title=title)
        action = ModerationAction(ActionKind.RETITLE_ROOM, room.maker_id, code, room.title, title)
        return action_log.add_entry(connection, moderator.admin_id, action)


def close_room(moderator: Moderator, code: str) -> str | None:
    with moderator.begin_action(load_room(moderator.database, code).maker_id) as connection:
        room, now = lock_room(connection, code), now_ms()
        if not room.is_open(now):
            return None
        store.update_room(connection, code, closes_at=now)
        action = ModerationAction(ActionKind.CLOSE_ROOM, room.maker_id, code)
        return action_log.add_entry(connection, moderator.admin_id, action)


def erase_room_name(moderator: Moderator, code: str, player_id: str) -> str | None:
    """Erase the name that the player chose for this room, which then shows their nickname."""
    with moderator.begin_action(player_id) as connection:
        lock_room(connection, code)
        if (name := managed_rooms.find_member_name(connection, code, player_id)) is None:
            return None
        managed_rooms.set_member_name(connection, code, player_id, None)
        action = ModerationAction(ActionKind.ERASE_ROOM_NAME, player_id, code, name)
        return action_log.add_entry(connection, moderator.admin_id, action)
