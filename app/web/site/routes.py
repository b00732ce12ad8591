"""The site itself: its password, its About page and its crawling rules."""

import re
from urllib.parse import quote

from flask import Blueprint, Response, g, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from app.web.core import error_handlers, request_params
from app.web.core.openapi import api
from app.web.core.request_context import wants_json
from app.web.site import about, access
from app.web.site.schemas import AboutJson, UnlockFields, UnlockJson

routes = Blueprint("site", __name__)

# These are costly or endless for a crawler, or are one player's own. Reviews, races and profiles
# are not listed, because the crawlers that fetch link previews obey this file too.
_DISALLOWED_PATHS = (
    "/analyze?",
    "/c/*.csv",
    "/daily/archive",
    "/games/*/frame",
    "/games/*.evf",
    "/games/*.mbf",
    "/games/*.txt",
    "/games/*?*move=",
    "/history",
    "/leaderboard?",
    "/player/",
    "/puzzles",
    "/recover",
    "/stats",
)
_MAX_NEXT_PATH_LENGTH = 4000  # gunicorn rejects a request line of over 4,094 bytes.


@routes.get("/unlock")
def show_unlock_form() -> ResponseReturnValue:
    if not g.get("is_locked"):
        return _build_unlocked_response()
    if wants_json():
        return UnlockJson(unlocked=False)
    return access.render_unlock_page(request_params.get_text("next"))


def _render_form_again(error: str) -> str:
    return access.render_unlock_page(request_params.get_text("next"), error)


@routes.post("/unlock")
@api("site_unlock", UnlockJson, request_type=UnlockFields)
@error_handlers.show_errors_on(_render_form_again)
def unlock_site() -> ResponseReturnValue:
    """Let this client into a private site, with a cookie.

    A client that is already in, as every client of a public site is, needs no password.
    """
    if not g.get("is_locked"):
        return _build_unlocked_response()
    access.check_password(request_params.get_text("password"))
    response = _build_unlocked_response()
    access.set_unlock_cookie(response)
    return response


@routes.get("/about")
@api("site_about", AboutJson)
def show_about() -> ResponseReturnValue:
    """Say what the site stores and for how long, with its host's own text."""
    about_json = about.build_about_json()
    if wants_json():
        return about_json
    paragraphs = re.split(r"\n{2,}", about_json["text"]) if about_json["text"] else []
    return render_template("site/about.html", about=about_json, paragraphs=paragraphs)


@routes.get("/robots.txt")
def show_robots_txt() -> Response:
    rules = "".join(f"Disallow: {request.script_root}{path}\n" for path in _DISALLOWED_PATHS)
    return Response(f"User-agent: *\n{rules}", mimetype="text/plain")


def _build_unlocked_response() -> Response:
    if wants_json():
        return make_response(UnlockJson(unlocked=True))
    return make_response(redirect(request.script_root + _read_next_path(), 303))


def _read_next_path() -> str:
    """Return the field `next`, which is relative to the site's root, or "/" if it is not a path."""
    path = request_params.get_text("next")
    if not path.startswith("/") or path.startswith("//") or len(path) > _MAX_NEXT_PATH_LENGTH:
        return "/"
    # This escapes backslashes and control characters, which browsers would read as part of "//".
    return quote(path, safe="/?&=%+:,;@!$'()*")
