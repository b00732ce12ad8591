"""Request checks, security headers, and redaction of recovery keys from logs."""

import logging
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, abort, request
from werkzeug.middleware.proxy_fix import ProxyFix

from app.storage.accounts import players
from app.web.core.request_context import get_database, session

ADMIN_URL_PREFIX = "/admin"
MAX_BODY_BYTES = 2 * 1024 * 1024

DEFAULT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
    # Not no-referrer, under which browsers send "Origin: null" and fail the cross-site check.
    "Referrer-Policy": "same-origin",
}
_RECOVERY_KEY = re.compile(r"(key(?:=|%3D))[\w-]+")


def init_app(app: Flask) -> None:
    app.before_request(_check_request)
    app.after_request(_add_default_headers)
    app.wsgi_app = _reject_truncated_bodies(app.wsgi_app)  # type: ignore[method-assign, assignment]
    if proxy_count := app.config["PROXY_COUNT"]:
        # Each proxy adds to X-Forwarded-For. The nearest one sets the other headers.
        proxy_fix = ProxyFix(app.wsgi_app, x_for=proxy_count, x_proto=1, x_host=1, x_prefix=1)
        app.wsgi_app = proxy_fix  # type: ignore[method-assign]
    for logger in (
        app.logger,
        *map(logging.getLogger, ("werkzeug", "gunicorn.access", "gunicorn.error")),
    ):
        logger.addFilter(_redact_recovery_keys)


def _check_request() -> None:
    # By path and first, since a blueprint's hook would follow errors such as 400 and 405.
    if f"{request.path}/".startswith(f"{ADMIN_URL_PREFIX}/"):
        _require_admin()
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        if _is_cross_site():
            abort(403)
        # `quotas.accept_uploads` raises the limit for a route that takes large files.
        is_too_large = (request.content_length or 0) > (request.max_content_length or 0)
        if is_too_large and request.mimetype != "multipart/form-data":
            abort(413)
    if session.load_error:
        raise session.load_error


def _require_admin() -> None:
    if session.load_error:
        raise session.load_error
    with get_database().read() as connection:
        is_admin = players.get_player(connection, session.player_id).is_admin
    if not is_admin:
        abort(404)


def _is_cross_site() -> bool:
    site = request.headers.get("Sec-Fetch-Site")
    if site is not None:
        return site not in ("same-origin", "none")
    # Over plain HTTP, browsers send only Origin. API clients send neither header.
    origin = request.origin
    return origin is not None and origin.partition("://")[2].lower() != request.host.lower()


def _reject_truncated_bodies(application: WSGIApplication) -> WSGIApplication:
    """Make Werkzeug answer 400 if a body ends before its Content-Length.

    It skips that check under `wsgi.input_terminated`, which gunicorn sets on every request.
    """

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("CONTENT_LENGTH") and "HTTP_TRANSFER_ENCODING" not in environ:
            environ.pop("wsgi.input_terminated", None)
        return application(environ, start_response)

    return respond


def _add_default_headers(response: Response) -> Response:
    for name, value in DEFAULT_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _redact_recovery_keys(record: logging.LogRecord) -> bool:
    message = record.getMessage()
    if _RECOVERY_KEY.search(message):
        record.msg, record.args = _RECOVERY_KEY.sub(r"\1hidden", message), None
    return True
