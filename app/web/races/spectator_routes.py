"""Routes for spectators: the projector page, event streams, the QR code and the CSV export."""

from typing import Annotated, TypedDict

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue
from msgspec import Meta

from app.services.races import attempts
from app.web.core import request_params
from app.web.core.event_streams import stream_state
from app.web.core.openapi import api
from app.web.core.rate_limits import RACE_VIEWS, RateLimit, rate_limited
from app.web.core.request_context import get_database, wants_json
from app.web.core.request_params import read_fields
from app.web.races.csv_export import build_standings_csv
from app.web.races.presenters import RaceView
from app.web.races.responses import load_race_view
from app.web.races.schemas import build_challenge_json
from app.web.races.snapshot import RaceSnapshot
from app.web.races.streams import create_state_source
from app.web.sharing.qr_codes import build_qr_response

routes = Blueprint("race_spectator", __name__)

DOWNLOADS = RateLimit("race-files", per_player=120, per_address=3_000)


class _StreamFields(TypedDict, total=False):
    since: Annotated[int, Meta(ge=0)]  # the time at which the page's own snapshot was read


@routes.get("/c/<id:code>/projector")
@rate_limited(RACE_VIEWS)
def show_projector(code: str) -> ResponseReturnValue:
    race = RaceView(RaceSnapshot(get_database(), code), on_projector=True)
    return (
        build_challenge_json(race)
        if wants_json()
        else render_template("races/projector.html", race=race)
    )


# Like moves, it has no rate limit: a client that has no stream asks every second.
@routes.get("/c/<id:code>/events")
@api("spectating_events", bytes)
def stream_challenge(code: str) -> ResponseReturnValue:
    """Follow a challenge as server-sent events. Each has the JSON of `GET /c/{code}`."""
    min_read_at = read_fields(_StreamFields).get("since", 0)
    return stream_state(create_state_source(code, request_params.get_text("view"), min_read_at))


@routes.get("/c/<id:code>.csv")
@api("spectating_results", bytes)
@rate_limited(DOWNLOADS)
def export_standings(code: str) -> ResponseReturnValue:
    """Download the standings."""
    return Response(
        build_standings_csv(load_race_view(code)),
        mimetype="text/csv",
        headers={"Content-Disposition": f'attachment; filename="{code}.csv"'},
    )


@routes.get("/c/<id:code>.svg")
@rate_limited(DOWNLOADS)
def render_qr_code(code: str) -> ResponseReturnValue:
    attempts.get_challenge(get_database(), code)
    return build_qr_response(url_for("races.show_challenge", code=code, _external=True))
