"""Routes for a match's result and rematch, and for the ratings leaderboard."""

from flask import Blueprint, get_template_attribute, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine import GameState
from app.engine.errors import DomainError
from app.services.matches import rematches, settlement
from app.services.races.attempts import get_challenge
from app.storage.accounts import players
from app.storage.matches import ratings
from app.web.core.event_streams import StateSource, stream_state
from app.web.core.openapi import api
from app.web.core.rate_limits import RACE_VIEWS, RateLimit, rate_limited
from app.web.core.request_context import get_database, session, wants_json
from app.web.core.request_params import read_fields
from app.web.core.signals import before_live_game_update
from app.web.matches.presenters import MatchView, is_match_game
from app.web.matches.schemas import (
    DEFAULT_PRESET,
    MatchJson,
    RatedPlayerJson,
    RatingListFields,
    RatingListJson,
    build_rating_json,
)
from app.web.races.events import get_race_topic, publish_race_change
from app.web.races.responses import handle_race_error

routes = Blueprint("match_results", __name__)

REMATCHES = RateLimit("rematches", per_player=60, per_address=1_200)
# Every move wakes the stream of an undecided match, and the clock alone can decide it.
_UNDECIDED_INTERVAL_SECONDS, _UNDECIDED_EXPIRY_SECONDS = 0.5, 1
_DECIDED_INTERVAL_SECONDS, _DECIDED_EXPIRY_SECONDS = 0.03, 5
_MOVE_ENDPOINTS = {"game.dig_cell", "game.toggle_flag", "game.chord_cell", "game.play_typed_move"}


@before_live_game_update.connect
def settle_before_update(state: GameState) -> None:
    """Store a result that is already certain, before a forfeit or a late move can reverse it."""
    if request.endpoint in _MOVE_ENDPOINTS and not settlement.has_timed_out(state, now_ms()):
        return
    if state.is_attempt and is_match_game(state):
        settlement.settle_player_matches(get_database(), session.player_id)


@routes.get("/matches/<id:code>")
@api("matches_show", MatchJson)
@rate_limited(RACE_VIEWS)
def show_match(code: str) -> ResponseReturnValue:
    """Show the result of one of the player's matches, and what it did to their rating."""
    return _build_match_response(MatchView(code))


@routes.post("/matches/<id:code>/rematch")
@api("matches_offer_rematch", MatchJson)
@rate_limited(REMATCHES)
def offer_rematch(code: str) -> ResponseReturnValue:
    """Offer a rematch, or accept the opponent's offer. A computer accepts at once."""
    try:
        rematches.offer_rematch(get_database(), code, session.player_id, session.state)
    except DomainError as error:
        return handle_race_error(error)
    view = MatchView(code)
    publish_race_change(view.challenge)
    return _build_match_response(view, view.rematch)


@routes.post("/matches/<id:code>/decline")
@api("matches_decline_rematch", MatchJson)
@rate_limited(REMATCHES)
def decline_rematch(code: str) -> ResponseReturnValue:
    """Decline the opponent's offer of a rematch, or withdraw the player's own."""
    rematches.decline_rematch(get_database(), code, session.player_id)
    view = MatchView(code)
    publish_race_change(view.challenge)
    return _build_match_response(view)


@routes.get("/matches/<id:code>/events")
@rate_limited(RACE_VIEWS)
def stream_match(code: str) -> ResponseReturnValue:
    """Stream the markup of the match's status and buttons."""
    is_decided = False

    def render_regions() -> dict[str, str]:
        nonlocal is_decided
        view = MatchView(code)
        is_decided = view.match.end_reason is not None
        return {
            region: str(get_template_attribute("matches/status.html", region)(view))
            for region in ("notice", "status", "ratings", "rematch_button")
        }

    topic = get_race_topic(get_challenge(get_database(), code))
    return stream_state(
        StateSource(
            [topic],
            render_regions,
            lambda: _DECIDED_INTERVAL_SECONDS if is_decided else _UNDECIDED_INTERVAL_SECONDS,
            lambda: _DECIDED_EXPIRY_SECONDS if is_decided else _UNDECIDED_EXPIRY_SECONDS,
        )
    )


@routes.get("/leaderboard/ratings")
@api("matches_leaderboard", RatingListJson, request_type=RatingListFields)
@rate_limited(RateLimit("ratings", per_player=120, per_address=3_000))
def show_rating_leaderboard() -> ResponseReturnValue:
    """List the highest ratings on one preset."""
    fields, database = read_fields(RatingListFields), get_database()
    preset, bots = fields.get("preset", DEFAULT_PRESET), fields.get("bots", False)
    settlement.settle_player_matches(database, session.player_id)
    settlement.settle_oldest_matches(database, preset)
    with database.read() as connection:
        top = ratings.list_top_ratings(connection, preset, bots=bots)
        name = players.get_player(connection, session.player_id).name
    rows = [
        RatedPlayerJson(
            **build_rating_json(player.rating),
            place=None if player.rating.is_provisional else rank,
            name=player.name,
            you=player.player_id == session.player_id,
        )
        for rank, player in enumerate(top, 1)
    ]
    if wants_json():
        return RatingListJson(preset=preset, players=rows)
    filters = {"preset": preset, "bots": "yes" if bots else None}
    return render_template("matches/leaderboard.html", rows=rows, filters=filters, name=name)


def _build_match_response(view: MatchView, next_code: str | None = None) -> ResponseReturnValue:
    if wants_json():
        return view.to_json()
    return redirect(url_for("races.show_challenge", code=next_code or view.code), 303)
