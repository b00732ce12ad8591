"""Serve rated puzzles. A player has at most one open, and gets it again until it is answered."""

from random import SystemRandom

from app.clock import now_ms
from app.solver.puzzles.rating import choose_rated_puzzle
from app.storage import Connection
from app.storage.database import Database
from app.storage.puzzles import rated
from app.storage.puzzles.rated import RATED, RatedPuzzle
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import generate_id

rng = SystemRandom()


def serve_puzzle(context: SessionContext) -> SessionUpdate:
    """Open a puzzle near the player's rating, unless one is open."""

    def add_puzzle(connection: Connection) -> None:
        history = rated.list_puzzles(connection, context.player_id)
        if history and history[-1].is_open:
            return
        rating = rated.get_final_rating(history)
        puzzle = choose_rated_puzzle(rating, {entry.puzzle.rows for entry in history}, rng)
        puzzle_id = f"{RATED}_{generate_id()}"
        entry = RatedPuzzle(puzzle_id, context.player_id, now_ms(), None, puzzle, rating)
        rated.add_puzzles(connection, [entry])

    return SessionUpdate(context.state, [add_puzzle])


def find_latest_puzzle(database: Database, player_id: str | None) -> RatedPuzzle | None:
    with database.read() as connection:
        return next(iter(rated.list_puzzles(connection, player_id, limit=1)), None)


def find_visible_puzzle(
    database: Database, player_id: str | None, puzzle_id: str
) -> RatedPuzzle | None:
    """An open puzzle is visible only to its player, or a second browser could try answers."""
    with database.read() as connection:
        entry = rated.find_puzzle(connection, puzzle_id)
    return None if entry and entry.is_open and entry.player_id != player_id else entry
