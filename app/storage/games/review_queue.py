"""A queue of games whose mistakes have yet to be counted.

Counting requires a review of the whole game, and the move that ends it should not wait for that. A
migration also fills the queue when the rules for verdicts have changed.
"""

import logging
from time import thread_time

from sqlalchemy import Connection, delete, insert, select, update

from app.solver.review import count_mistakes
from app.storage.database import Database
from app.storage.errors import DeserializationError
from app.storage.serialization import codec
from app.storage.tables import games, recounts, replays
from app.storage.tokens import generate_id

MAX_GAMES_PER_REQUEST = 100
MAX_CPU_SECONDS_PER_REQUEST = 0.5
logger = logging.getLogger(__name__)


def enqueue_game(connection: Connection, game_id: str) -> None:
    connection.execute(insert(recounts), {"game_id": game_id})


def find_pending_game(database: Database) -> str | None:
    """Return the id of a random queued game, so that two workers seldom count the same one."""
    select_first = select(recounts.c.game_id).order_by(recounts.c.game_id).limit(1)
    with database.read() as connection:
        after_random_id = connection.scalar(select_first.where(recounts.c.game_id >= generate_id()))
        return after_random_id or connection.execute(select_first).scalar()


def count_player_mistakes(database: Database, player_id: str | None) -> None:
    """Count one player's games that have no count, newest first, within a request's limits."""
    query = select(games.c.id).filter_by(player_id=player_id, mistakes=None).join(recounts)
    with database.read() as connection:
        # The queue is nearly always empty, and checking that is cheaper than the join.
        if connection.scalar(select(recounts).limit(1)) is None:
            return
        newest_first = query.order_by(games.c.finished_at.desc()).limit(MAX_GAMES_PER_REQUEST)
        game_ids = connection.scalars(newest_first).all()
    deadline = thread_time() + MAX_CPU_SECONDS_PER_REQUEST
    for game_id in game_ids:
        store_mistake_count(database, game_id, count_game_mistakes(database, game_id))
        if thread_time() > deadline:
            break


def count_game_mistakes(database: Database, game_id: str) -> int | None:
    """Review a stored game. Return None if it is deleted, unreadable or too long to review."""
    with database.read() as connection:
        data = connection.scalar(select(replays.c.data).filter_by(game_id=game_id))
    if data is None:
        return None
    try:
        state = codec.decode_game(data)
    except DeserializationError as error:
        logger.error("The replay of game %s is unreadable: %s", game_id, error)
        return None
    return count_mistakes(
        state.get_game_after(0), state.history, safe_start=state.options.has_safe_start
    )


def store_mistake_count(database: Database, game_id: str, mistake_count: int | None) -> None:
    """Store the count, and dequeue the game."""
    with database.write() as connection:
        connection.execute(update(games).filter_by(id=game_id).values(mistakes=mistake_count))
        connection.execute(delete(recounts).filter_by(game_id=game_id))
