"""Blueprints, pagination and responses that the console's route modules share."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar
from urllib.parse import quote, urlencode

from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.services.moderation.errors import NotAdminError
from app.storage.moderation import action_log, reports
from app.web.admin import messages
from app.web.admin.presenters import build_entry_json
from app.web.admin.schemas import LogEntryJson, ModerationJson
from app.web.core import error_handlers, request_params
from app.web.core.request_context import get_database, wants_json
from app.web.core.security import ADMIN_URL_PREFIX

T = TypeVar("T")

PAGE_SIZE = 25
_UNCHANGED = "unchanged"
_RETURN_PATH = re.compile(rf"{ADMIN_URL_PREFIX}(/[\w/%.~-]*)?(\?[\w%.~+=&-]*)?", re.ASCII)
_MAX_RETURN_PATH_LENGTH = 1000


def create_blueprint(name: str, import_name: str) -> Blueprint:
    blueprint = Blueprint(name, import_name, url_prefix=ADMIN_URL_PREFIX)
    blueprint.register_error_handler(DomainError, _handle_domain_error)
    blueprint.register_error_handler(NotAdminError, error_handlers.build_error_response)
    return blueprint


def _handle_domain_error(error: DomainError) -> Response:
    return error_handlers.build_error_response(
        error, lambda message: render_page("admin/error.html", {"error": message})
    )


def fetch_page(list_items: Callable[[int, int], list[T]]) -> tuple[list[T], bool]:
    """Return the requested page of `list_items(limit, offset)`, and whether another follows."""
    items = list_items(PAGE_SIZE + 1, (request_params.get_page_number() - 1) * PAGE_SIZE)
    return items[:PAGE_SIZE], len(items) > PAGE_SIZE


def slice_page(items: list[T]) -> tuple[list[T], bool]:
    return fetch_page(lambda limit, offset: items[offset : offset + limit])


def build_page_response(
    template: str, body: Mapping[str, object], **page_values: object
) -> ResponseReturnValue:
    """Respond with `body` as JSON, or with `template` rendered from it and `page_values`."""
    return body if wants_json() else render_page(template, {**body, **page_values})


def render_page(template: str, values: Mapping[str, object]) -> str:
    done_id = request.args.get("done", "")
    with get_database().read() as connection:
        queue_length = reports.count_open_subjects(connection)
    return render_template(
        template,
        admin_messages=messages,
        queue_length=queue_length,
        return_path=_get_return_path(),
        done_entry=_find_entry_json(done_id) if request_params.is_id(done_id) else None,
        is_unchanged=done_id == _UNCHANGED,
        **values,
    )


def build_action_response(entry_id: str | None) -> ResponseReturnValue:
    """Respond with the action's log entry, or redirect to a page that shows it with its undo."""
    if wants_json():
        return ModerationJson(entry=_find_entry_json(entry_id) if entry_id else None)
    path = _get_return_path()
    separator = "&" if "?" in path else "?"
    return redirect(f"{request.script_root}{path}{separator}done={entry_id or _UNCHANGED}", 303)


def _find_entry_json(entry_id: str) -> LogEntryJson | None:
    with get_database().read() as connection:
        entry = action_log.find_entry(connection, entry_id)
        return build_entry_json(connection, entry) if entry else None


def _get_return_path() -> str:
    """Return the console page that a form leads back to, relative to the application's root."""
    if request.method == "POST":
        path = request_params.get_text("next")
    else:
        query = urlencode([item for item in request.args.items() if item[0] != "done"])
        path = f"{quote(request.path)}?{query}".removesuffix("?")
    is_valid = len(path) <= _MAX_RETURN_PATH_LENGTH and _RETURN_PATH.fullmatch(path)
    return path if is_valid else f"{ADMIN_URL_PREFIX}/log"
