"""Turn exceptions into responses: an HTML page, or JSON with the same status."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import ParamSpec, TypeAlias

from flask import (
    Flask,
    Response,
    current_app,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadHost, HTTPException, SecurityError

from app.engine.errors import ConflictError, DomainError, ForbiddenError, NotFoundError
from app.services.errors import ConfirmationRequiredError
from app.solver.errors import TooTangled
from app.storage.errors import (
    DatabaseUnavailableError,
    DeserializationError,
    UnconfirmedCommitError,
    WriteConflictError,
)
from app.web.core import request_params
from app.web.core.attempt_limits import TooManyAttemptsError
from app.web.core.error_messages import format_error, format_http_error, format_http_status
from app.web.core.i18n import _
from app.web.core.openapi import ErrorJson
from app.web.core.request_context import wants_json

P = ParamSpec("P")
PageRenderer: TypeAlias = Callable[[str], str | Response]  # takes the error message

_STATUSES = {ForbiddenError: 403, NotFoundError: 404, ConflictError: 409, TooTangled: 422}


def init_app(app: Flask) -> None:
    app.register_error_handler(DomainError, build_error_response)
    app.register_error_handler(HTTPException, _handle_http_error)
    app.register_error_handler(DatabaseUnavailableError, _handle_database_unavailable)
    app.register_error_handler(UnconfirmedCommitError, _handle_unconfirmed_commit)
    app.register_error_handler(WriteConflictError, _handle_database_unavailable)
    app.register_error_handler(DeserializationError, _handle_deserialization_error)


def get_error_status(error: DomainError) -> int:
    return next((status for base, status in _STATUSES.items() if isinstance(error, base)), 400)


def build_error_response(error: DomainError, page: PageRenderer | None = None) -> Response:
    """Respond with the message of `error`.

    A form's view passes `page` to show the form again with its input, instead of the error page.
    """
    if isinstance(error, ConfirmationRequiredError):
        return build_confirmation_response(error, request_params.get_fields())
    return build_response(format_error(error), get_error_status(error), page)


def show_errors_on(
    page: PageRenderer,
) -> Callable[[Callable[P, ResponseReturnValue]], Callable[P, ResponseReturnValue]]:
    """Make a view show a rejected form on `page` again, with the message of its error."""

    def decorate(view: Callable[P, ResponseReturnValue]) -> Callable[P, ResponseReturnValue]:
        @wraps(view)
        def call_view(*args: P.args, **kwargs: P.kwargs) -> ResponseReturnValue:
            try:
                return view(*args, **kwargs)
            except DomainError as error:
                return build_error_response(error, page)
            except TooManyAttemptsError as error:
                if wants_json():
                    raise
                return make_response(page(format_http_error(error)), 429, error.get_headers())

        return call_view

    return decorate


def build_confirmation_response(
    error: ConfirmationRequiredError, fields: Mapping[str, str]
) -> Response:
    """Respond with a form that resubmits `fields` with consent to abandon `error.state`."""
    confirmed_fields = {**fields, "abandon": error.state.id}
    return build_response(
        format_error(error),
        get_error_status(error),
        lambda _message: render_template(
            "game/confirm.html", state=error.state, fields=confirmed_fields
        ),
    )


def build_response(message: str, status: int, page: PageRenderer | None = None) -> Response:
    if wants_json():
        return make_response(ErrorJson(error=message), status)
    html = page(message) if page else render_template("error.html", reason=message, status=status)
    return make_response(html, status)


def _handle_http_error(error: HTTPException) -> Response:
    status = error.code or 500
    if isinstance(error, BadHost | SecurityError):
        # Without a valid host name, `url_for` cannot build the links of a page.
        message = _("The request’s Host header is not a name of this server.")
        return make_response({"error": message} if wants_json() else message, status)
    if status == 405 and request.method == "GET" and not wants_json():
        # Without JavaScript the address bar shows the last move's URL, which players reopen.
        return make_response(redirect(url_for("game.show_game"), 303))
    response = build_response(format_http_error(error), status)
    response.headers.extend(
        (name, value) for name, value in error.get_headers() if name != "Content-Type"
    )
    return response


def _handle_database_unavailable(error: DatabaseUnavailableError | WriteConflictError) -> Response:
    current_app.logger.error("The database is unavailable: %r", error)
    response = build_response(format_http_status(503), 503)
    response.headers["Retry-After"] = "2"
    return response


def _handle_unconfirmed_commit(error: UnconfirmedCommitError) -> Response:
    """Omit Retry-After, since only a request that names its game and move is safe to repeat."""
    current_app.logger.error("The database did not confirm a commit: %s", error)
    message = _("The database became unavailable while saving. That change may have been made.")
    return build_response(message, 503)


def _handle_deserialization_error(error: DeserializationError) -> Response:
    current_app.logger.error("A stored game is unreadable: %s", error)
    message = _("That game is stored, but this server cannot read it. Tell its host.")
    return build_response(message, 409)
