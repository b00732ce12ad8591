"""Secrets that are the same for both requests of a double click, and random otherwise.

Only hashes of secrets are stored, so the second request has to derive the secret again. It is the
HMAC of the form's token under a random salt. The page has only the token, the database has only
the salt. A salt expires after `DOUBLE_CLICK_MS`, and the next salt or daily cleanup deletes it.
"""

import hmac
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select

from app.clock import now_ms
from app.storage.database import Database, WriteOperation, build_upsert
from app.storage.errors import WriteConflictError
from app.storage.tables import form_tokens
from app.storage.tokens import hash_secret

DOUBLE_CLICK_MS = 3000
_SECRET_BYTES = 32


class Secret(NamedTuple):
    value: str
    # These must commit in the transaction that stores the secret's hash.
    writes: Sequence[WriteOperation] = ()


def issue_secret(
    database: Database, scope: str, token: str, is_valid: Callable[[str], bool]
) -> Secret:
    """Return the secret just issued for `scope` and `token` if it `is_valid`, or else a new one.

    `writes` raise `WriteConflictError` if a concurrent request issues a secret for them first.
    """
    if not token:
        return Secret(secrets.token_hex(_SECRET_BYTES))
    message = f"{scope} {token}"
    query = select(form_tokens.c.salt).filter_by(hash=hash_secret(message))
    with database.read() as connection:
        salt = connection.execute(query.where(_is_recent(now_ms()))).scalar()
    if salt is None:
        salt = secrets.token_bytes(_SECRET_BYTES)
        add_salt = partial(_add_salt, token_hash=hash_secret(message), salt=salt)
        return Secret(_derive_secret(salt, message), [add_salt])
    issued = _derive_secret(salt, message)
    return Secret(issued if is_valid(issued) else secrets.token_hex(_SECRET_BYTES))


def _derive_secret(salt: bytes, message: str) -> str:
    return hmac.digest(salt, message.encode(), "sha256").hex()


def _is_recent(now: int) -> ColumnElement[bool]:
    # The interval is symmetric, because another server's clock may be slightly ahead.
    return form_tokens.c.created_at.between(now - DOUBLE_CLICK_MS, now + DOUBLE_CLICK_MS)


def _add_salt(connection: Connection, token_hash: str, salt: bytes) -> None:
    now = now_ms()
    connection.execute(delete(form_tokens).where(~_is_recent(now)))
    statement = build_upsert(connection, form_tokens).on_conflict_do_nothing()
    row = {"hash": token_hash, "salt": salt, "created_at": now}
    if not connection.execute(statement.execution_options(preserve_rowcount=True), row).rowcount:
        raise WriteConflictError
