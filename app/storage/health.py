"""The health check, whose writes are rate-limited however often it is called."""

import math
from threading import Lock
from time import monotonic

from sqlalchemy import delete, insert

from app.storage.database import Database
from app.storage.errors import DatabaseUnavailableError
from app.storage.tables import players, sessions
from app.storage.tokens import generate_id

SUCCESS_TTL_SECONDS = 1.0


class HealthCheck:
    """Concurrent callers share one probe, and a success is cached for `SUCCESS_TTL_SECONDS`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = Lock()
        self._failure_message: str | None = None
        self._expires_at = -math.inf

    def check_writable(self) -> None:
        """Raise `DatabaseUnavailableError` unless the database accepts writes."""
        requested_at = monotonic()
        with self._lock:
            if requested_at >= self._expires_at:
                try:
                    _write_probe(self._database)
                except DatabaseUnavailableError as error:
                    self._failure_message, self._expires_at = str(error), monotonic()
                else:
                    self._failure_message = None
                    self._expires_at = monotonic() + SUCCESS_TTL_SECONDS
            if self._failure_message is not None:
                raise DatabaseUnavailableError(self._failure_message)


def _write_probe(database: Database) -> None:
    """Store and delete a session, since a locked or full database can still be read."""
    probe_id = generate_id()
    with database.write() as connection:
        connection.execute(insert(players), {"id": probe_id})
        row = {
            "id": probe_id,
            "player_id": probe_id,
            "version": 1,
            "expires_at": 0,
            "data": bytes(8192),
        }
        connection.execute(insert(sessions), row)
        connection.execute(delete(players).filter_by(id=probe_id))
