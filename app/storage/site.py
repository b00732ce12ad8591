"""The random values of a site, which all servers on one database share."""

import secrets
from collections.abc import Mapping

from sqlalchemy import Connection, func

from app.storage.database import Database, build_upsert
from app.storage.tables import site


def get_or_create_site_id(database: Database) -> str:
    return _get_or_create_value(database, "public_id")


def get_or_create_signing_key(database: Database) -> bytes:
    """Return the secret key that signs the cookie of a private site."""
    return bytes.fromhex(_get_or_create_value(database, "signing_key"))


def read_values(connection: Connection) -> dict[str, str]:
    """Return the non-null values by column name. A restore also calls this on older schemas."""
    row = connection.exec_driver_sql("SELECT * FROM site").mappings().first()
    if row is None:
        return {}
    return {name: value for name, value in row.items() if name != "id" and value is not None}


def add_missing_values(connection: Connection, values: Mapping[str, str]) -> None:
    """Store each of `values` in the column that it names, unless that column has a value."""
    statement = build_upsert(connection, site).values(id=1, **values)
    updates = {name: func.coalesce(site.c[name], value) for name, value in values.items()}
    connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=updates))


def _get_or_create_value(database: Database, column_name: str) -> str:
    with database.read() as connection:
        if value := read_values(connection).get(column_name):
            return value
    new_values = {"public_id": secrets.token_hex(4), "signing_key": secrets.token_hex(32)}
    with database.write() as connection:
        add_missing_values(connection, new_values)
        return read_values(connection)[column_name]
