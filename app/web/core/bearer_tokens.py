"""Bearer tokens (RFC 6750), which carry the site's password and the metrics token."""

from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

CHALLENGE = WWWAuthenticate("Bearer")


class InvalidTokenError(Unauthorized):
    def __init__(self) -> None:
        super().__init__(www_authenticate=CHALLENGE)


def get_bearer_token() -> str:
    """Return the request's token, or "". `request.authorization` has none if it contains "="."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return ""
    return token.encode("latin-1", "replace").decode(errors="replace").strip()  # WSGI uses Latin-1.
