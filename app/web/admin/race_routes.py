"""The console's routes for races."""

from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.services.moderation import race_actions
from app.services.races import attempts, daily, standings
from app.storage.moderation import search
from app.storage.moderation.search import ManagedRace
from app.storage.races.challenges import Phase
from app.web.admin import presenters, responses
from app.web.admin.access import get_moderator
from app.web.admin.schemas import ManagedRaceJson, ModerationJson, OpenRacesJson, TitleFields
from app.web.core import error_handlers, request_params
from app.web.core.errors import InvalidTitleError
from app.web.core.openapi import PageFields, api
from app.web.core.request_context import get_database

routes = responses.create_blueprint("admin_races", __name__)


@routes.get("/races")
@api("admin_open_races", OpenRacesJson, request_type=PageFields)
def list_open_races() -> ResponseReturnValue:
    """List the open races and challenges, newest first."""
    now = now_ms()
    with get_database().read() as connection:
        races, has_more = responses.fetch_page(
            lambda limit, offset: search.list_open_races(connection, now, limit, offset)
        )
    return responses.build_page_response(
        "admin/races.html",
        OpenRacesJson(races=races, more=has_more),
        daily_code=daily.format_daily_code(daily.get_utc_day(now)),
    )


@routes.get("/races/<id:code>")
@api("admin_show_race", ManagedRaceJson, request_type=PageFields)
def show_race(code: str) -> ResponseReturnValue:
    """Show a race or a daily board with its participants, including the hidden ones."""
    return responses.build_page_response(
        "admin/race.html", _load_race(code), day=daily.parse_daily_code(code)
    )


@routes.post("/races/<id:code>/retitle")
@api("admin_retitle_race", ModerationJson, request_type=TitleFields)
def retitle_race(code: str) -> ResponseReturnValue:
    """Set the title of every round of a race. Without `title`, remove it."""
    try:
        title = request_params.read_title()
    except InvalidTitleError as error:
        values = {**_load_race(code), "day": daily.parse_daily_code(code)}
        return error_handlers.build_error_response(
            error,
            lambda message: responses.render_page("admin/race.html", values | {"error": message}),
        )
    return responses.build_action_response(race_actions.retitle_race(get_moderator(), code, title))


@routes.post("/races/<id:code>/close")
@api("admin_close_race", ModerationJson)
def close_race(code: str) -> ResponseReturnValue:
    """Close a race."""
    return responses.build_action_response(race_actions.close_race(get_moderator(), code))


def _load_race(code: str) -> ManagedRaceJson:
    database, now = get_database(), now_ms()
    challenge = attempts.get_challenge(database, code)
    rows = standings.list_standings(database, challenge, now)
    page, has_more = responses.slice_page([row for row in rows if not row.entry.is_computer])
    with database.read() as connection:
        race = search.find_race(connection, code)
    # A daily board has no row until its first attempt.
    unplayed_daily = ManagedRace(
        code=code,
        title=None,
        is_match=False,
        round=challenge.round,
        closes_at=challenge.closes_at,
        owner_id=None,
        owner_name=None,
        player_count=0,
    )
    return ManagedRaceJson(
        race=race or unplayed_daily,
        is_open=challenge.get_phase(now) is not Phase.CLOSED,
        participants=list(map(presenters.build_participant_json, page)),
        more=has_more,
    )
