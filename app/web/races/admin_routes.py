"""Routes for a challenge's owner: start, close, rematch, options, and remove a participant."""

from typing import TypedDict

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.services.races import management
from app.storage.races.challenges import Phase
from app.web.core import request_params
from app.web.core.event_streams import LOBBY_TOPIC
from app.web.core.openapi import YesNo, api
from app.web.core.rate_limits import NEW_CHALLENGES, RateLimit, rate_limited
from app.web.core.request_context import (
    get_database,
    get_event_bus,
    session,
)
from app.web.core.request_params import read_fields
from app.web.races.responses import (
    build_race_response,
    handle_race_error,
    load_race_view,
    update_race,
)
from app.web.races.schemas import (
    ChallengeJson,
    ConfirmationFields,
    EntryFields,
    GuestFields,
    ListingFields,
)

routes = Blueprint("race_admin", __name__)
routes.register_error_handler(DomainError, handle_race_error)

COMMANDS = RateLimit("commands", per_player=300, per_address=3_000)


class BoardsFields(TypedDict, total=False):
    show: YesNo


@routes.post("/c/<id:code>/start")
@api("organising_start", ChallengeJson, request_type=EntryFields)
@rate_limited(COMMANDS)
def start_race(code: str) -> ResponseReturnValue:
    """Begin the countdown of a live race. A maker who gives a name plays too."""
    name = request_params.read_nickname() if request_params.get_text("name") else None
    update_race(code, lambda context: management.start_race(context, code, name))
    return build_race_response(code)


@routes.post("/c/<id:code>/close")
@api("organising_close", ChallengeJson)
@rate_limited(COMMANDS)
def close_challenge(code: str) -> ResponseReturnValue:
    """Close a challenge."""
    if confirmation := _render_confirmation(code, "close"):
        return confirmation
    update_race(code, lambda context: management.close_challenge(context, code))
    return build_race_response(code)


@routes.post("/c/<id:code>/rematch")
@api("organising_rematch", ChallengeJson)
@rate_limited(NEW_CHALLENGES)
def start_rematch(code: str) -> ResponseReturnValue:
    """Close a challenge, and bring its entrants to a new board."""
    if confirmation := _render_confirmation(code, "rematch"):
        return confirmation
    opening = management.generate_rematch_opening(get_database(), code, session.player_id)
    update_race(code, lambda context: management.start_rematch(context, code, opening))
    return build_race_response(management.get_latest_code(get_database(), code))


@routes.post("/c/<id:code>/listing")
@api("organising_list", ChallengeJson, request_type=ListingFields)
@rate_limited(COMMANDS)
def set_listing(code: str) -> ResponseReturnValue:
    """List a challenge and its rematches on the front page, or take them off it."""
    is_public = read_fields(ListingFields).get("public", False)
    update_race(code, lambda context: management.set_public(context, code, is_public))
    get_event_bus().publish(LOBBY_TOPIC)
    return build_race_response(code)


@routes.post("/c/<id:code>/boards")
@api("organising_show_boards", ChallengeJson, request_type=BoardsFields)
@rate_limited(COMMANDS)
def set_shows_boards(code: str) -> ResponseReturnValue:
    """Show the racers' boards on the maker's projector, or stop doing so."""
    shows_boards = read_fields(BoardsFields).get("show", False)
    if shows_boards and (confirmation := _render_confirmation(code, "boards")):
        return confirmation
    update_race(code, lambda context: management.set_shows_boards(context, code, shows_boards))
    return build_race_response(code)


@routes.post("/c/<id:code>/remove")
@api("organising_remove", ChallengeJson, request_type=GuestFields)
@rate_limited(COMMANDS)
def remove_participant(code: str) -> ResponseReturnValue:
    """Remove a guest from every round."""
    if confirmation := _render_confirmation(code, "remove"):
        return confirmation
    update_race(
        code,
        lambda context: management.remove_participant(
            context, code, request_params.get_text("key")
        ),
    )
    return build_race_response(code)


def _render_confirmation(code: str, command: str) -> str | None:
    """Render a confirmation page if `command` can cost an attempt or give the board away.

    Return None unless the request has the `ask` field, which only the HTML forms send.
    """
    if not read_fields(ConfirmationFields).get("ask"):
        return None
    race = load_race_view(code)
    snapshot, key = race.snapshot, request_params.get_text("key")
    guest = next(
        (
            standing.entry
            for standing in snapshot.standings
            if snapshot.get_participant_key(standing) == key
        ),
        None,
    )
    if command == "remove":
        is_destructive = guest is not None
    elif command == "boards":
        is_destructive = True
    else:
        is_destructive = race.phase is not Phase.CLOSED and not snapshot.is_over
    if not (race.is_owner and is_destructive):
        return None
    return render_template("races/confirm.html", race=race, command=command, guest=guest)
