"""Seed a database with a million results by ten thousand named players."""

from sqlalchemy import insert

from app.clock import DAY_MS, now_ms
from app.engine import PRESETS, Mode
from app.storage.records import leaderboard
from app.storage.tables import games, players
from app.storage.tokens import generate_id
from benchmarks.common import rng

GAME_COUNT = 1_000_000
OWN_GAME_COUNT = 10_000
PLAYER_COUNT = 10_000
BATCH_SIZE = 10_000


def seed_database(database, own_id):
    """Insert results without replays, which the list pages never read."""
    other_ids = [generate_id() for _ in range(PLAYER_COUNT)]
    start = now_ms() - 365 * DAY_MS
    with database.write() as connection:
        connection.execute(
            insert(players), [{"id": other_id, "name": other_id} for other_id in other_ids]
        )
        for batch_start in range(0, GAME_COUNT, BATCH_SIZE):
            rows = [
                _build_result_row(
                    rng.choice(other_ids) if index % (GAME_COUNT // OWN_GAME_COUNT) else own_id,
                    start + index * 365 * DAY_MS // GAME_COUNT,
                )
                for index in range(batch_start, batch_start + BATCH_SIZE)
            ]
            connection.execute(insert(games), rows)
        for player_id in other_ids:
            leaderboard.rebuild_bests(connection, player_id)


def _build_result_row(player_id, finished_at):
    preset, ranked = rng.choice(list(PRESETS)), rng.random() < 0.9
    outcome = rng.choice(["won", "lost", "lost", "abandoned"])
    return vars(PRESETS[preset]) | {
        "player_id": player_id,
        "finished_at": finished_at,
        "id": generate_id(),
        "preset": preset,
        "mode": rng.choice(list(Mode)).value,
        "outcome": outcome,
        "origin": "fresh",
        "ranked": ranked,
        "unranked_because": None if ranked else "hint",
        "listable": outcome == "won" and ranked,
        "elapsed_ms": rng.randrange(3000, 300_000),
        "clicks": 100,
        "bbbv": 80,
        "bbbv_solved": 40,
        "mistakes": rng.randrange(3),
    }
