"""Routes of the queue for a quick match."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine.errors import DomainError
from app.services.matches import matchmaking, settlement
from app.services.matches.matchmaking import QueueStatus
from app.storage.tokens import hash_secret
from app.web.core import error_handlers
from app.web.core.event_streams import LOBBY_TOPIC, StateSource, stream_state
from app.web.core.openapi import api
from app.web.core.rate_limits import RACE_VIEWS, RateLimit, rate_limited
from app.web.core.request_context import (
    get_database,
    get_event_bus,
    session,
    update_session,
    wants_json,
)
from app.web.core.request_params import read_fields
from app.web.matches.presenters import load_ratings
from app.web.matches.schemas import DEFAULT_PRESET, MatchmakingFields, MatchmakingJson

routes = Blueprint("matches", __name__)

QUEUE_CHANGES = RateLimit("matchmaking", per_player=120, per_address=1_200, creates_players=True)
_QUEUE_CHECK_SECONDS = 0.5  # The window widens with time, and then the computer is due.


@routes.post("/matchmaking")
@api("matchmaking_request", MatchmakingJson, request_type=MatchmakingFields)
@rate_limited(QUEUE_CHANGES)
def request_match() -> ResponseReturnValue:
    """Ask for an opponent of about the player's rating. After 10 s it is a computer."""
    preset = _read_preset()
    settlement.settle_player_matches(get_database(), session.player_id)
    try:
        update_session(lambda context: matchmaking.request_match(context, preset))
    except DomainError as error:
        return error_handlers.build_error_response(error, _render_start_page)
    status = _advance_queue()
    _publish_queue_change(session.player_id)
    return _build_status_response(status)


@routes.get("/matchmaking")
@api("matchmaking_show", MatchmakingJson, request_type=MatchmakingFields)
@rate_limited(RACE_VIEWS)
def show_matchmaking() -> ResponseReturnValue:
    """Show whether the player has an opponent. A waiting player asks every second or two."""
    settlement.settle_player_matches(get_database(), session.player_id)
    matchmaking.set_presence(get_database(), session.player_id, is_present=True)
    status = _advance_queue()
    if wants_json() or status.code:
        return _build_status_response(status)
    if status.ticket is None:
        return _render_start_page()
    remaining_ms = status.ticket.requested_at + matchmaking.COMPUTER_DELAY_MS - now_ms()
    return render_template(
        "matches/waiting.html",
        preset=status.ticket.preset,
        remaining_ms=max(remaining_ms, 0),
        is_hidden=status.ticket.unlisted,
    )


@routes.post("/matchmaking/cancel")
@api("matchmaking_cancel", MatchmakingJson)
@rate_limited(RACE_VIEWS)
def cancel_request() -> ResponseReturnValue:
    """Stop waiting. A match that has already been made stays."""
    if session.player_id:
        matchmaking.cancel_request(get_database(), session.player_id)
        _publish_queue_change(session.player_id)
    return _build_status_response(_advance_queue(), preset=_read_preset())


@routes.post("/matchmaking/away")
@rate_limited(RACE_VIEWS)
def suspend_request() -> ResponseReturnValue:
    """The waiting page sends this as it is hidden or closed. Its next request undoes it."""
    matchmaking.set_presence(get_database(), session.player_id, is_present=False)
    get_event_bus().publish(LOBBY_TOPIC)
    return "", 204


@routes.get("/matchmaking/events")
@rate_limited(RACE_VIEWS)
def stream_matchmaking() -> ResponseReturnValue:
    """Stream the status. It is no sign of presence, since a stream can outlive its page."""
    return stream_state(
        StateSource(
            [_get_ticket_topic(session.player_id)],
            lambda: _build_status_json(_advance_queue()),
            get_expiry_seconds=lambda: _QUEUE_CHECK_SECONDS,
        )
    )


def _read_preset() -> str:
    return read_fields(MatchmakingFields).get("preset", DEFAULT_PRESET)


def _advance_queue() -> QueueStatus:
    status = matchmaking.advance_queue(get_database(), session.player_id)
    if status.paired_ids:
        _publish_queue_change(*status.paired_ids)
    return status


def _get_ticket_topic(player_id: str | None) -> str:
    return f"ticket {hash_secret(player_id or '')[:16]}"


def _publish_queue_change(*player_ids: str | None) -> None:
    for topic in (LOBBY_TOPIC, *map(_get_ticket_topic, player_ids)):
        get_event_bus().publish(topic)


def _build_status_json(status: QueueStatus) -> MatchmakingJson:
    if status.ticket:
        return MatchmakingJson(status="waiting", preset=status.ticket.preset, code=None)
    if status.code is None:
        return MatchmakingJson(status="idle", preset=None, code=None)
    with get_database().read() as connection:
        match = settlement.get_match(connection, status.code)
    return MatchmakingJson(status="matched", preset=match.preset, code=match.code)


def _build_status_response(status: QueueStatus, preset: str | None = None) -> ResponseReturnValue:
    if wants_json():
        return _build_status_json(status)
    if status.code:
        return redirect(url_for("races.show_challenge", code=status.code), 303)
    return redirect(url_for(".show_matchmaking", preset=preset), 303)


def _render_start_page(error: str = "") -> str:
    return render_template(
        "matches/start.html",
        error=error,
        chosen_preset=_read_preset(),
        ratings=load_ratings(session.player_id),
    )
