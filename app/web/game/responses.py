"""Responses with the current game, for every route that starts or changes one."""

from flask import redirect, render_template, stream_template, url_for
from flask.typing import ResponseReturnValue

from app.engine import Cell, GameState
from app.engine.errors import DomainError
from app.services import games
from app.services.errors import (
    ConfirmationRequiredError,
    DuplicateRequestError,
    NoCurrentGameError,
    StaleMoveError,
    UnreadableSessionError,
)
from app.web.board.hint_presenter import HintView
from app.web.core import error_handlers, request_params
from app.web.core.error_messages import format_error
from app.web.core.request_context import (
    get_database,
    get_page_token,
    get_request_id,
    is_api_client,
    require_game_state,
    session,
    wants_json,
)
from app.web.game.page_patch import build_page_patch
from app.web.game.presenters import EMPTY_MESSAGE, GameView, StatusMessage
from app.web.game.schemas import HintedGameJson, build_game_json
from app.web.races.attempt_events import publish_attempt_change


def render_game(
    status_message: StatusMessage = EMPTY_MESSAGE,
    *,
    previous_state: GameState | None = None,
    hint_view: HintView | None = None,
    focus: Cell | None = None,
    proof_page: int = 1,
    applied_count: int = 0,
    status: int = 200,
) -> ResponseReturnValue:
    """Render the current game: JSON for an API client, a patch for the JS client, or HTML.

    A patch is computed against `previous_state`, the game state before this request.
    """
    _publish_if_attempt(previous_state)
    if is_api_client():
        body = build_game_json(
            games.refresh_game_state(get_database(), require_game_state()), status_message.text
        )
        return HintedGameJson(**body, hint=hint_view.json) if hint_view else body, status
    view = GameView(require_game_state(), status_message, hint_view, proof_page)
    if (client_token := get_page_token()) is not None:
        previous_state = previous_state or require_game_state()
        return build_page_patch(view, client_token, previous_state, applied_count), status
    if view.board.is_large:
        return stream_template("game/game.html", view=view, focus=focus), status
    return render_template("game/game.html", view=view, focus=focus), status


def respond_with_started_game(
    message: str, previous_state: GameState | None
) -> ResponseReturnValue:
    """Respond to a request that started a game: with JSON, or a redirect to the game page."""
    if wants_json():
        return render_game(StatusMessage(message), previous_state=previous_state)
    _publish_if_attempt(previous_state)
    return redirect(url_for("game.show_game"), 303)


def respond_with_left_game(
    previous_state: GameState | None, final_state: GameState | None, message: str
) -> ResponseReturnValue:
    """Respond to a request that saved or quit a game: with its JSON, or a redirect to home."""
    _publish_if_attempt(previous_state)
    return (
        build_game_json(final_state, message)
        if final_state and wants_json()
        else redirect_to_home()
    )


def _publish_if_attempt(previous_state: GameState | None) -> None:
    if previous_state and previous_state.is_attempt:
        publish_attempt_change(previous_state)


def redirect_to_home() -> ResponseReturnValue:
    """Redirect to the home page, which reports the outcome of the request's `game`."""
    return redirect(
        url_for("home.show_home", left=request_params.get_text("game")[:64] or None), 303
    )


def handle_game_error(error: DomainError) -> ResponseReturnValue:
    """Render the unchanged game, with the reason why the request was rejected."""
    if session.is_unreadable:
        return error_handlers.build_error_response(UnreadableSessionError())
    if session.state is None:
        return (
            error_handlers.build_error_response(NoCurrentGameError())
            if wants_json()
            else redirect_to_home()
        )
    if is_api_client() or isinstance(error, ConfirmationRequiredError):
        return error_handlers.build_error_response(error)
    if isinstance(error, DuplicateRequestError):
        # The JS client must discard its queued moves if another tab moved after this request.
        is_superseded = get_page_token() is not None and session.request_ids[-1] != get_request_id()
        status_message = StatusMessage(format_error(error))
        status = 409 if is_superseded else 200
    else:
        status_message = StatusMessage(format_error(error), important=True, is_accepted=False)
        status = error_handlers.get_error_status(error)
    return render_game(
        status_message,
        focus=session.state.latest_cell,
        applied_count=error.applied_count if isinstance(error, StaleMoveError) else 0,
        status=status,
    )
