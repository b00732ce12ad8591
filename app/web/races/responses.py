"""Responses that show a challenge, shared by the race route modules."""

from collections.abc import Callable

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine import GameState
from app.engine.errors import DomainError
from app.services.races import attempts, daily
from app.services.races.errors import ChallengeNotFoundError
from app.storage.sessions import SessionContext, SessionUpdate
from app.web.core import error_handlers, request_params
from app.web.core.request_context import get_database, update_session, wants_json
from app.web.races.events import publish_race_change
from app.web.races.presenters import RaceView
from app.web.races.schemas import build_challenge_json
from app.web.races.snapshot import RaceSnapshot


def load_race_view(code: str) -> RaceView:
    return RaceView(RaceSnapshot(get_database(), code))


def render_challenge_page(code: str, error: str = "") -> str:
    return render_template("races/challenge.html", race=load_race_view(code), error=error)


def update_race(
    code: str, build_update: Callable[[SessionContext], SessionUpdate]
) -> GameState | None:
    """Commit a change to challenge `code` and publish it. Return the session's previous game."""
    previous_state = update_session(build_update)
    publish_race_change(attempts.get_challenge(get_database(), code))
    return previous_state


def build_race_response(code: str) -> ResponseReturnValue:
    """Respond to a challenge update with JSON, or a redirect to the page that sent it."""
    if wants_json():
        return build_challenge_json(load_race_view(code))
    endpoint = (
        "race_spectator.show_projector"
        if request_params.get_text("from") == "projector"
        else "races.show_challenge"
    )
    return redirect(url_for(endpoint, code=code), 303)


def handle_race_error(error: DomainError) -> ResponseReturnValue:
    """Show `error` on the challenge page, which lists the actions that are available."""
    code = (request.view_args or {}).get("code") or daily.format_daily_code(
        daily.get_utc_day(now_ms())
    )
    try:
        attempts.get_challenge(get_database(), code)
    except ChallengeNotFoundError as not_found_error:
        return error_handlers.build_error_response(not_found_error)
    return error_handlers.build_error_response(
        error, lambda message: render_challenge_page(code, message)
    )
