"""A sitting is a player's latest run of games with no long break between them."""

from app.clock import DAY_MS, now_ms
from app.engine import GameState
from app.storage.database import Database
from app.storage.games.recent_games import RecentGame, list_recent_games

MAX_GAP_MS = 30 * 60 * 1000  # from the end of one game to the start of the next
MAX_GAME_COUNT = 1000


def list_sitting_games(
    database: Database, player_id: str | None, state: GameState
) -> list[RecentGame]:
    """Return the sitting's ended games in the board category of `state`, newest first.

    Games in other categories are omitted, but they extend the sitting.
    """
    now = now_ms()
    with database.read() as connection:
        recent_games = list_recent_games(connection, player_id, state, now - DAY_MS, MAX_GAME_COUNT)
    started_at = now if state.game.over else now - state.elapsed_ms
    sitting_games = []
    for game in recent_games:
        if started_at - game.finished_at > MAX_GAP_MS:
            break
        started_at = min(started_at, game.finished_at - game.elapsed_ms)
        if game.is_same_category:
            sitting_games.append(game)
    return sitting_games
