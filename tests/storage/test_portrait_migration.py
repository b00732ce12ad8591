"""Stored custom games of the portrait size move to that preset and its leaderboards."""

from contextlib import closing

from sqlalchemy import MetaData, insert, select

from app.storage import migrate
from app.storage.records import leaderboard
from app.storage.tables import bests, games
from tests.web.records.stored_results import build_result_row

CUSTOM = {"preset": "custom", "rows": 13, "cols": 9, "mines": 20, "listable": False}
# The overrides of a stored win, and its preset and `listable` afterwards.
CASES = [
    ({}, ("portrait", True)),
    ({"bbbv": 15}, ("portrait", True)),
    ({"bbbv": 14}, ("portrait", False)),
    ({"elapsed_ms": 2999}, ("portrait", False)),
    ({"ranked": False}, ("portrait", False)),
    ({"challenge": "code"}, ("portrait", False)),
    ({"mines": 21}, ("custom", False)),
]


def test_the_migrated_games_are_listed_as_new_ones_would_be(database_url, clock):
    rows = [
        build_result_row("ann", clock.seconds * 1000 - 100 + index, **CUSTOM | overrides)
        for index, (overrides, _expected) in enumerate(CASES)
    ]
    with migrate.lock_schema(database_url) as connection:
        migrate.upgrade_schema(connection, "0018")
        schema = MetaData()
        schema.reflect(connection)
        player = {"id": "ann", "name": "Ann", "unlisted": False, "is_bot": True}
        connection.execute(insert(schema.tables["players"]), player)
        connection.execute(insert(schema.tables["games"]), rows)
    with closing(migrate.open_database(database_url)) as database, database.write() as connection:
        query = select(games.c.preset, games.c.listable).order_by(games.c.finished_at)
        assert list(connection.execute(query)) == [expected for _overrides, expected in CASES]
        migrated_rows = set(connection.execute(select(bests)))
        leaderboard.rebuild_bests(connection, "ann")
        assert migrated_rows == set(connection.execute(select(bests))) != set()
