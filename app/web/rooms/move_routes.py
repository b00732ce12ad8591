"""Routes of a room's members at play: moves, the next board, pointers and pings."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from app.engine import Action, Cell
from app.engine.shared_board import Outcome
from app.services.rooms import access, boards, membership
from app.services.rooms.boards import MoveBatch
from app.services.rooms.errors import BoardEndedError
from app.storage.rooms.store import Room
from app.web.core import request_params
from app.web.core.errors import InvalidCellError
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, RateLimit, rate_limited
from app.web.core.request_context import get_database, session, wants_json
from app.web.core.request_params import read_fields
from app.web.rooms import events, messages
from app.web.rooms.params import parse_batch, parse_single_move
from app.web.rooms.presenters import RoomView
from app.web.rooms.responses import build_client_patch, build_room_response, is_js_client
from app.web.rooms.schemas import (
    RoomBatchFields,
    RoomBoardFields,
    RoomFlagFields,
    RoomJson,
    RoomMoveFields,
    RoomMoveJson,
    RoomPointerFields,
    RoomSignalJson,
)

routes = Blueprint("moves", __name__)

_POINTERS = RateLimit("pointers", per_player=900, per_address=30_000)
_PINGS = RateLimit("pings", per_player=60, per_address=3_000)


@routes.post("/rooms/<id:code>/dig/<x>/<y>")
@api("rooms_dig", RoomMoveJson, request_type=RoomMoveFields)
def dig_cell(code: str, x: str, y: str) -> ResponseReturnValue:
    """Dig a cell. A dig that a teammate has just made changes nothing."""
    # Without JavaScript, every covered cell posts here and the Dig/Flag switch selects the action.
    return _play_single_move(code, parse_single_move(request_params.get_input_mode(), x, y))


@routes.post("/rooms/<id:code>/flag/<x>/<y>")
@api("rooms_flag", RoomMoveJson, request_type=RoomFlagFields)
def set_flag(code: str, x: str, y: str) -> ResponseReturnValue:
    """Set a flag, or with `set=no` remove one. It does not toggle."""
    sets_flag = read_fields(RoomFlagFields).get("set", True)
    return _play_single_move(code, parse_single_move(Action.FLAG, x, y, sets_flag))


@routes.post("/rooms/<id:code>/chord/<x>/<y>")
@api("rooms_chord", RoomMoveJson, request_type=RoomMoveFields)
def chord_cell(code: str, x: str, y: str) -> ResponseReturnValue:
    """Dig around a number that has as many flags as it shows."""
    return _play_single_move(code, parse_single_move(Action.CHORD, x, y))


@routes.post("/rooms/<id:code>/moves")
@api("rooms_play_moves", RoomMoveJson, request_type=RoomBatchFields)
def play_batch(code: str) -> ResponseReturnValue:
    """Make several moves. Those that come after the end of their board are skipped."""
    room, outcomes = _commit_batch(code, parse_batch())
    return _build_move_response(room, outcomes) if wants_json() else build_room_response(code)


@routes.post("/rooms/<id:code>/next")
@api("rooms_next_board", RoomJson, request_type=RoomBoardFields)
@rate_limited(NEW_GAMES)
def start_next_board(code: str) -> ResponseReturnValue:
    """Start the next board for everyone. With `game`, the maker can give up one in progress."""
    game_id = read_fields(RoomBoardFields).get("game")
    boards.start_next_board(get_database(), code, session.player_id, game_id)
    events.publish_change(code)
    return build_room_response(code)


@routes.post("/rooms/<id:code>/pointer")
@api("rooms_point", RoomSignalJson, request_type=RoomPointerFields)
@rate_limited(_POINTERS)
def move_pointer(code: str) -> ResponseReturnValue:
    """Show teammates where you point. Like a move, it counts as being present."""
    fields = read_fields(RoomPointerFields)
    if ("x" in fields) != ("y" in fields):
        raise InvalidCellError
    return _send_signal(code, (fields["x"], fields["y"]) if "x" in fields else None, is_ping=False)


@routes.post("/rooms/<id:code>/ping/<x>/<y>")
@api("rooms_ping", RoomSignalJson)
@rate_limited(_PINGS)
def ping_cell(code: str, x: str, y: str) -> ResponseReturnValue:
    """Ask teammates to look at a cell."""
    move = request_params.parse_move(Action.DIG, x, y)
    return _send_signal(code, (move.x, move.y), is_ping=True)


def _send_signal(code: str, cell: Cell | None, *, is_ping: bool) -> ResponseReturnValue:
    room = events.load_shared_room(code)
    if not ((member := room.find_member(session.player_id)) and member.has_joined):
        room = access.load_room(get_database(), code)  # They may have joined on another worker.
    member = access.require_member(room, session.player_id)
    if cell:
        room.board.state.game.grid.get_mask(*cell)  # Raises if `cell` is outside the board.
    if membership.record_presence(get_database(), code, member):
        events.publish_change(code)
    signal = RoomSignalJson(player=member.number, cell=cell, ping=is_ping)
    events.publish_signal(code, signal)
    return signal if wants_json() else build_room_response(code)


def _commit_batch(code: str, batch: MoveBatch) -> boards.BatchResult:
    result = boards.play_moves(get_database(), code, session.player_id, batch)
    if Outcome.MADE in result.outcomes:
        events.publish_change(code)
    return result


def _play_single_move(code: str, batch: MoveBatch) -> ResponseReturnValue:
    room, [outcome] = _commit_batch(code, batch)
    if not wants_json():
        _action, x, y = batch.requests[0].move
        tool = request_params.get_input_mode()
        url = url_for("rooms.show_room", code=code, x=x, y=y, tool=tool, outcome=outcome)
        return redirect(url, 303)
    if outcome is Outcome.BOARD_ENDED:
        raise BoardEndedError
    return _build_move_response(room, [outcome])


def _build_move_response(room: Room, outcomes: list[Outcome]) -> ResponseReturnValue:
    view, message = RoomView(room), messages.describe_skipped_moves(outcomes)
    if is_js_client():
        return build_client_patch(view, message)
    return RoomMoveJson(**view.build_json(), message=message)
