"""The migration that reserves nicknames gives stored duplicates a number."""

from contextlib import closing

from sqlalchemy import MetaData, insert, select

from app.storage import migrate
from app.storage.accounts import players
from app.storage.tables import players as players_table

LONG_NAME = "x" * 32
STORED_AND_EXPECTED_NAMES = {
    "1 without a way back": ("ann", "ann 4"),
    "2": ("Ann", "Ann"),
    "3": ("ＡＮＮ", "ＡＮＮ 3"),
    "4": ("Ann 2", "Ann 2"),
    "5": (LONG_NAME, LONG_NAME),
    "6": (LONG_NAME, "x" * 30 + " 2"),
    "7": (None, None),
    "8": (None, None),
}


def test_one_duplicate_keeps_the_name_and_the_others_get_a_free_number(database_url):
    with migrate.lock_schema(database_url) as connection:
        migrate.upgrade_schema(connection, "0009")
        (schema := MetaData()).reflect(connection)
        for player_id, (name, _expected_name) in STORED_AND_EXPECTED_NAMES.items():
            row = {"id": player_id, "name": name, "unlisted": False}
            connection.execute(insert(schema.tables["players"]), row)
            if player_id.isdecimal():
                key_row = {"hash": player_id, "player_id": player_id}
                connection.execute(insert(schema.tables["recovery_keys"]), key_row)

    with closing(migrate.open_database(database_url)) as database, database.read() as connection:
        names = dict(connection.execute(select(*players_table.c["id", "name"])).all())
        assert names == {key: pair[1] for key, pair in STORED_AND_EXPECTED_NAMES.items()}
        for player_id, name in names.items():
            assert name is None or players.find_name_owner(connection, name) == player_id
