"""The moderation actions that set or clear a flag: hidden player, bot label and hidden result."""

from app.services.moderation.errors import ResultNotFoundError
from app.services.moderation.moderator import Moderator
from app.storage import Connection
from app.storage.accounts import players
from app.storage.moderation import action_log, search
from app.storage.moderation.action_log import ActionKind, ModerationAction
from app.storage.records import leaderboard

_CLEARING_KINDS = {
    ActionKind.HIDE_PLAYER: ActionKind.UNHIDE_PLAYER,
    ActionKind.LABEL_BOT: ActionKind.UNLABEL_BOT,
    ActionKind.HIDE_RESULT: ActionKind.UNHIDE_RESULT,
}
INVERSE_KINDS = _CLEARING_KINDS | {value: key for key, value in _CLEARING_KINDS.items()}
_BOT_KINDS = (ActionKind.LABEL_BOT, ActionKind.UNLABEL_BOT)


def set_player_hidden(moderator: Moderator, player_id: str, is_hidden: bool) -> str | None:
    kind = ActionKind.HIDE_PLAYER if is_hidden else ActionKind.UNHIDE_PLAYER
    return _apply_action(moderator, kind, player_id)


def set_bot_label(moderator: Moderator, player_id: str, is_bot: bool) -> str | None:
    kind = ActionKind.LABEL_BOT if is_bot else ActionKind.UNLABEL_BOT
    return _apply_action(moderator, kind, player_id)


def set_result_hidden(moderator: Moderator, game_id: str, is_hidden: bool) -> str | None:
    with moderator.database.read() as connection:
        result = search.find_result(connection, game_id)
    if result is None:
        raise ResultNotFoundError
    kind = ActionKind.HIDE_RESULT if is_hidden else ActionKind.UNHIDE_RESULT
    return _apply_action(moderator, kind, result["player_id"], game_id)


def _apply_action(
    moderator: Moderator, kind: ActionKind, player_id: str, game_id: str | None = None
) -> str | None:
    """Return the id of the log entry, or None if the flag already had that value."""
    with moderator.begin_action(player_id) as connection:
        if is_applied(connection, kind, player_id, game_id):
            return None
        write_flag(connection, kind, player_id, game_id)
        action = ModerationAction(kind, player_id, game_id)
        return action_log.add_entry(connection, moderator.admin_id, action)


def is_applied(
    connection: Connection, kind: ActionKind, player_id: str, game_id: str | None
) -> bool:
    """Return whether the flag has the value that an action of `kind` gives it."""
    if game_id:
        result = search.find_result(connection, game_id)
        is_set = result is not None and result["hidden"]
    else:
        player = players.get_player(connection, player_id)
        is_set = player.is_bot if kind in _BOT_KINDS else player.unlisted
    return is_set == (kind in _CLEARING_KINDS)


def write_flag(
    connection: Connection, kind: ActionKind, player_id: str, game_id: str | None
) -> None:
    is_set = kind in _CLEARING_KINDS
    if kind in _BOT_KINDS:
        players.set_bot(connection, player_id, is_set)
    else:
        leaderboard.set_listed(connection, player_id, game_id, listed=not is_set)
