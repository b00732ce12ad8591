"""The notice that tells a participant on another page of a start or a rematch."""

from typing import Literal, TypedDict

from flask import url_for

from app.storage.races.challenges import Phase
from app.web.core.i18n import _
from app.web.core.request_context import session
from app.web.races.snapshot import RaceSnapshot
from app.web.races.snapshot_cache import get_current_snapshot


class NoticeJson(TypedDict):
    kind: Literal["rematch", "start"]
    text: str
    url: str


def build_notice_json(snapshot: RaceSnapshot) -> NoticeJson | None:
    """Return the notice about the series' latest round, if the player has yet to play in it."""
    latest = get_current_snapshot(snapshot.rematch) if snapshot.rematch else snapshot
    own_standing = latest.find_standing(session.player_id)
    if own_standing is None or own_standing.entry.game_id or latest.phase is Phase.CLOSED:
        return None
    url = url_for("races.show_challenge", code=latest.challenge.code)
    if latest.challenge.is_live and latest.phase is not Phase.LOBBY:
        return NoticeJson(kind="start", text=_("Your race is on!"), url=url)
    if latest.challenge.round > 1:
        return NoticeJson(kind="rematch", text=_("There is a rematch"), url=url)
    return None
