"""Earlier daily boards, which can be played unranked. Today's board is in `routes`."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.services.races import attempts, daily
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, RACE_VIEWS, rate_limited
from app.web.core.request_context import update_session, wants_json
from app.web.core.request_params import read_fields
from app.web.game.params import parse_preconditions
from app.web.game.responses import respond_with_started_game
from app.web.game.schemas import GameJson
from app.web.races.daily_calendar import Calendar, Day
from app.web.races.responses import handle_race_error
from app.web.races.schemas import ArchiveFields, ArchiveJson, DayJson

routes = Blueprint("daily", __name__)
routes.register_error_handler(DomainError, handle_race_error)


@routes.get("/daily/archive")
@api("archive_show", ArchiveJson, request_type=ArchiveFields)
@rate_limited(RACE_VIEWS)
def show_archive() -> ResponseReturnValue:
    """List the daily boards of the past year, newest first, with the player's results."""
    calendar, page = Calendar(daily.ARCHIVE_DAYS), read_fields(ArchiveFields).get("page", 1)
    weeks, has_more = calendar.list_page_weeks(page), bool(calendar.list_page_weeks(page + 1))
    if not wants_json():
        return render_template(
            "races/daily_archive.html", calendar=calendar, weeks=weeks, page=page, more=has_more
        )
    days = [_build_day_json(day) for week in weeks for day in reversed(week) if day.is_available]
    return ArchiveJson(days=days, more=has_more)


@routes.post("/c/<id:code>/practice")
@api("archive_practise", GameJson)
@rate_limited(NEW_GAMES)
def start_archive_game(code: str) -> ResponseReturnValue:
    """Start an unranked game on an earlier day's board."""
    previous_state = update_session(
        lambda context: attempts.start_archive_game(context, parse_preconditions(), code)
    )
    return respond_with_started_game(_("New game."), previous_state)


def _build_day_json(day: Day) -> DayJson:
    outcome, is_late = day.result or (None, False)
    return DayJson(
        day=day.date.isoformat(), code=day.code, level=day.level, outcome=outcome, late=is_late
    )
