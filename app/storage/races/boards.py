"""The query for the games in progress that spectators watch."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select

from app.engine import GameState
from app.storage.sessions import decode_session_game
from app.storage.tables import sessions

_SELECT_SESSION_DATA = select(sessions.c.data).where(
    sessions.c.player_id.in_(bindparam("player_ids", expanding=True))
)


def load_current_games(connection: Connection, player_ids: Collection[str]) -> dict[str, GameState]:
    """Return the game in each session of the players, by game id."""
    rows = connection.scalars(_SELECT_SESSION_DATA, {"player_ids": list(player_ids)}).all()
    return {state.id: state for state in map(decode_session_game, rows) if state}
