"""Find and remove a game in any of a player's sessions."""

from typing import NamedTuple

from sqlalchemy import Connection

from app.engine import GameState
from app.storage import move_log_chunks, sessions


class SessionGame(NamedTuple):
    """An unfinished game with its full move log, and the session that holds it."""

    state: GameState
    session_id: str
    session: sessions.SessionRecord


def find_session_game(connection: Connection, player_id: str, game_id: str) -> SessionGame | None:
    for session_id, session in sessions.lock_player_sessions(connection, player_id):
        if session.state and session.state.id == game_id and not session.state.game.over:
            state = move_log_chunks.load_full_move_log(connection, session_id, session.state)
            return SessionGame(state, session_id, session)
    return None


def remove_session_game(connection: Connection, session_game: SessionGame) -> None:
    sessions.remove_session_game(connection, session_game.session_id, session_game.session)
