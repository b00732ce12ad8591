"""Wins that are sent as a time to beat, under a code that does not open their replay."""

from app.engine import GameState
from app.engine.errors import N_, NotFoundError
from app.services.errors import GameNotFoundError
from app.services.replays import count_moves_to_first_dig, get_visible_game
from app.storage.database import Database
from app.storage.games import id_lookup
from app.storage.games.results import FinishedGame
from app.storage.tokens import hash_secret

_PREFIX_LENGTH, _DIGEST_LENGTH = 6, 10


class SharedWinNotFoundError(NotFoundError):
    message = N_("There is no such time to beat. The link may be cut short, or its game removed.")


def build_win_code(game_id: str) -> str:
    """Return a prefix of `game_id` to find it by, and a digest that proves knowledge of the rest.

    The code follows from the id, so nothing is stored and sharing needs no request.
    """
    return game_id[:_PREFIX_LENGTH] + hash_secret(game_id)[:_DIGEST_LENGTH]


def has_time_to_beat(state: GameState) -> bool:
    """Return whether `state`, with its full log, is a win that took more than its first dig."""
    return state.game.won and count_moves_to_first_dig(state) < state.moves


def find_visible_game(
    database: Database, game_id: str, viewer_id: str | None
) -> FinishedGame | None:
    try:
        return get_visible_game(database, game_id, viewer_id)
    except GameNotFoundError:
        return None


def get_shared_win(database: Database, code: str) -> FinishedGame:
    """Return the win of `code`. The result is the same for every viewer, including its player."""
    if len(code) != _PREFIX_LENGTH + _DIGEST_LENGTH:
        raise SharedWinNotFoundError
    with database.read() as connection:
        game_ids = id_lookup.list_ids_with_prefix(connection, code[:_PREFIX_LENGTH])
    game_id = next((game_id for game_id in game_ids if build_win_code(game_id) == code), None)
    finished = find_visible_game(database, game_id, viewer_id=None) if game_id else None
    if finished is None or not has_time_to_beat(finished.state):
        raise SharedWinNotFoundError
    return finished
