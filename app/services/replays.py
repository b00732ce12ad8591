"""Access control for finished games, and retrying one from a given move."""

from itertools import accumulate

from app.clock import now_ms
from app.engine import Game, GameState
from app.services.errors import GameNotFoundError
from app.services.games import Preconditions, get_current_game, start_game
from app.services.races import standings
from app.services.races.attempts import is_revealed
from app.storage.accounts import players
from app.storage.database import Database
from app.storage.errors import DeserializationError
from app.storage.games import results
from app.storage.games.results import FinishedGame
from app.storage.records import personal_bests
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import generate_id

_MAX_COMPARED_MOVES = 3000  # A longer game takes too long to replay for one line of a chart.


def get_visible_game(database: Database, game_id: str, viewer_id: str | None) -> FinishedGame:
    """Return a finished game, unless it would reveal the board of an open challenge.

    A hidden game is returned only to its player and to admins.
    """
    with database.read() as connection:
        finished = results.find_finished_game(connection, game_id)
        if finished is None:
            raise GameNotFoundError
        needs_admin = finished.is_hidden and finished.player_id != viewer_id
        if needs_admin and not players.get_player(connection, viewer_id).is_admin:
            raise GameNotFoundError
    code = finished.state.options.challenge
    if code and finished.player_id != viewer_id and not is_revealed(database, code, viewer_id):
        raise GameNotFoundError
    if code is None or not finished.state.options.is_attempt:
        return finished
    name = standings.find_participant_name(database, code, finished.player_id)
    return finished._replace(player_name=name) if name else finished


def find_best_other_game(
    database: Database, finished: FinishedGame, viewer_id: str | None
) -> GameState | None:
    """Return the player's best other win in the same board category, if they are the viewer."""
    if finished.player_id != viewer_id:
        return None
    with database.read() as connection:
        game_id = personal_bests.find_best_other_game(
            connection, finished.player_id, finished.state
        )
        try:
            best = results.find_finished_game(connection, game_id) if game_id else None
        except DeserializationError:
            return None
    return best.state if best and best.state.moves <= _MAX_COMPARED_MOVES else None


def retry_game(
    context: SessionContext, preconditions: Preconditions, game_id: str, move_count: int
) -> SessionUpdate:
    """Start an unranked game after the first `move_count` moves of a finished one."""
    if preconditions.game_id:
        get_current_game(context, preconditions)  # A stale tab must not abandon a newer game.
    state = get_visible_game(context.database, game_id, context.player_id).state
    # A layout that was generated around its first dig is only fair from that dig on.
    min_move_count = count_moves_to_first_dig(state) if state.options.has_safe_start else 0
    kept_move_count = min(max(move_count, min_move_count), state.moves - 1)
    return start_game(
        context, preconditions, state.rewind_to(kept_move_count, generate_id(), now_ms())
    )


def count_moves_to_first_dig(state: GameState) -> int:
    """Count the moves up to and including the first one that dug a cell."""
    games = accumulate(state.history, Game.play, initial=state.get_game_after(0))
    return next(move_count for move_count, game in enumerate(games) if game.started)
