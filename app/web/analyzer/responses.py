"""Responses that show a position in the analyzer. The import route also returns them."""

from urllib.parse import urlencode

from flask import render_template, stream_template
from flask.typing import ResponseReturnValue

from app.engine import Position
from app.formats.errors import NoMineCountError
from app.web.analyzer import presenters
from app.web.analyzer.presenters import Analysis
from app.web.analyzer.schemas import ReadingJson
from app.web.board.renderer import BoardRenderer
from app.web.core import error_handlers, quotas, request_params
from app.web.core.request_context import wants_json

_MAX_QUERY_LENGTH = 3500  # Servers reject much longer queries, so those go in the URL fragment.


def build_screenshot_response(data: bytes) -> ResponseReturnValue:
    quotas.acquire_cpu_slot()
    screenshot = presenters.recognize_screenshot(data)
    text, mines = "\n".join(screenshot.grid), str(screenshot.mines or "")
    if error := screenshot.failure:
        analysis = presenters.build_failed_reading_analysis(screenshot, error)
        status = error_handlers.get_error_status(error)
        return build_analysis_response(analysis, text, mines, status, screenshot)
    if wants_json():
        return ReadingJson(grid=screenshot.grid, unsure=screenshot.unsure)
    return build_editor_response(text, mines, screenshot)


def build_editor_response(
    text: str, mines: str = "", screenshot: presenters.Screenshot | None = None
) -> ResponseReturnValue:
    """Open a position in the editor. The status is 200 even if the position is invalid."""
    return build_analysis_response(
        analyze_text(text, request_params.parse_int(mines)), text, mines, screenshot=screenshot
    )


def analyze_text(text: str, mines: int | None) -> Analysis:
    try:
        position = Position.parse(text, mines)
    except NoMineCountError as error:
        analysis = presenters.build_error_analysis(error, Position.parse(text, mines=0))
        return analysis._replace(has_mine_count=False)
    return presenters.analyze_position(position, request_params.get_page_number())


def build_analysis_response(
    analysis: Analysis,
    text: str,
    mines: str,
    status: int = 200,
    screenshot: presenters.Screenshot | None = None,
) -> ResponseReturnValue:
    if analysis.json and wants_json():
        return analysis.json, status
    board = BoardRenderer(analysis.rows)
    render = stream_template if board.is_large else render_template
    values = {
        "text": text,
        "mines": mines,
        "shot": screenshot,
        "link": _build_link_suffix(analysis),
    }
    return render("analyzer/analyzer.html", analysis=analysis, board=board, **values), status


def _build_link_suffix(analysis: Analysis) -> str:
    """Return what follows `/analyze` in a link to the position."""
    if analysis.position is None:
        return ""
    fields = urlencode(
        {"mines": analysis.mines, "position": "\n".join(analysis.position.to_lines())}
    )
    return ("?" if len(fields) <= _MAX_QUERY_LENGTH else "#") + fields
