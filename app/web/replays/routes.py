"""Routes of a finished game, open to anyone with its link: replay, review, export and retry."""

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from app.formats.boards import write_mbf, write_text
from app.formats.evf_writer import write_evf
from app.services import replays
from app.services.errors import DuplicateRequestError, NoCurrentGameError, StaleMoveError
from app.web.core import quotas
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session
from app.web.core.request_params import read_fields
from app.web.game.params import parse_preconditions
from app.web.game.responses import handle_game_error, respond_with_started_game
from app.web.game.schemas import GameJson
from app.web.replays.presenters import build_frame_rows
from app.web.replays.responses import REVIEWS, build_requested_frame, show_replay
from app.web.replays.schemas import FrameFields, RetryFields, ReviewFields, ReviewJson

routes = Blueprint("replays", __name__)


@routes.get("/games/<id:game_id>")
@api("replays_show", ReviewJson, request_type=ReviewFields)
def show_finished_game(game_id: str) -> ResponseReturnValue:
    """Show a finished game, with its moves and their review."""
    return show_replay(game_id)


@routes.get("/games/<id:game_id>/frame")
@rate_limited(RateLimit("frames", per_player=3_000, per_address=60_000))
def get_frame_patch(game_id: str) -> ResponseReturnValue:
    """Return the difference between the JS client's `shown` frame and the requested frame."""
    state = replays.get_visible_game(get_database(), game_id, session.player_id).state
    fields = read_fields(FrameFields, max_value=state.moves)
    requested_frame = build_requested_frame(state)
    shown_move_count = fields.get("shown", 0)
    start = fields.get("start", 0)
    shown_rows = build_frame_rows(
        state, state.get_game_after(shown_move_count), fields.get("shown_odds", False)
    )
    regions = {
        "caption": render_template(
            "replays/caption.html", state=state, frame=requested_frame, start=start
        ),
        "marks": render_template(
            "board/marks.html", grid=state.game.grid, upcoming=requested_frame.next_move
        ),
    }
    return {
        "state": requested_frame.client_state,
        "cells": requested_frame.board.diff_rows(shown_rows),
        "regions": regions,
    }


@routes.get("/games/<id:game_id>.<any(txt, mbf, evf):kind>")
@api("replays_export", bytes)
@rate_limited(REVIEWS)
def export_game(game_id: str, kind: str) -> ResponseReturnValue:
    """Download a finished game's board, or its replay."""
    finished = replays.get_visible_game(get_database(), game_id, session.player_id)
    state = finished.state
    if kind == "evf":
        quotas.acquire_cpu_slot()
        data = write_evf(state, finished.player_name or "", finished.finished_at)
    else:
        data = (write_text if kind == "txt" else write_mbf)(state.game.required_layout)
    return Response(
        data,
        mimetype="text/plain" if kind == "txt" else "application/octet-stream",
        headers={"Content-Disposition": f'attachment; filename="{game_id}.{kind}"'},
    )


@routes.post("/games/<id:game_id>/retry")
@api("replays_retry", GameJson, request_type=RetryFields)
@rate_limited(NEW_GAMES)
def retry_game(game_id: str) -> ResponseReturnValue:
    """Start an unranked game from a finished one's first `at` moves."""
    move_count = read_fields(RetryFields).get("at", 0)
    try:
        previous_state = update_session(
            lambda context: replays.retry_game(context, parse_preconditions(), game_id, move_count)
        )
    except (DuplicateRequestError, NoCurrentGameError, StaleMoveError) as error:
        return handle_game_error(error)
    message = _("Playing on, unranked.") if move_count else _("Playing this board again, unranked.")
    return respond_with_started_game(message, previous_state)
