"""Classifies a driver's exceptions as races, outages or misconfiguration. The rest are bugs."""

import sqlite3
from typing import Any

from sqlalchemy import exc

from app.storage.errors import (
    DatabaseUnavailableError,
    UnconfirmedCommitError,
    UnusableDatabaseError,
    WriteConflictError,
)
from app.storage.tables import attempts, entrants, players, sessions

# Concurrent requests may both find a unique key of these tables free, and the retry of the loser
# sees the winner's row. Every other INSERT is an upsert or is ordered by a session's version.
_CONTENDED_TABLES = {sessions.name, attempts.name, entrants.name, players.name}

# https://www.sqlite.org/rescode.html
_SQLITE_DUPLICATE_KEY = {sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY, sqlite3.SQLITE_CONSTRAINT_UNIQUE}
_SQLITE_OUTAGE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
_SQLITE_UNUSABLE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}

# SQLSTATE prefixes: https://www.postgresql.org/docs/current/errcodes-appendix.html
_UNIQUE_VIOLATION = "23505"
_INSUFFICIENT_PRIVILEGE = "42501"
_RACE = ("40001", "40P01")  # serialization failure, deadlock
_DISCONNECTED = ("08", "57P")  # connection exception (also every error of PgBouncer), shutdown
_OUTAGE = (
    "25006",  # read-only transaction, as on a standby during a failover
    "25P03",  # idle_in_transaction_session_timeout
    "25P04",  # transaction_timeout
    "53",  # out of disk, memory or connections
    "55P03",  # lock_timeout
    "57014",  # query canceled
    "58",  # I/O error
)


def translate_error(error: Exception, *, is_commit: bool = False) -> Exception | None:
    """Return the storage exception for `error`, or None if `error` is a bug and must propagate.

    `is_commit` means that the statement that failed would have committed a transaction.
    """
    if isinstance(error, exc.TimeoutError):  # The pool had no free connection.
        return DatabaseUnavailableError(str(error))
    cause = error.orig if isinstance(error, exc.DBAPIError) else error
    if isinstance(cause, sqlite3.Error):
        error_class = _classify_sqlite_error(cause)
    else:
        error_class = _classify_postgresql_error(cause, is_commit)
    return error_class(str(cause)) if error_class else None


def _classify_sqlite_error(error: sqlite3.Error) -> type[Exception] | None:
    extended_code = getattr(error, "sqlite_errorcode", 0)  # The module's own errors have none.
    if extended_code in _SQLITE_DUPLICATE_KEY:
        # The message is "UNIQUE constraint failed: table.column, ...".
        table_name = str(error).partition(": ")[2].partition(".")[0]
        return WriteConflictError if table_name in _CONTENDED_TABLES else None
    primary_code = extended_code & 0xFF
    if primary_code in _SQLITE_OUTAGE:
        return DatabaseUnavailableError
    return UnusableDatabaseError if primary_code in _SQLITE_UNUSABLE else None


def _classify_postgresql_error(error: Any, is_commit: bool) -> type[Exception] | None:
    import psycopg  # an optional dependency, which is installed if this is reached

    sqlstate = error.sqlstate or ""
    if sqlstate == _UNIQUE_VIOLATION:
        return WriteConflictError if error.diag.table_name in _CONTENDED_TABLES else None
    if sqlstate in _RACE:
        return WriteConflictError
    is_network_error = not sqlstate and isinstance(error, psycopg.OperationalError)
    if is_network_error or sqlstate.startswith(_DISCONNECTED):
        return UnconfirmedCommitError if is_commit else DatabaseUnavailableError
    if sqlstate.startswith(_OUTAGE):
        return DatabaseUnavailableError
    return UnusableDatabaseError if sqlstate == _INSUFFICIENT_PRIVILEGE else None
