"""Translated labels of the admin console."""

from app.storage.moderation.action_log import ActionKind
from app.storage.moderation.reports import ReportKind
from app.web.core.i18n import N_, _

_ACTIONS = {
    ActionKind.RENAME_PLAYER: N_("Renamed a player"),
    ActionKind.ERASE_RACE_NAME: N_("Removed a name from races"),
    ActionKind.HIDE_PLAYER: N_("Hid a player"),
    ActionKind.UNHIDE_PLAYER: N_("Showed a player again"),
    ActionKind.LABEL_BOT: N_("Labelled a player as a bot"),
    ActionKind.UNLABEL_BOT: N_("Removed a bot label"),
    ActionKind.CREATE_RECOVERY_LINK: N_("Made a recovery link"),
    ActionKind.DELETE_PLAYER: N_("Deleted a player"),
    ActionKind.GRANT_ADMIN: N_("Granted admin rights"),
    ActionKind.REVOKE_ADMIN: N_("Revoked admin rights"),
    ActionKind.HIDE_RESULT: N_("Hid a result"),
    ActionKind.UNHIDE_RESULT: N_("Showed a result again"),
    ActionKind.RETITLE_RACE: N_("Changed a race’s title"),
    ActionKind.CLOSE_RACE: N_("Closed a race"),
    ActionKind.RETITLE_ROOM: N_("Changed a room’s title"),
    ActionKind.CLOSE_ROOM: N_("Closed a room"),
    ActionKind.ERASE_ROOM_NAME: N_("Removed a name from a room"),
    ActionKind.DISMISS_REPORT: N_("Dismissed a report"),
}
_REPORT_KINDS = {
    ReportKind.NICKNAME: N_("Nickname"),
    ReportKind.RACE_NAME: N_("Name in a race"),
    ReportKind.RACE_TITLE: N_("Race title"),
    ReportKind.ROOM_NAME: N_("Name in a room"),
    ReportKind.ROOM_TITLE: N_("Room title"),
}


def format_action(kind: ActionKind, is_undo: bool) -> str:
    label = _(_ACTIONS[kind])
    return _("Undid: %(action)s", action=label) if is_undo else label


def format_report_kind(kind: ReportKind) -> str:
    return _(_REPORT_KINDS[kind])
