"""Inserts results directly, for histories that would take too long to play."""

from sqlalchemy import insert, select

from app.storage.tables import games, sessions
from app.storage.tokens import generate_id, hash_secret


def build_result_row(player_id, finished_at, outcome="won", **overrides):
    """Return a row of `games` for a ranked Intermediate Classic game."""
    bbbv = None if outcome == "abandoned" else 60
    return {
        "player_id": player_id,
        "finished_at": finished_at,
        "id": generate_id(),
        "preset": "intermediate",
        "rows": 16,
        "cols": 16,
        "mines": 40,
        "mode": "classic",
        "level": None,
        "challenge": None,
        "outcome": outcome,
        "origin": "fresh",
        "ranked": True,
        "listable": outcome == "won",
        "unlisted": False,
        "elapsed_ms": 30_000,
        "clicks": 100,
        "bbbv": bbbv,
        "bbbv_solved": bbbv,
        "mistakes": None,
    } | overrides


def insert_results(player, results):
    """Store `results`, each the keyword arguments of `build_result_row`, and return their ids."""
    player.post("/new", preset="beginner")
    with player.database.write() as connection:
        player_id = connection.scalar(
            select(sessions.c.player_id).filter_by(id=hash_secret(player.cookie))
        )
        rows = [build_result_row(player_id, **result) for result in results]
        connection.execute(insert(games), rows)
    return [row["id"] for row in rows]
