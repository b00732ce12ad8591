"""The settings page."""

import re

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.storage.sessions import LIFETIME
from app.web.core import error_handlers, preferences, request_params
from app.web.core.errors import InvalidChoiceError
from app.web.core.preferences import CHOICES, DEFAULT_SHORTCUTS
from app.web.core.sessions import get_cookie_options

routes = Blueprint("preferences", __name__)

_LOCAL_PATH = re.compile(r"/(?!/)[\w/.?&=%+~:,*!-]*", re.ASCII)


@routes.get("/settings")
def show_settings() -> ResponseReturnValue:
    return _render_settings_page("")


@routes.post("/settings")
def save_settings() -> ResponseReturnValue:
    next_path = request_params.get_text("next")
    response = redirect(
        next_path if _LOCAL_PATH.fullmatch(next_path) else url_for(".show_settings", saved=1), 303
    )
    for name, value in (_read_choices() | _read_shortcuts()).items():
        response.set_cookie(name, value, max_age=LIFETIME, **get_cookie_options())
    return response


@routes.errorhandler(DomainError)
def handle_domain_error(error: DomainError) -> ResponseReturnValue:
    return error_handlers.build_error_response(error, _render_settings_page)


def _read_choices() -> dict[str, str]:
    submitted = {name: value for name in CHOICES if (value := request_params.get_text(name))}
    for name, value in submitted.items():
        if value not in CHOICES[name]:
            raise InvalidChoiceError(name, CHOICES[name])
    return submitted


def _read_shortcuts() -> dict[str, str]:
    submitted = [
        action for action in DEFAULT_SHORTCUTS if f"key_{action}" in request_params.get_fields()
    ]
    if not submitted:
        return {}
    keys = preferences.merge_shortcuts(
        {action: request_params.get_text(f"key_{action}") for action in submitted}
    )
    return {f"key_{action}": keys[action] for action in submitted}


def _render_settings_page(error: str) -> str:
    return render_template("account/settings.html", choices=CHOICES, error=error)
