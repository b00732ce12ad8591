"""The console's routes for rooms."""

from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.services.moderation import room_actions
from app.services.rooms.access import load_room
from app.storage.moderation import managed_rooms
from app.web.admin import responses
from app.web.admin.access import get_moderator
from app.web.admin.schemas import (
    ManagedMember,
    ManagedRoomJson,
    ModerationJson,
    OpenRoomsJson,
    TitleFields,
)
from app.web.core import error_handlers, request_params
from app.web.core.errors import InvalidTitleError
from app.web.core.openapi import PageFields, api
from app.web.core.request_context import get_database
from app.web.rooms.events import publish_change

routes = responses.create_blueprint("admin_rooms", __name__)


@routes.get("/rooms")
@api("admin_open_rooms", OpenRoomsJson, request_type=PageFields)
def list_open_rooms() -> ResponseReturnValue:
    """List the open rooms, newest first."""
    with get_database().read() as connection:
        rooms, has_more = responses.fetch_page(
            lambda limit, offset: managed_rooms.list_open_rooms(connection, now_ms(), limit, offset)
        )
    return responses.build_page_response(
        "admin/rooms.html", OpenRoomsJson(rooms=rooms, more=has_more)
    )


@routes.get("/rooms/<id:room_code>")
@api("admin_show_room", ManagedRoomJson)
def show_room(room_code: str) -> ResponseReturnValue:
    """Show a room with its members, including the hidden ones."""
    return responses.build_page_response("admin/room.html", _load_room_json(room_code))


@routes.post("/rooms/<id:room_code>/retitle")
@api("admin_retitle_room", ModerationJson, request_type=TitleFields)
def retitle_room(room_code: str) -> ResponseReturnValue:
    """Set the title of a room. Without `title`, remove it."""
    try:
        title = request_params.read_title()
    except InvalidTitleError as error:
        values = {**_load_room_json(room_code)}
        return error_handlers.build_error_response(
            error,
            lambda message: responses.render_page("admin/room.html", values | {"error": message}),
        )
    return _publish_and_respond(
        room_code, room_actions.retitle_room(get_moderator(), room_code, title)
    )


@routes.post("/rooms/<id:room_code>/close")
@api("admin_close_room", ModerationJson)
def close_room(room_code: str) -> ResponseReturnValue:
    """Close a room."""
    return _publish_and_respond(room_code, room_actions.close_room(get_moderator(), room_code))


@routes.post("/rooms/<id:room_code>/members/<id:player_id>/erase-name")
@api("admin_erase_room_name", ModerationJson)
def erase_room_name(room_code: str, player_id: str) -> ResponseReturnValue:
    """Remove the name that a member chose for this room."""
    return _publish_and_respond(
        room_code, room_actions.erase_room_name(get_moderator(), room_code, player_id)
    )


def _publish_and_respond(code: str, entry_id: str | None) -> ResponseReturnValue:
    publish_change(code, affects_lobby=True)
    return responses.build_action_response(entry_id)


def _load_room_json(code: str) -> ManagedRoomJson:
    room = load_room(get_database(), code)
    with get_database().read() as connection:
        members = [
            ManagedMember(
                player_id=member.player_id,
                name=member.name,
                hidden=member.is_hidden,
                maker=room.is_made_by(member.player_id),
                has_room_name=member.name is not None
                and member.name
                == managed_rooms.find_member_name(connection, code, member.player_id),
            )
            for member in room.members
        ]
    return ManagedRoomJson(
        code=code, title=room.title, is_open=room.is_open(now_ms()), members=members
    )
