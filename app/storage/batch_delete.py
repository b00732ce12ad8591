"""Large deletions, batched and throttled so that they do not block moves."""

import time

from sqlalchemy import ColumnElement, Table, bindparam, delete, select

from app.storage.database import Database, read_in_batches


def delete_in_batches(
    database: Database, table: Table, condition: ColumnElement[bool], batch_size: int = 100
) -> None:
    """Delete the rows that match `condition`, in one short transaction per `batch_size` rows.

    The keys are selected without a lock, so each DELETE checks `condition` again.
    """
    key = table.primary_key.columns
    key_conditions = (column == bindparam(f"key_{column.name}") for column in key)
    statement = delete(table).where(condition, *key_conditions)
    for rows in read_in_batches(database.read, select(*key).where(condition), key, batch_size):
        started_at = time.monotonic()
        with database.write() as connection:
            keys = [{f"key_{name}": value for name, value in row.items()} for row in rows]
            connection.execute(statement, keys)
        # Other workers poll for SQLite's lock, so leave it free for as long as it was held.
        time.sleep(time.monotonic() - started_at)
