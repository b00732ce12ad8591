"""Whether the front page, the game page and the review show 3BV, NF and milliseconds."""

from flask import g

from app.storage.records.experience import is_speed_player
from app.web.core import formatting
from app.web.core.preferences import get_preference
from app.web.core.request_context import get_database, session


def shows_speed_figures() -> bool:
    """Return the `speed_figures` preference or, by default, what the player's results suggest."""
    if (preference := get_preference("speed_figures")) != "auto":
        return preference == "on"
    if session.player_id is None:
        return False
    if "is_speed_player" not in g:
        with get_database().read() as connection:
            g.is_speed_player = is_speed_player(connection, session.player_id)
    return bool(g.is_speed_player)


def format_game_time(ms: int | None) -> str:
    """Format `ms` with milliseconds if speed figures are shown, or else in whole seconds."""
    if ms is None or shows_speed_figures():
        return formatting.format_duration(ms)
    return formatting.format_whole_seconds(ms)
