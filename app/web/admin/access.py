"""The admin who makes a request. `core.security` rejects everyone else under /admin."""

from flask import abort

from app.services.moderation.moderator import Moderator
from app.web.core.request_context import get_database, session


def get_moderator() -> Moderator:
    if session.player_id is None:  # A `Moderator` without an id would have the shell's rights.
        abort(404)
    return Moderator(get_database(), session.player_id)
