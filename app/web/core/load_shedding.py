"""WSGI middleware that answers 503, before any work, to a request that has queued for too long.

As in CoDel, a burst is told from overload by how long the queue lasts. Under overload, requests for
JSON get a short timeout: the JS client keeps its moves, and sends more of them in its next request.
Pages and their files keep the long timeout, since a browser does not retry them.
"""

import logging
import math
from collections.abc import Iterable
from functools import cache, partial
from threading import Lock
from time import monotonic
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from werkzeug import Request, Response

from app.web.core.i18n import N_, load_translations, select_language
from app.web.core.openapi import ErrorJson
from app.web.core.request_context import prefers_json
from app.web.core.security import DEFAULT_HEADERS

QUEUE_DELAY_KEY = "minesweeper.queue_delay"  # in seconds; `app.server.worker` sets it
TARGET_DELAY_SECONDS = 0.5
MAX_BURST_SECONDS = 5  # The start of a full live race queues requests for up to 4 s.
MAX_DELAY_SECONDS = 10
_RECOVERY_SECONDS = 5
_RETRY_AFTER_SECONDS = 1
_MESSAGE = N_("The server is too busy just now. Try again in a few seconds.")
logger = logging.getLogger(__name__)


def init_app(app: Flask) -> None:
    """Call this last, so that a rejected request passes through no other middleware."""
    wsgi_app, detector = app.wsgi_app, _OverloadDetector()
    get_rejection = cache(partial(_build_rejection, app))

    def shed_or_respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        delay = environ.get(QUEUE_DELAY_KEY, 0)
        is_overloaded = detector.record_delay(delay)
        timeout = (
            TARGET_DELAY_SECONDS if is_overloaded and prefers_json(environ) else MAX_DELAY_SECONDS
        )
        # A failed health check would restart the server, or move its load to the others.
        if delay <= timeout or environ.get("PATH_INFO") == "/healthz":
            return wsgi_app(environ, start_response)
        rejection = get_rejection(select_language(Request(environ)), prefers_json(environ))
        return rejection(environ, start_response)

    app.wsgi_app = shed_or_respond  # type: ignore[method-assign]


class _OverloadDetector:
    """Overload begins once every delay has exceeded the target for `MAX_BURST_SECONDS`.

    It ends once none has for `_RECOVERY_SECONDS`. One short delay is not enough, because shedding
    itself empties the queue until the clients retry.
    """

    def __init__(self) -> None:
        self._burst_started_at = math.inf
        self._overload_ends_at = -math.inf
        self._lock = Lock()

    def record_delay(self, delay: float) -> bool:
        """Record a request's `delay`. Return whether it exceeds the target during overload."""
        if delay <= TARGET_DELAY_SECONDS:
            self._burst_started_at = math.inf
            return False
        with self._lock:
            now = monotonic()
            exceeded_at = now - (delay - TARGET_DELAY_SECONDS)
            self._burst_started_at = min(self._burst_started_at, exceeded_at)
            if now >= self._overload_ends_at:
                if now - self._burst_started_at < MAX_BURST_SECONDS:
                    return False
                logger.warning("Overloaded: shedding requests after a queue delay of %.1f s", delay)
            self._overload_ends_at = now + _RECOVERY_SECONDS
            return True


def _build_rejection(app: Flask, language: str, is_json: bool) -> Response:
    """Use no request context, because pushing one loads the session from the database."""
    message = load_translations(language).gettext(_MESSAGE)
    if is_json:
        body, mimetype = app.json.dumps(ErrorJson(error=message)), "application/json"
    else:
        template = app.jinja_env.get_template("overloaded.html")
        body, mimetype = template.render(language=language, message=message), "text/html"
    headers = DEFAULT_HEADERS | {"Retry-After": str(_RETRY_AFTER_SECONDS)}
    return Response(body, 503, headers, mimetype)
