"""Routes for a challenge's participants: view, join and start an attempt."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine.errors import DomainError
from app.services.invitation_codes import normalize_code
from app.services.races import attempts, daily
from app.services.races.errors import ChallengeNotFoundError
from app.web.core import request_params
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, RACE_VIEWS, RateLimit, rate_limited
from app.web.core.request_context import get_database, update_session, wants_json
from app.web.game.params import parse_preconditions
from app.web.game.responses import respond_with_started_game
from app.web.game.schemas import GameJson
from app.web.races.responses import (
    build_race_response,
    handle_race_error,
    load_race_view,
    render_challenge_page,
    update_race,
)
from app.web.races.schemas import ChallengeJson, EntryFields, build_challenge_json

routes = Blueprint("races", __name__)
routes.register_error_handler(DomainError, handle_race_error)


@routes.get("/c/<id:code>")
@api("challenges_show", ChallengeJson)
@rate_limited(RACE_VIEWS)
def show_challenge(code: str) -> ResponseReturnValue:
    """Show a challenge and its standings."""
    try:
        return (
            build_challenge_json(load_race_view(code))
            if wants_json()
            else render_challenge_page(code)
        )
    except ChallengeNotFoundError:
        challenge = attempts.get_challenge(get_database(), normalize_code(code))
        return redirect(url_for(".show_challenge", code=challenge.code))


@routes.post("/c/<id:code>/join")
@api("challenges_join", ChallengeJson, request_type=EntryFields)
@rate_limited(RateLimit("joins", per_player=60, per_address=1_200, creates_players=True))
def join_challenge(code: str) -> ResponseReturnValue:
    """Enter a challenge, or change one's name in it."""
    update_race(
        code, lambda context: attempts.join_challenge(context, code, _parse_optional_name())
    )
    return build_race_response(code)


@routes.post("/c/<id:code>")
@api("challenges_attempt", GameJson, request_type=EntryFields)
@rate_limited(NEW_GAMES)
def start_attempt(code: str) -> ResponseReturnValue:
    """Start the player's one attempt."""
    previous_state = update_race(
        code,
        lambda context: attempts.start_attempt(
            context, parse_preconditions(), code, _parse_optional_name()
        ),
    )
    return respond_with_started_game(_("This is your one attempt."), previous_state)


@routes.post("/c/<id:code>/continue")
@api("challenges_continue_here", GameJson)
@rate_limited(NEW_GAMES)
def transfer_attempt(code: str) -> ResponseReturnValue:
    """Bring the player's attempt here from another of their devices."""
    previous_state = update_session(
        lambda context: attempts.transfer_attempt(context, parse_preconditions(), code)
    )
    return respond_with_started_game(_("This is your one attempt."), previous_state)


@routes.get("/daily")
@api("challenges_today", ChallengeJson)
def show_daily() -> ResponseReturnValue:
    """Show today's board and its standings."""
    return show_challenge(daily.format_daily_code(daily.get_utc_day(now_ms())))


@routes.post("/daily")
@api("challenges_attempt_today", GameJson)
def start_daily_attempt() -> ResponseReturnValue:
    """Start the player's one attempt at today's board."""
    return start_attempt(daily.format_daily_code(daily.get_utc_day(now_ms())))


def _parse_optional_name() -> str | None:
    return request_params.read_nickname() if "name" in request_params.get_fields() else None
