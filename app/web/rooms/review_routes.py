"""Routes that look back at a room's moves: the explanation of a hit, and a board's replay."""

from flask import Blueprint, render_template, stream_template
from flask.typing import ResponseReturnValue

from app.services.rooms import access, boards
from app.services.rooms.errors import RecordNotFoundError
from app.web.board.cell_display import build_plain_rows
from app.web.board.renderer import BoardRenderer
from app.web.core import quotas, request_params
from app.web.core.openapi import PageFields, api
from app.web.core.rate_limits import rate_limited
from app.web.core.request_context import get_database, wants_json
from app.web.replays.responses import REVIEWS
from app.web.rooms.explanations import explain_hit
from app.web.rooms.presenters import RoomView
from app.web.rooms.responses import ALL_MARKS, render_room
from app.web.rooms.schemas import RoomExplanationJson, RoomReplayFields, RoomReplayJson

routes = Blueprint("review", __name__)

_MAX_UNSCHEDULED_MOVES = 3000  # A longer replay queues for the CPU slot.


@routes.get("/rooms/<id:code>/hits/<number>")
@api("rooms_explain_hit", RoomExplanationJson, request_type=PageFields)
@rate_limited(REVIEWS)
def show_hit(code: str, number: str) -> ResponseReturnValue:
    """Explain one of the `hits` of the current board, counted from 1."""
    room = access.load_room(get_database(), code)
    if not wants_json():
        return render_room(room, hit_number=_parse_ordinal(number))
    explanation = explain_hit(room, _parse_ordinal(number))
    hint_view = explanation.build_hint_view(page=1)
    return RoomExplanationJson(
        player=explanation.hit.player,
        cell=explanation.hit.cell,
        verdict=explanation.evaluation.verdict,
        risk=explanation.evaluation.risk,
        text=explanation.text,
        hint=hint_view.json if hint_view else None,
    )


@routes.get("/rooms/<id:code>/replays/<number>")
@api("rooms_show_replay", RoomReplayJson, request_type=RoomReplayFields)
@rate_limited(REVIEWS)
def show_replay(code: str, number: str) -> ResponseReturnValue:
    """Show the board of a `round` that has ended, with who made each move."""
    room, round_number = access.load_room(get_database(), code), _parse_ordinal(number)
    view = RoomView(room, boards.load_replay(get_database(), room, round_number))
    state = view.state
    if state.moves > _MAX_UNSCHEDULED_MOVES:
        quotas.acquire_cpu_slot()
    replay = RoomReplayJson(
        round=round_number,
        status=state.status,
        grid=state.to_lines(),
        players=view.players,
        hits=view.hits,
        log=[
            (move.action, move.x, move.y, ms, author)
            for (move, ms), author in zip(
                state.history.iter_timed_moves(), view.board.authors, strict=True
            )
        ],
    )
    if wants_json():
        return replay
    fields = request_params.read_fields(RoomReplayFields, max_value=state.moves)
    move_count = fields.get("move", state.moves)
    lines = state.get_game_after(move_count).to_lines(shows_revealed=True)
    board = BoardRenderer(build_plain_rows(lines))
    render = stream_template if board.is_large else render_template
    return render(
        "rooms/replay.html",
        view=view,
        replay=replay,
        board=board,
        looks=board.render_looks(ALL_MARKS),
        move_count=move_count,
        hit_indices=[hit.move_index for hit in view.board.hits],
    )


def _parse_ordinal(raw_number: str) -> int:
    number = request_params.parse_int(raw_number)
    if number is None or number < 1:
        raise RecordNotFoundError
    return number
