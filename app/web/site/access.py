"""The gate of a private site: with SITE_PASSWORD set, a request needs a cookie or a bearer token.

The cookie is the HMAC of the password under a key in the database. So it is valid on every server,
a new password invalidates it, and it cannot be used to test guesses offline.
"""

import hmac
import unicodedata
from contextlib import closing
from urllib.parse import quote, urlsplit

from flask import Flask, Response, current_app, g, render_template, request
from werkzeug.exceptions import BadHost, SecurityError

from app.config import MAX_SECRET_LENGTH
from app.engine.errors import N_, ForbiddenError
from app.storage.database import Database
from app.storage.sessions import LIFETIME
from app.storage.site import get_or_create_signing_key
from app.web.core import attempt_limits, bearer_tokens, error_handlers
from app.web.core.i18n import _
from app.web.core.request_context import get_client_address
from app.web.core.sessions import get_cookie_options

# For each address, so there is room for the typos of a whole class.
WRONG_PASSWORD_BURST = 60
WRONG_PASSWORD_INTERVAL_SECONDS = 10
_PUBLIC_PATHS = ("/unlock", "/healthz", "/metrics")


class WrongSitePasswordError(ForbiddenError):
    message = N_("That is not this site’s password.")


def init_app(app: Flask, database: Database) -> None:
    """Call this first, so that no other hook reads the body of a request that is rejected."""
    if app.config["SITE_PASSWORD"]:
        with closing(database):  # A forked worker must not inherit a connection.
            app.extensions["signing_key"] = get_or_create_signing_key(database)
        app.before_request(_require_password)
        app.after_request(_forbid_shared_caching)


def check_password(password: str) -> None:
    """Raise unless `password` is the site's. Past the limit, the right one is rejected too."""
    key = ("site password", get_client_address())
    limit = attempt_limits.AttemptLimit(key, WRONG_PASSWORD_BURST, WRONG_PASSWORD_INTERVAL_SECONDS)
    attempt_limits.enforce_limits([limit])
    with attempt_limits.count_failures([limit], WrongSitePasswordError):
        if not _is_valid_signature(_sign_password(password)):
            raise WrongSitePasswordError


def set_unlock_cookie(response: Response) -> None:
    signature = _sign_password(current_app.config["SITE_PASSWORD"])
    response.set_cookie(_get_cookie_name(), signature, max_age=LIFETIME, **get_cookie_options())


def render_unlock_page(next_path: str, error: str = "") -> str:
    return render_template("site/unlock.html", next_path=next_path, error=error)


def _require_password() -> Response | None:
    if _is_static_file():
        g.is_locked = True  # for the error page of a missing file
        return None
    if _is_valid_signature(request.cookies.get(_get_cookie_name(), "")):
        return None
    g.is_locked = True  # Pages omit their navigation.
    if request.path in _PUBLIC_PATHS:
        return None
    if isinstance(request.routing_exception, BadHost | SecurityError):
        raise request.routing_exception  # The form's URLs cannot be built.
    if not (token := bearer_tokens.get_bearer_token()):
        return _build_rejection()
    try:
        check_password(token)
    except WrongSitePasswordError:
        return _build_rejection()
    g.is_locked = False
    return None


def _build_rejection() -> Response:
    """Respond with the form itself, so that the address bar keeps the link that was opened."""
    if request.method in ("GET", "HEAD"):
        query = request.query_string.decode(errors="replace")
        next_path, error = quote(request.path) + (query and f"?{query}"), ""
    else:
        next_path, error = _get_referring_path(), _("Enter the site’s password, then try again.")
    response = error_handlers.build_response(
        _("This site is private. Enter its password, or send it as a bearer token."),
        401,
        lambda _message: render_unlock_page(next_path, error),
    )
    response.www_authenticate = bearer_tokens.CHALLENGE
    response.headers["Referrer-Policy"] = "strict-origin"  # The URL may hold a recovery key.
    return response


def _get_referring_path() -> str:
    try:
        url = urlsplit(request.referrer or "")
    except ValueError:
        return ""
    return url.path.removeprefix(request.script_root) + (url.query and f"?{url.query}")


def _forbid_shared_caching(response: Response) -> Response:
    """Keep a proxy's cache from serving a response to a client that has no password."""
    if not (_is_static_file() or response.cache_control.no_store):
        response.cache_control.public = False
        response.cache_control.private = True
    return response


def _is_static_file() -> bool:
    return request.path.startswith(f"{current_app.static_url_path}/")


def _is_valid_signature(signature: str) -> bool:
    expected = _sign_password(current_app.config["SITE_PASSWORD"])
    return hmac.compare_digest(signature.encode(), expected.encode())


def _sign_password(password: str) -> str:
    # Phone keyboards append a space, and Chinese input methods type full-width letters.
    normalized = unicodedata.normalize("NFKC", password[: 4 * MAX_SECRET_LENGTH]).strip()
    return hmac.digest(current_app.extensions["signing_key"], normalized.encode(), "sha256").hex()


def _get_cookie_name() -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}_unlock"
