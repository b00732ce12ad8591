"""The service worker, and the page that it stores."""

import secrets

from flask import Blueprint, Response, make_response, render_template, send_file

from app.config import ASSETS_DIRECTORY
from app.web.core.security import DEFAULT_HEADERS

routes = Blueprint("offline", __name__)


@routes.get("/service-worker.js")
def send_service_worker() -> Response:
    """A worker controls only the paths below its own, so it cannot be a static file."""
    return send_file(ASSETS_DIRECTORY / "static/js/offline/service-worker.js", "text/javascript")


@routes.get("/offline")
def show_offline_page() -> Response:
    """Render a page that loads nothing else, and has nothing of the player's."""
    nonce = secrets.token_urlsafe()
    response = make_response(render_template("offline/offline.html", nonce=nonce))
    policy = DEFAULT_HEADERS["Content-Security-Policy"]
    for directive in ("script-src", "style-src"):
        policy = policy.replace(directive, f"{directive} 'nonce-{nonce}'")
    response.headers["Content-Security-Policy"] = policy
    return response
