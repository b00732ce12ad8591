"""Find finished games by a part of their id."""

from sqlalchemy import Connection, select

from app.storage.tables import replays

_LAST_SUFFIX = "z" * 64  # longer than any id, so it sorts last in a case-insensitive collation too


def list_ids_with_prefix(connection: Connection, prefix: str) -> list[str]:
    """List the ids that start with `prefix`. Unlike LIKE, a range uses the index everywhere."""
    game_id = replays.c.game_id
    query = select(game_id).where(game_id.between(prefix, prefix + _LAST_SUFFIX))
    return [candidate for candidate in connection.scalars(query) if candidate.startswith(prefix)]
