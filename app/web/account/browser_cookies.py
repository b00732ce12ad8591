"""Two cookies that belong to the browser, and outlast its sessions."""

import secrets
from typing import Any

from flask import Response, after_this_request, g, request

from app.storage.sessions import LIFETIME
from app.web.core.sessions import get_cookie_options

_DEVICE_COOKIE = "minesweeper_device"
_PLAYER_CHANGE_COOKIE = "player_change"  # history-cache.js and base.html read it


def get_device_token() -> str:
    """Return the browser's random token, or a new one for `store_device_token` to store."""
    token: str = g.setdefault(
        "device_token", request.cookies.get(_DEVICE_COOKIE) or secrets.token_urlsafe()
    )
    return token


def store_device_token() -> None:
    _set_cookie(_DEVICE_COOKIE, get_device_token())


def invalidate_loaded_pages() -> None:
    """Make the pages in the browser's history and other tabs reload before they show again."""
    _set_cookie(_PLAYER_CHANGE_COOKIE, secrets.token_hex(4), httponly=False)


def _set_cookie(name: str, value: str, **options: Any) -> None:
    @after_this_request
    def add_cookie(response: Response) -> Response:
        response.set_cookie(name, value, max_age=LIFETIME, **get_cookie_options() | options)
        return response
