"""The routes by which any player reports a nickname, or a name or title in a race or room."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.services.moderation import reporting
from app.services.moderation.errors import NothingToReportError
from app.services.moderation.reporting import ReportChoice
from app.services.races import attempts
from app.services.rooms.access import load_room
from app.storage.moderation.reports import ReportKind, ReportSubject
from app.web.admin.schemas import (
    RaceReportablesJson,
    RaceReportFields,
    ReportableJson,
    ReportFields,
)
from app.web.core import error_handlers, request_params
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.races.standings_rows import MAX_STANDINGS_ROWS

routes = Blueprint("reports", __name__)

REPORTS = RateLimit("reports", per_player=30, per_address=120, creates_players=True)
REPORT_FORMS = RateLimit("report-forms", per_player=120, per_address=1_200)


@routes.get("/players/<nickname:name>/report")
@rate_limited(REPORT_FORMS)
def show_report_form(name: str) -> ResponseReturnValue:
    subject = reporting.get_nickname_subject(get_database(), name)
    return _build_subject_json(subject) if wants_json() else _render_nickname_form(subject, "")


@routes.post("/players/<nickname:name>/report")
@api("reports_report_nickname", ReportableJson, request_type=ReportFields)
@rate_limited(REPORTS)
def report_nickname(name: str) -> ResponseReturnValue:
    """Report a nickname to the host."""
    subject = reporting.get_nickname_subject(get_database(), name)
    done_url = url_for(".show_report_form", name=subject.text, sent="yes")
    return _file_report(subject, partial(_render_nickname_form, subject), done_url)


@routes.get("/c/<id:code>/report")
@api("reports_list_race_choices", RaceReportablesJson)
@rate_limited(REPORT_FORMS)
def show_race_report_form(code: str) -> ResponseReturnValue:
    """List what can be reported in a race: its title, and the names in its standings."""
    return _show_choices(*_load_race_choices(code))


@routes.post("/c/<id:code>/report")
@api("reports_report_in_race", ReportableJson, request_type=RaceReportFields)
@rate_limited(REPORTS)
def report_in_race(code: str) -> ResponseReturnValue:
    """Report a race's title, or a participant's name, to the host."""
    return _report_choice(*_load_race_choices(code))


@routes.get("/rooms/<id:room_code>/report")
@api("reports_list_room_choices", RaceReportablesJson)
@rate_limited(REPORT_FORMS)
def show_room_report_form(room_code: str) -> ResponseReturnValue:
    """List what can be reported in a room: its title, and its members' names."""
    return _show_choices(*_load_room_choices(room_code))


@routes.post("/rooms/<id:room_code>/report")
@api("reports_report_in_room", ReportableJson, request_type=RaceReportFields)
@rate_limited(REPORTS)
def report_in_room(room_code: str) -> ResponseReturnValue:
    """Report a room's title, or a member's name, to the host."""
    return _report_choice(*_load_room_choices(room_code))


def _load_race_choices(code: str) -> tuple[dict[str, ReportChoice], str]:
    """Return what can be reported in a race, and the URL of its page."""
    challenge = attempts.get_challenge(get_database(), code)
    choices = reporting.get_race_choices(get_database(), challenge)
    return choices, url_for("races.show_challenge", code=code)


def _load_room_choices(code: str) -> tuple[dict[str, ReportChoice], str]:
    choices = reporting.get_room_choices(get_database(), load_room(get_database(), code))
    return choices, url_for("rooms.show_room", code=code)


def _show_choices(choices: dict[str, ReportChoice], back_url: str) -> ResponseReturnValue:
    displayed = _list_displayed_choices(choices)
    if wants_json():
        return RaceReportablesJson(choices=displayed)
    return _render_form("", back_url, choices=displayed)


def _report_choice(choices: dict[str, ReportChoice], back_url: str) -> ResponseReturnValue:
    render_form = partial(_render_form, back_url=back_url, choices=_list_displayed_choices(choices))
    choice = choices.get(request_params.get_text("key"))
    if choice is None:
        return error_handlers.build_error_response(NothingToReportError(), render_form)
    return _file_report(choice.subject, render_form, f"{back_url}/report?sent=yes")


def _file_report(
    subject: ReportSubject, render_form: Callable[[str], str], done_url: str
) -> ResponseReturnValue:
    reason = request_params.get_text("reason")
    try:
        update_session(lambda context: reporting.file_report(context, subject, reason))
    except DomainError as error:
        return error_handlers.build_error_response(error, render_form)
    return _build_subject_json(subject) if wants_json() else redirect(done_url, 303)


def _build_subject_json(subject: ReportSubject) -> ReportableJson:
    return ReportableJson(kind=ReportKind(subject.kind), text=subject.text)


def _list_displayed_choices(choices: dict[str, ReportChoice]) -> list[ReportableJson]:
    """List the title and as many names as the standings show, without the viewer's own."""
    return [
        ReportableJson(key=key, kind=ReportKind(subject.kind), text=label)
        for key, (label, subject) in list(choices.items())[: MAX_STANDINGS_ROWS + 1]
        if subject.player_id != session.player_id
    ]


def _render_nickname_form(subject: ReportSubject, error: str) -> str:
    back_url = url_for("profiles.show_profile", name=subject.text)
    return _render_form(error, back_url, nickname=subject.text)


def _render_form(error: str, back_url: str, **values: object) -> str:
    return render_template(
        "admin/report_form.html",
        error=error,
        back_url=back_url,
        is_sent=request.method == "GET" and "sent" in request.args,
        max_reason_length=reporting.MAX_REASON_LENGTH,
        **values,
    )
