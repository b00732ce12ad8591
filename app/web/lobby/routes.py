"""The lobby's state and its event stream, and the lookup of a short code."""

from threading import Condition

from cachetools import LRUCache, cached
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.services import invitations
from app.services.errors import UnknownCodeError
from app.storage.database import Database
from app.web.core import attempt_limits, i18n, request_params
from app.web.core.error_handlers import show_errors_on
from app.web.core.event_streams import LOBBY_TOPIC, StateSource, stream_state
from app.web.core.openapi import api
from app.web.core.request_context import (
    get_client_address,
    get_database,
    get_event_bus,
    wants_json,
)
from app.web.lobby.presenters import build_invitation_json, load_lobby
from app.web.lobby.schemas import CodeFields, CodeTargetJson, LobbyJson

routes = Blueprint("lobby", __name__)

# For each address, so there is room for the typos of a whole class.
WRONG_CODE_BURST = 60
WRONG_CODE_INTERVAL_SECONDS = 10
_REGION_CACHE_MS = 1000
_REGION_NAMES = ("activity", "open", "leaders")


@routes.get("/lobby")
@api("lobby_show", LobbyJson)
def show_lobby() -> ResponseReturnValue:
    """Show how many are playing, the public races and rooms, and the leaders of today's board."""
    return load_lobby() if wants_json() else redirect(url_for("home.show_home", _anchor="lobby"))


@routes.get("/lobby/events")
def stream_lobby() -> ResponseReturnValue:
    """Stream the markup of the front page's regions that depend on other players."""

    def load_regions() -> dict[str, str]:
        cache_key = get_event_bus().get_version(LOBBY_TOPIC), now_ms() // _REGION_CACHE_MS
        return _render_regions(get_database(), i18n.get_language(), request.script_root, cache_key)

    return stream_state(StateSource([LOBBY_TOPIC], load_regions))


@cached(LRUCache(16), condition=Condition())
def _render_regions(
    _database: Database, _language: str, _script_root: str, _cache_key: object
) -> dict[str, str]:
    """Render once for all the streams of a worker. The arguments are only the cache's key."""
    lobby = load_lobby()
    return {name: render_template(f"lobby/{name}.html", lobby=lobby) for name in _REGION_NAMES}


def _render_code_form(error: str = "") -> str:
    return render_template("lobby/join.html", error=error)


@routes.get("/join")
@api("lobby_find_code", CodeTargetJson, request_type=CodeFields)
@show_errors_on(_render_code_form)
def find_invitation() -> ResponseReturnValue:
    """Find the open race or room that has this short code."""
    if "code" not in request_params.get_fields() and not wants_json():
        return _render_code_form()
    key = ("invitation code", get_client_address())
    limit = attempt_limits.AttemptLimit(key, WRONG_CODE_BURST, WRONG_CODE_INTERVAL_SECONDS)
    attempt_limits.enforce_limits([limit])
    with attempt_limits.count_failures([limit], UnknownCodeError):
        invitation = invitations.get_invitation(get_database(), request_params.get_text("code"))
    invitation_json = build_invitation_json(invitation)
    return invitation_json if wants_json() else redirect(invitation_json["url"], 303)
