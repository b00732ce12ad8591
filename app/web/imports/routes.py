"""The route of the "Open" control: imports a board, a link, a game id, replays or a position."""

from collections.abc import Callable
from time import thread_time

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from app.engine.errors import DomainError
from app.formats.boards import read_board_file, read_board_or_game_id
from app.formats.errors import (
    MineCountMismatchError,
    NoMinesError,
    SizeMismatchError,
    UnknownMarkError,
    WrongClueError,
)
from app.formats.positions import is_position, read_single_mark_position
from app.formats.replays import is_rawvf, is_replay, read_replay
from app.formats.replays.errors import ImportTimeoutError, NotAReplayError, TooManyReplaysError
from app.formats.screenshots import is_image
from app.formats.tatham import ImportedBoard
from app.services import game_factory, games, replay_import
from app.services.errors import ConfirmationRequiredError
from app.solver.conflicts import has_simple_conflict
from app.web.analyzer.responses import build_editor_response, build_screenshot_response
from app.web.analyzer.schemas import MAX_UPLOAD_BYTES, ReadingJson
from app.web.core import error_handlers, quotas, request_params
from app.web.core.error_messages import format_error
from app.web.core.errors import AmbiguousImportError
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.core.request_params import read_fields
from app.web.core.security import MAX_BODY_BYTES
from app.web.game.params import parse_preconditions
from app.web.game.responses import respond_with_started_game
from app.web.game.schemas import GameJson
from app.web.home.responses import handle_home_error
from app.web.imports.schemas import MAX_FILES, FailedFile, KeptFile, OpenFields, ReportJson
from app.web.replays.responses import show_replay
from app.web.replays.schemas import ReviewJson

routes = Blueprint("imports", __name__)
routes.register_error_handler(DomainError, handle_home_error)

MAX_IMPORT_CPU_SECONDS = 5  # 100 Expert replays take about 2 seconds.
# What the board parser raises when given a position. It parses any `x` and `*` as mines.
_POSITION_ERRORS = (
    NoMinesError,
    UnknownMarkError,
    WrongClueError,
    MineCountMismatchError,
    SizeMismatchError,
)


@routes.post("/import")
@api(
    "importing_open_anything",
    GameJson,
    ReviewJson,
    ReportJson,
    ReadingJson,
    request_type=OpenFields,
)
@rate_limited(RateLimit("imports", per_player=300, per_address=1_200, creates_players=True))
@quotas.accept_uploads(MAX_UPLOAD_BYTES)
def import_input() -> ResponseReturnValue:
    """Start a game on a board or game id, store replays, or read a screenshot."""
    uploads = [upload for upload in request.files.getlist("file") if upload]
    pasted_text = request_params.get_fields().get("board", "")
    if uploads and pasted_text.strip():
        raise AmbiguousImportError
    if len(uploads) > 1 or (uploads and read_fields(OpenFields).get("report")):
        return _import_replays(uploads)
    if uploads:
        return _import_file(uploads[0].read())
    if is_rawvf(pasted_data := pasted_text.encode()):
        return _import_file(pasted_data)
    return _import_text(pasted_text, lambda: read_board_or_game_id(pasted_text))


def _import_text(text: str, read_board: Callable[[], ImportedBoard]) -> ResponseReturnValue:
    """Start a game on the result of `read_board`, unless `text` is a position."""
    # Beside numbers, "#" is a covered cell far more often than a mine.
    if "#" in text and not wants_json() and is_position(text, required_mark="#"):
        return build_editor_response(text)
    try:
        board = read_board()
    except _POSITION_ERRORS as error:
        return _fall_back_to_analyzer(text, error)
    # The confirmation form cannot resubmit an uploaded file, so it gets the board as text.
    return _start_imported_game(board, text if board.first else str(board.layout))


def _fall_back_to_analyzer(text: str, error: DomainError) -> ResponseReturnValue:
    """Analyze `text` if it is a position. Otherwise, or for a JSON request, raise `error`."""
    if wants_json() or not is_position(text):
        raise error
    if isinstance(error, WrongClueError | MineCountMismatchError):
        # `x` and `*` mark both mines and covered cells, so it may be a board with a wrong number.
        position = read_single_mark_position(text)
        if position is None or has_simple_conflict(position):
            raise error
    return build_editor_response(text)


def _import_file(data: bytes) -> ResponseReturnValue:
    if is_image(data):
        return build_screenshot_response(data)
    if is_replay(data):
        [game_id] = _store_replays([_read_replay(data)])
        replay_url = url_for("replays.show_finished_game", game_id=game_id)
        return show_replay(game_id) if wants_json() else redirect(replay_url, 303)
    if len(data) > MAX_BODY_BYTES:
        request.max_content_length = MAX_BODY_BYTES  # The 413 response reports this limit.
        abort(413)
    return _import_text(data.decode(errors="replace"), lambda: read_board_file(data))


def _start_imported_game(board: ImportedBoard, text: str) -> ResponseReturnValue:
    state = game_factory.create_imported_game(board.layout, board.first)
    try:
        previous_state = update_session(
            lambda context: games.start_game(context, parse_preconditions(), state)
        )
    except ConfirmationRequiredError as error:
        return error_handlers.build_confirmation_response(error, {"board": text})
    return respond_with_started_game(_("New game."), previous_state)


def _import_replays(uploads: list[FileStorage]) -> ResponseReturnValue:
    """Store each valid replay in `uploads`, and report an error for each of the others."""
    if len(uploads) > MAX_FILES:
        raise TooManyReplaysError(MAX_FILES)
    filenames, reviewed_games, failed = [], [], []
    deadline = thread_time() + MAX_IMPORT_CPU_SECONDS
    for upload in uploads:
        try:
            if thread_time() > deadline:
                raise ImportTimeoutError
            reviewed_games.append(_read_replay(upload.read()))
            filenames.append(upload.filename)
        except DomainError as error:
            failed.append(FailedFile(file=upload.filename, error=format_error(error)))
    stored = [
        KeptFile(file=filename, id=game_id)
        for filename, game_id in zip(filenames, _store_replays(reviewed_games), strict=True)
    ]
    if wants_json():
        return ReportJson(games=stored, failed=failed)
    return render_template("imports/report.html", stored=stored, failed=failed)


def _read_replay(data: bytes) -> replay_import.ReviewedGame:
    if not is_replay(data):
        raise NotAReplayError
    quotas.acquire_cpu_slot()
    return replay_import.review_imported_game(read_replay(data))


def _store_replays(reviewed_games: list[replay_import.ReviewedGame]) -> list[str]:
    if reviewed_games:
        update_session(lambda context: replay_import.store_imported_games(context, reviewed_games))
    return [
        replay_import.get_game_id(get_database(), session.player_id or "", game.state)
        for game in reviewed_games
    ]
