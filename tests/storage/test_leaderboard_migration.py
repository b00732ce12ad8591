"""The migration that adds leaderboard metrics fills `bests` as the application would."""

from contextlib import closing
from random import Random

from sqlalchemy import MetaData, insert, select

from app.clock import HOUR_MS
from app.storage import migrate
from app.storage.records import leaderboard
from app.storage.tables import bests, games
from tests.web.records.stored_results import build_result_row

PLAYERS = [
    {"id": "ann", "name": "Ann", "unlisted": False},
    {"id": "bob", "name": "Bob", "unlisted": False},
    {"id": "anonymous", "name": None, "unlisted": False},
    {"id": "unlisted", "name": "Eve", "unlisted": True},
]


def build_random_result(rng, finished_at):
    outcome = rng.choices(["won", "lost", "abandoned"], [8, 1, 1])[0]
    mode, level = rng.choice(
        [("classic", None), ("no-guess", None), ("no-guess", "medium"), ("no-guess", "hard")]
    )
    overrides = rng.choices(
        [
            {},
            {"unlisted": True},
            {"listable": False},
            {"listable": False, "ranked": False},
            {"listable": False, "challenge": "code"},
            {"listable": False, "ranked": False, "origin": "retried"},
        ],
        [15, 1, 1, 1, 1, 1],
    )[0]
    figures = {name: rng.randrange(30, 100) for name in ("bbbv", "clicks")}
    figures["elapsed_ms"] = rng.randrange(10, 40) * 1001
    return build_result_row(
        rng.choice(PLAYERS)["id"],
        finished_at,
        outcome,
        mode=mode,
        level=level,
        **figures,
        **overrides,
    )


def migrate_rows(database_url, **rows_by_table):
    with migrate.lock_schema(database_url) as connection:
        migrate.upgrade_schema(connection, "0008")
        schema = MetaData()
        schema.reflect(connection)
        for name, rows in rows_by_table.items():
            connection.execute(insert(schema.tables[name]), rows)
    return closing(migrate.open_database(database_url))


def test_the_backfill_equals_a_rebuild(database_url, clock):
    rng, now = Random(1), clock.seconds * 1000
    results = [build_random_result(rng, now - index * HOUR_MS // 4) for index in range(900)]
    with (
        migrate_rows(database_url, players=PLAYERS, games=results) as database,
        database.write() as connection,
    ):
        migrated_rows = set(connection.execute(select(bests)))
        for player in PLAYERS:
            leaderboard.rebuild_bests(connection, player["id"])
        assert migrated_rows == set(connection.execute(select(bests)))
    assert len(migrated_rows) == 2 * 3 * 4 * 2  # players, board categories, metrics, periods


def test_a_stored_save_ends_the_streak_that_it_interrupted(database_url):
    results = [build_result_row("ann", finished_at) for finished_at in (10, 20, 30, 40, 50)]
    save = build_result_row("ann", 0) | {"saved_at": 25, "data": b""}
    with (
        migrate_rows(database_url, players=PLAYERS, games=results, saved_games=[save]) as database,
        database.read() as connection,
    ):
        assert connection.scalars(
            select(games.c.finished_at).where(games.c.followed_by_save)
        ).all() == [20]
        assert connection.scalar(select(bests.c.sort_key).filter_by(metric="streak")) == -3
