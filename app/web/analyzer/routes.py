"""Exact odds and a proof for a position from any game: typed, clicked, or in a screenshot."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.formats.errors import MineCountMismatchError
from app.services import replays
from app.services.errors import GameNotFoundError
from app.web.analyzer import presenters
from app.web.analyzer.responses import (
    analyze_text,
    build_analysis_response,
    build_editor_response,
    build_screenshot_response,
)
from app.web.analyzer.schemas import (
    MAX_UPLOAD_BYTES,
    AnalysisJson,
    PositionFields,
    ReadingJson,
    ScreenshotFields,
)
from app.web.core import error_handlers, quotas, request_params
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, wants_json
from app.web.core.request_params import read_fields

routes = Blueprint("analyzer", __name__)

ANALYSIS_LIMIT = RateLimit("analyses", per_player=600, per_address=6_000, without_session=600)


@routes.route("/analyze", methods=["GET", "POST"])
@api("analyzer_analyze", AnalysisJson, request_type=PositionFields)
@rate_limited(ANALYSIS_LIMIT)
def analyze_position() -> ResponseReturnValue:
    """Work out the exact odds of a position, and a hint."""
    fields = read_fields(PositionFields)
    if game_id := fields.get("game"):
        if not request_params.is_id(game_id):
            raise GameNotFoundError
        state = replays.get_visible_game(get_database(), game_id, session.player_id).state
        move_count = read_fields(PositionFields, max_value=state.moves).get("move", state.moves)
        position = state.get_game_after(move_count).position
        return build_editor_response("\n".join(position.to_lines()), str(position.mines))
    if (
        request.method != "POST"
        and "position" not in request_params.get_fields()
        and not wants_json()
    ):
        return build_analysis_response(presenters.build_blank_analysis(), "", "")
    text = request_params.get_fields().get("position", "")
    mines = request_params.get_text("mines")
    try:
        analysis = analyze_text(text, fields.get("mines"))
    except MineCountMismatchError as error:
        # The page sends `default_mines`: a count that was in its field before the text changed.
        if mines != request_params.get_text("default_mines"):
            raise
        analysis, mines = analyze_text(text, error.stated), str(error.stated)
    status = error_handlers.get_error_status(analysis.exception) if analysis.exception else 200
    return build_analysis_response(analysis, text, mines, status)


@routes.post("/analyze/screenshot")
@api("analyzer_read_screenshot", ReadingJson, request_type=ScreenshotFields)
@rate_limited(ANALYSIS_LIMIT)
@quotas.accept_uploads(MAX_UPLOAD_BYTES)
def read_screenshot() -> ResponseReturnValue:
    """Read a position from a PNG, JPEG or WebP picture."""
    upload = request.files.get("file")
    return build_screenshot_response(upload.read() if upload else b"")


@routes.errorhandler(DomainError)
def handle_domain_error(error: DomainError) -> ResponseReturnValue:
    submitted = {} if wants_json() else request_params.get_fields()
    text, mines = submitted.get("position", ""), submitted.get("mines", "")
    return build_analysis_response(
        presenters.build_error_analysis(error), text, mines, error_handlers.get_error_status(error)
    )
