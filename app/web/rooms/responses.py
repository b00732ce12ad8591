"""The responses that the routes of rooms share."""

from flask import (
    Response,
    make_response,
    redirect,
    render_template,
    request,
    stream_template,
    url_for,
)
from flask.typing import ResponseReturnValue

from app.engine import Cell
from app.engine.errors import DomainError, NotFoundError
from app.engine.game_state import MAX_BREAK_MS
from app.services.rooms import access
from app.storage.accounts import players
from app.storage.rooms.store import Room
from app.web.core import error_handlers, request_params
from app.web.core.rate_limits import RateLimit
from app.web.core.request_context import get_database, get_page_token, session, wants_json
from app.web.rooms.explanations import explain_hit
from app.web.rooms.prefetch import load_prefetch
from app.web.rooms.presenters import RoomView

ROOM_VIEWS = RateLimit("rooms", per_player=1_200, per_address=30_000)
ALL_MARKS = ".F*Xx012345678"


def build_room_response(code: str) -> ResponseReturnValue:
    """Respond to a command: with the room's JSON, or a redirect to its page."""
    if wants_json():
        return RoomView(access.load_room(get_database(), code)).build_json()
    return redirect(url_for("rooms.show_room", code=code), 303)


def build_client_patch(view: RoomView, message: str = "") -> dict[str, object]:
    """Return the room for the JS client. Only a member's request can get prefetched numbers."""
    return {
        "room": view.build_json(),
        "message": message,
        "prefetch": load_prefetch(view),
    }


def is_js_client() -> bool:
    return wants_json() and get_page_token() is not None


def build_panel_context(view: RoomView, hit_number: int | None = None) -> dict[str, object]:
    """Return the template data of the panel, with the proof of the hit `hit_number` if it is set.

    Otherwise the panel has the verdict on the latest hit, and its proof only after a loss.
    """
    shown_number = len(view.board.hits) if hit_number is None else hit_number
    has_explanation = hit_number is not None or (shown_number and not view.state.game.won)
    explanation = explain_hit(view.room, shown_number) if has_explanation else None
    hint_view = None
    if explanation and (hit_number or view.state.game.lost):
        hint_view = explanation.build_hint_view(request_params.get_page_number())
    return {
        "view": view,
        "explanation": explanation,
        "hint_view": hint_view,
        "grid": view.state.game.grid,
    }


def load_nickname() -> str | None:
    with get_database().read() as connection:
        return players.get_player(connection, session.player_id).name


def render_room(
    room: Room, message: str = "", focus: Cell | None = None, hit_number: int | None = None
) -> Response:
    view = RoomView(room)
    board = view.build_renderer()
    render = stream_template if board.is_large else render_template
    page = render(
        "rooms/room.html",
        board=board,
        looks=board.render_looks(ALL_MARKS),
        max_break_ms=MAX_BREAK_MS,
        message=message,
        focus=focus,
        nickname=load_nickname(),
        **build_panel_context(view, hit_number),
    )
    return make_response(page)


def handle_room_error(error: DomainError) -> Response:
    """Show the room with the reason why the request was rejected."""
    code = (request.view_args or {}).get("code")
    if code is None or wants_json() or isinstance(error, NotFoundError):
        return error_handlers.build_error_response(error)
    try:
        room = access.load_room(get_database(), code)
    except NotFoundError as missing:
        return error_handlers.build_error_response(missing)
    return error_handlers.build_error_response(error, lambda message: render_room(room, message))
