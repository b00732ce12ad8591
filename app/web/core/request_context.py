"""The current request's session, client address and content negotiation."""

from collections.abc import Callable
from functools import lru_cache
from ipaddress import IPv6Network, ip_address
from typing import cast
from wsgiref.types import WSGIEnvironment

import flask
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from app.engine import GameState
from app.services.errors import DuplicateRequestError, NoCurrentGameError, StaleMoveError
from app.storage.database import Database
from app.storage.events.bus import EventBus
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import hash_secret
from app.web.core import request_params
from app.web.core.sessions import GameSession, VersionedSessionInterface
from app.web.core.signals import before_live_game_update

session = cast(GameSession, flask.session)


def get_session_interface() -> VersionedSessionInterface:
    return cast(VersionedSessionInterface, flask.current_app.session_interface)


def get_database() -> Database:
    return get_session_interface().database


def get_event_bus() -> EventBus:
    event_bus: EventBus = flask.current_app.extensions["event_bus"]
    return event_bus


def require_game_state() -> GameState:
    if (state := session.state) is None:
        raise NoCurrentGameError
    return state


def update_session(build_update: Callable[[SessionContext], SessionUpdate]) -> GameState | None:
    """Commit the result of `build_update` with optimistic locking. Return the previous game."""
    if (state := session.state) and state.is_live:
        before_live_game_update.send(state)
    try:
        return (
            get_session_interface()
            .update_session(
                session._get_current_object(),
                build_update,
                get_request_id(),
                request_params.get_form_token(),
            )
            .state
        )
    except (StaleMoveError, NoCurrentGameError) as error:
        if get_request_id() and get_request_id() in session.request_ids:
            get_database().sync()  # The sync of the first request may have failed.
            raise DuplicateRequestError from error
        raise


def get_request_id() -> str:
    """Return an id that distinguishes a retry of this request from a move in another tab.

    The JS client sends one in X-Change. A form with a `game` field gets a hash of its fields.
    """
    if header_id := flask.request.environ.get("HTTP_X_CHANGE"):
        return str(header_id)[:16]
    if not request_params.get_text("game"):
        return ""
    return hash_secret(repr((flask.request.path, request_params.get_fields())))[:16]


def get_client_address() -> str:
    """Return the address that limits are keyed by. For IPv6 it is the /64, which one user owns."""
    return _get_network(flask.request.remote_addr or "")


@lru_cache(maxsize=1024)
def _get_network(remote_address: str) -> str:
    try:
        parsed = ip_address(remote_address)
    except ValueError:  # A Unix socket has no address.
        return remote_address
    if parsed.version == 4:
        return remote_address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))


def get_page_token() -> str | None:
    """Return X-Seen, the JS client's token for its page state, or None for other clients."""
    return flask.request.environ.get("HTTP_X_SEEN")


def is_api_client() -> bool:
    """Return whether the client expects the documented JSON. The JS client gets page patches."""
    return wants_json() and get_page_token() is None


def wants_json() -> bool:
    return prefers_json(flask.request.environ)


def prefers_json(environ: WSGIEnvironment) -> bool:
    return _is_json_best_match(environ.get("HTTP_ACCEPT", "")[:200])


@lru_cache(maxsize=64)
def _is_json_best_match(accept: str) -> bool:
    media_types = ("text/html", "application/json")
    return parse_accept_header(accept, MIMEAccept).best_match(media_types) == "application/json"
