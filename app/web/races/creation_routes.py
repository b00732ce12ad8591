"""Routes that create a challenge, and list the player's own."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from app.clock import HOUR_MS, now_ms
from app.engine import Mode
from app.engine.errors import DomainError
from app.formats.boards import read_board_file, read_board_or_game_id
from app.formats.tatham import ImportedBoard
from app.services.races import creation
from app.storage.races import challenges
from app.storage.races.challenges import Challenge
from app.storage.records import personal_bests
from app.web.core import error_handlers, request_params
from app.web.core.errors import AmbiguousBoardError, AmbiguousImportError, MissingBoardError
from app.web.core.event_streams import LOBBY_TOPIC
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_CHALLENGES, rate_limited
from app.web.core.request_context import (
    get_database,
    get_event_bus,
    session,
    update_session,
    wants_json,
)
from app.web.core.request_params import read_fields
from app.web.game.params import get_setup_defaults, parse_game_options, parse_setup
from app.web.races.responses import build_race_response, handle_race_error
from app.web.races.schemas import (
    ChallengeFields,
    ChallengeJson,
    ChallengesJson,
    ListedChallenge,
)

routes = Blueprint("race_creation", __name__)
routes.register_error_handler(DomainError, handle_race_error)

_MAX_LISTED_GHOSTS = 8


@routes.get("/challenges")
@api("organising_form", ChallengesJson)
def list_challenges() -> ResponseReturnValue:
    """List the challenges that the player made or joined."""
    if not wants_json():
        return _render_form_page("")
    return ChallengesJson(
        challenges=[_summarize_challenge(challenge) for challenge in _list_player_challenges()]
    )


@routes.post("/challenges")
@api("organising_create", ChallengeJson, request_type=ChallengeFields)
@rate_limited(NEW_CHALLENGES)
def create_challenge() -> ResponseReturnValue:
    """Make a challenge or a live race."""
    try:
        prepared = creation.prepare_challenge(
            _parse_challenge_options(),
            request_params.get_form_token() or request_params.generate_form_token(),
        )
    except DomainError as error:
        return error_handlers.build_error_response(error, _render_form_page)
    update_session(lambda context: creation.create_challenge(context, prepared))
    if prepared.is_public:
        get_event_bus().publish(LOBBY_TOPIC)
    return build_race_response(
        creation.get_created_code(get_database(), session.player_id, prepared)
    )


def _parse_challenge_options() -> creation.ChallengeOptions:
    fields = read_fields(ChallengeFields)
    return creation.ChallengeOptions(
        _read_own_board() or creation.BoardSpecification(parse_setup(), parse_game_options()),
        open_for_ms=fields.get("hours", 24) * HOUR_MS,
        title=request_params.read_title(),
        is_live=fields.get("live", False),
        penalty_ms=fields.get("penalty", 0) * 1000,
        is_public=fields.get("public", False),
    )


def _read_own_board() -> ImportedBoard | None:
    upload, text = request.files.get("file"), request_params.get_fields().get("board", "")
    if not (upload or text.strip()):
        if request_params.get_text("own"):
            raise MissingBoardError
        return None
    if upload and text.strip():
        raise AmbiguousImportError
    if request_params.get_text("preset"):
        raise AmbiguousBoardError
    return read_board_file(upload.read()) if upload else read_board_or_game_id(text)


def _list_player_challenges() -> list[Challenge]:
    with get_database().read() as connection:
        return challenges.list_recent_challenges(connection, session.player_id)


def _summarize_challenge(challenge: Challenge) -> ListedChallenge:
    return {
        "code": challenge.code,
        "title": challenge.title,
        "round": challenge.round,
        "live": challenge.is_live,
        "phase": challenge.get_phase(now_ms()),
        "yours": challenge.is_owned_by(session.player_id),
    }


def _render_form_page(error: str) -> str:
    with get_database().read() as connection:
        best_games = personal_bests.list_best_games(
            connection, session.player_id, limit=_MAX_LISTED_GHOSTS
        )
    defaults = get_setup_defaults((Mode.NO_GUESS, Mode.CLASSIC))
    return render_template(
        "races/new_challenge.html",
        error=error,
        chosen=defaults,
        own_challenges=_list_player_challenges(),
        bests=best_games,
        now=now_ms(),
    )
