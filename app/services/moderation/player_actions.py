"""Moderation of a player's names and account.

An action that returns `str | None` returns its log entry's id, or None if it changed nothing.
"""

from contextlib import suppress

from app.services.matches.settlement import settle_player_matches
from app.services.moderation.errors import AdminNeedsPasswordError, NamelessPlayerError
from app.services.moderation.moderator import Moderator
from app.services.players import set_nickname, sign_out_sessions
from app.storage import Connection
from app.storage.accounts import credentials, player_deletion, players
from app.storage.errors import WriteConflictError
from app.storage.form_tokens import issue_secret
from app.storage.moderation import action_log
from app.storage.moderation.action_log import ActionKind, ModerationAction
from app.storage.races import participants


def rename_player(moderator: Moderator, player_id: str, name: str) -> str | None:
    """Set the nickname, which also replaces every name that the player gave in a race."""
    with moderator.begin_action(player_id) as connection:
        old_name = players.get_player(connection, player_id).name
        if old_name is None:
            raise NamelessPlayerError
        if old_name == name:
            return None
        check_may_rename(moderator, connection, player_id)
        race_names = participants.get_race_names(connection, player_id)
        set_nickname(connection, player_id, name)
        participants.erase_names(connection, player_id)
        action = ModerationAction(
            ActionKind.RENAME_PLAYER, player_id, None, old_name, name, race_names
        )
        return action_log.add_entry(connection, moderator.admin_id, action)


def check_may_rename(moderator: Moderator, connection: Connection, player_id: str) -> None:
    """Protect other admins, since a nickname is also the name to sign in with."""
    if player_id != moderator.admin_id:
        moderator.check_not_admin(connection, player_id)


def erase_race_name(moderator: Moderator, player_id: str, name: str) -> str | None:
    """Erase `name` from all the player's races, which then show their nickname or none."""
    with moderator.begin_action(player_id) as connection:
        race_names = participants.get_race_names(connection, player_id)
        erased = {code: name for code in race_names if race_names[code] == name}
        if not erased:
            return None
        participants.erase_exact_name(connection, player_id, name)
        action = ModerationAction(
            ActionKind.ERASE_RACE_NAME, player_id, old_text=name, race_names=erased
        )
        return action_log.add_entry(connection, moderator.admin_id, action)


def create_recovery_key(moderator: Moderator, player_id: str, form_token: str = "") -> str:
    """Replace the player's recovery key, sign out their sessions, and return the new key.

    Both requests of a double click have the same `form_token`, and get the same key.
    """
    with suppress(WriteConflictError):
        return _issue_recovery_key(moderator, player_id, form_token)
    # The other request has committed first, so its key can now be derived.
    return _issue_recovery_key(moderator, player_id, form_token)


def _issue_recovery_key(moderator: Moderator, player_id: str, form_token: str) -> str:
    def is_current_key(key: str) -> bool:
        with moderator.database.read() as connection:
            return players.find_key_owner(connection, key) == player_id

    scope = f"admin recovery {moderator.admin_id} {player_id}"
    key, writes = issue_secret(moderator.database, scope, form_token, is_current_key)
    with moderator.begin_action(player_id) as connection:
        moderator.check_not_admin(connection, player_id)
        if players.find_key_owner(connection, key) != player_id:
            for write in writes:
                write(connection)
            players.replace_recovery_key(connection, player_id, key)
            sign_out_sessions(connection, player_id)
            action = ModerationAction(ActionKind.CREATE_RECOVERY_LINK, player_id)
            action_log.add_entry(connection, moderator.admin_id, action)
    return key


def delete_player(moderator: Moderator, player_id: str) -> str:
    settle_player_matches(moderator.database, player_id)  # A pending match is then forfeited.
    with moderator.begin_action(player_id) as connection:
        moderator.check_not_admin(connection, player_id)
        player_deletion.soft_delete_player(connection, player_id)
        action = ModerationAction(ActionKind.DELETE_PLAYER, player_id=None)
        entry_id = action_log.add_entry(connection, moderator.admin_id, action)
    player_deletion.purge_player(moderator.database, player_id)
    return entry_id


def set_admin(moderator: Moderator, player_id: str, is_admin: bool) -> str | None:
    """Grant or revoke admin rights. A grant also deletes a recovery key that an admin may know."""
    with moderator.begin_action(player_id) as connection:
        player = players.get_player(connection, player_id)
        if player.is_admin == is_admin:
            return None
        if not player.has_password:
            raise AdminNeedsPasswordError
        if is_admin and _has_console_recovery_entry(connection, player_id):
            players.delete_recovery_keys(connection, player_id)
        credentials.set_admin(connection, player_id, is_admin)
        kind = ActionKind.GRANT_ADMIN if is_admin else ActionKind.REVOKE_ADMIN
        return action_log.add_entry(
            connection, moderator.admin_id, ModerationAction(kind, player_id)
        )


def _has_console_recovery_entry(connection: Connection, player_id: str) -> bool:
    return any(
        entry.action.kind is ActionKind.CREATE_RECOVERY_LINK and not entry.from_shell
        for entry in action_log.list_entries(connection, player_id, limit=None)
    )
