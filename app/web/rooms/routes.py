"""Routes that show a room and its events, and create one. The others are nested blueprints."""

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine import Cell, Mode
from app.engine.errors import DomainError
from app.engine.game_state import MAX_LIVES
from app.services.rooms import access, management
from app.storage.rooms import listing
from app.storage.rooms.members import MAX_MEMBERS
from app.storage.rooms.store import Room
from app.web.core import error_handlers, request_params
from app.web.core.event_streams import StateSource, stream_state
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_CHALLENGES, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.game.params import get_setup_defaults
from app.web.rooms import events, member_routes, messages, move_routes, review_routes
from app.web.rooms.params import parse_room_options
from app.web.rooms.presenters import RoomView
from app.web.rooms.responses import (
    ROOM_VIEWS,
    build_client_patch,
    build_panel_context,
    build_room_response,
    handle_room_error,
    is_js_client,
    load_nickname,
    render_room,
)
from app.web.rooms.schemas import DEFAULT_LIVES, ListedRoom, RoomFields, RoomJson, RoomsJson
from app.web.sharing.qr_codes import build_qr_response

routes = Blueprint("rooms", __name__)
routes.register_error_handler(DomainError, handle_room_error)
for nested_module in (member_routes, move_routes, review_routes):
    routes.register_blueprint(nested_module.routes)

_MAX_LISTED_ROOMS = 10
_MIN_EVENT_INTERVAL_SECONDS = 0.03
_MAX_STREAMED_CELLS_PER_SECOND = 200_000  # Every event has the whole grid.
_PANEL_TEMPLATES = {
    "roster": "rooms/roster.html",
    "commands": "rooms/commands.html",
    "news": "rooms/news.html",
    "marks": "board/marks.html",
}


@routes.get("/rooms")
@api("rooms_list", RoomsJson)
def show_form() -> ResponseReturnValue:
    """List the open rooms that the player has joined."""
    return RoomsJson(rooms=_list_own_rooms()) if wants_json() else _render_form_page("")


@routes.post("/rooms")
@api("rooms_create", RoomJson, request_type=RoomFields)
@rate_limited(NEW_CHALLENGES)
def create_room() -> ResponseReturnValue:
    """Make a shared board with its first dig made, and join it."""
    try:
        prepared = management.prepare_room(
            parse_room_options(),
            request_params.get_form_token() or request_params.generate_form_token(),
        )
    except DomainError as error:
        return error_handlers.build_error_response(error, _render_form_page)
    update_session(lambda context: management.create_room(context, prepared))
    code = management.get_created_code(get_database(), session.player_id, prepared)
    events.publish_change(code, affects_lobby=prepared.room.is_public)
    return build_room_response(code)


@routes.get("/rooms/<id:code>")
@api("rooms_show", RoomJson)
@rate_limited(ROOM_VIEWS)
def show_room(code: str) -> ResponseReturnValue:
    """Show a room. Anyone with its code can watch."""
    room = access.load_room(get_database(), code)
    if is_js_client():
        return build_client_patch(RoomView(room))
    if wants_json():
        return RoomView(room).build_json()
    message = messages.describe_skipped_moves([request_params.get_text("outcome")])
    return render_room(room, message, _parse_focus(room))


@routes.get("/rooms/<id:code>/panel")
@rate_limited(ROOM_VIEWS)
def render_panel(code: str) -> ResponseReturnValue:
    """Return the markup of the regions beside the board, for the JS client."""
    view = RoomView(access.load_room(get_database(), code))
    is_same_board = request_params.get_text("game") == view.state.id
    hit_number = request_params.parse_int(request_params.get_text("hit")) if is_same_board else None
    context = build_panel_context(view, hit_number)
    return {name: render_template(path, **context) for name, path in _PANEL_TEMPLATES.items()}


@routes.get("/rooms/<id:code>/events")
@api("rooms_events", bytes)
@rate_limited(ROOM_VIEWS)
def stream_events(code: str) -> Response:
    """Send the room's JSON after each change, and each pointer and ping as a signal."""
    cell_count = events.load_shared_room(code).board.state.game.grid.size
    interval_seconds = max(cell_count / _MAX_STREAMED_CELLS_PER_SECOND, _MIN_EVENT_INTERVAL_SECONDS)
    source = StateSource(
        [events.get_topic(code)],
        load_state=lambda: RoomView(events.load_shared_room(code)).build_json(),
        get_interval_seconds=lambda: interval_seconds,
    )
    return stream_state(source)


@routes.get("/rooms/<id:code>.svg")
@rate_limited(ROOM_VIEWS)
def render_qr_code(code: str) -> Response:
    return build_qr_response(RoomView(access.load_room(get_database(), code)).link)


def _parse_focus(room: Room) -> Cell | None:
    """Return the cell of the move that redirected here, if it is on the board."""
    x, y = (request_params.parse_int(request_params.get_text(name)) for name in ("x", "y"))
    grid = room.board.state.game.grid
    if x is None or y is None or not (0 <= x < grid.rows and 0 <= y < grid.cols):
        return None
    return x, y


def _list_own_rooms() -> list[ListedRoom]:
    with get_database().read() as connection:
        rooms = listing.list_player_rooms(
            connection, session.player_id, now_ms(), _MAX_LISTED_ROOMS
        )
    return [
        ListedRoom(code=code, title=title, rows=rows, cols=cols, mines=mines, player_count=count)
        for code, title, rows, cols, mines, count in rooms
    ]


def _render_form_page(error: str) -> str:
    return render_template(
        "rooms/new_room.html",
        error=error,
        chosen=get_setup_defaults((Mode.NO_GUESS, Mode.CLASSIC)),
        own_rooms=_list_own_rooms(),
        default_lives=DEFAULT_LIVES,
        max_lives=MAX_LIVES,
        max_members=MAX_MEMBERS,
        nickname=load_nickname(),
    )
