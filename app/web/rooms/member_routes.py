"""Routes that change who is in a room: join and leave, and the commands of its maker."""

from functools import partial

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from app.services.rooms import access, management, membership
from app.storage.sessions import SessionContext, SessionUpdate
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.core.request_params import read_fields
from app.web.rooms import events
from app.web.rooms.params import parse_optional_name
from app.web.rooms.responses import build_room_response
from app.web.rooms.schemas import RoomGuestFields, RoomJoinFields, RoomJson, RoomListingFields

routes = Blueprint("members", __name__)

_COMMANDS = RateLimit("room-commands", per_player=120, per_address=3_000, creates_players=True)


@routes.post("/rooms/<id:code>/join")
@api("rooms_join", RoomJson, request_type=RoomJoinFields)
@rate_limited(_COMMANDS)
def join_room(code: str) -> ResponseReturnValue:
    """Join a room, or change your name in it."""
    name = parse_optional_name()

    def build_update(context: SessionContext) -> SessionUpdate:
        join = partial(membership.join_room, code=code, player_id=context.player_id, name=name)
        return SessionUpdate(context.state, [join])

    update_session(build_update)
    return _publish_and_respond(code)


@routes.post("/rooms/<id:code>/leave")
@api("rooms_leave", RoomJson)
@rate_limited(_COMMANDS)
def leave_room(code: str) -> ResponseReturnValue:
    """Leave a room. You can join it again."""
    membership.leave_room(get_database(), code, session.player_id)
    response = _publish_and_respond(code)
    return response if wants_json() else redirect(url_for("rooms.show_form"), 303)


@routes.post("/rooms/<id:code>/remove")
@api("rooms_remove", RoomJson, request_type=RoomGuestFields)
@rate_limited(_COMMANDS)
def remove_guest(code: str) -> ResponseReturnValue:
    """Remove a guest, who cannot join again. Only the maker can."""
    number = read_fields(RoomGuestFields).get("number")
    management.remove_guest(get_database(), code, session.player_id, number)
    return _publish_and_respond(code)


@routes.post("/rooms/<id:code>/listing")
@api("rooms_set_listing", RoomJson, request_type=RoomListingFields)
@rate_limited(_COMMANDS)
def set_listing(code: str) -> ResponseReturnValue:
    """List a room on the front page, or take it off. Only the maker can."""
    is_public = read_fields(RoomListingFields).get("public", False)
    management.set_public(get_database(), code, session.player_id, is_public)
    events.publish_change(code, affects_lobby=True)
    return build_room_response(code)


@routes.post("/rooms/<id:code>/close")
@api("rooms_close", RoomJson)
@rate_limited(_COMMANDS)
def close_room(code: str) -> ResponseReturnValue:
    """Close a room for good. Only the maker can."""
    management.close_room(get_database(), code, session.player_id)
    return _publish_and_respond(code)


def _publish_and_respond(code: str) -> ResponseReturnValue:
    events.publish_change(code, affects_lobby=access.load_room(get_database(), code).is_public)
    return build_room_response(code)
