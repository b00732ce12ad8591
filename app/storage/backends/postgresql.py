"""PostgreSQL, with connections that detect a stopped or unresponsive server.

Connections keep no session state (no SET, and by default no prepared statement), because a pooler
in transaction mode, such as PgBouncer, runs each transaction on any of its server connections.
"""

from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from sqlalchemy import URL, Engine, event, exc

from app.storage.backends import TIMEOUT_SECONDS, create_pooled_engine
from app.storage.errors import UnusableDatabaseError

_CANCEL_TIMEOUT_SECONDS = 0.25  # for the cancel request, and again for the server's response


class _TimeoutConnection(psycopg.Connection[Any]):
    """Cancels a statement after `TIMEOUT_SECONDS`, and disconnects unless the server confirms.

    A suspended server process enforces no timeout, and its TCP connections stay healthy.
    """

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or TIMEOUT_SECONDS)
        except psycopg.OperationalError:
            if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                self._cancel_statement(gen, interval)
            raise

    def _cancel_statement(self, gen: Any, interval: float) -> None:
        """Raise `QueryCanceled` if the server confirms, and otherwise close the connection."""
        try:
            self.cancel_safe(timeout=_CANCEL_TIMEOUT_SECONDS)
            super().wait(gen, interval, _CANCEL_TIMEOUT_SECONDS)
        except psycopg.errors.QueryCanceled:
            raise
        except psycopg.Error:
            pass
        self.close()  # A late response or a late cancellation must not reach the next statement.


def create_postgresql_engine(url: URL, *, long_running: bool) -> Engine:
    prepare_threshold = _parse_prepare_threshold(url)
    timeouts = {
        "connect_timeout": str(TIMEOUT_SECONDS),
        "tcp_user_timeout": str(TIMEOUT_SECONDS * 2000),
    }
    engine = create_pooled_engine(
        url.set(drivername="postgresql+psycopg", query={**timeouts, **url.query}), max_overflow=0
    )

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, args: Any, options: Any) -> Any:
        connection_class = psycopg.Connection if long_running else _TimeoutConnection
        options = options | {"autocommit": True, "prepare_threshold": prepare_threshold}
        return connection_class.connect(*args, **options)

    @event.listens_for(engine, "checkout")
    def replace_if_closed(connection: psycopg.Connection[Any], *_: object) -> None:
        """Detect a restart of the server, without the round trip that a ping would cost."""
        try:
            connection.pgconn.consume_input()  # This reads the server's shutdown notice,
            connection.pgconn.consume_input()  # and this reads EOF.
        except psycopg.OperationalError as error:
            raise exc.InvalidatePoolError from error

    return engine


def _parse_prepare_threshold(url: URL) -> int | None:
    """Return how often a statement runs before psycopg prepares it. None means never."""
    value = str(url.query.get("prepare_threshold", ""))
    if value.lower() in ("", "none"):
        return None
    if not value.isdecimal():
        raise UnusableDatabaseError(
            f"prepare_threshold={value} in the database URL must be a non-negative integer or none."
        )
    return int(value)
