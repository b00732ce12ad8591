"""Queries for accounts: password hashes, admin rights and the browsers that have signed in."""

from sqlalchemy import Connection, delete, exists, select, update

from app.storage.database import build_upsert
from app.storage.errors import WriteConflictError
from app.storage.tables import accounts, known_devices
from app.storage.tokens import hash_secret

MAX_KNOWN_DEVICES = 20


def find_password_hash(connection: Connection, player_id: str | None) -> str | None:
    query = select(accounts.c.password_hash).filter_by(player_id=player_id)
    return connection.execute(query).scalar()


def set_password_hash(connection: Connection, player_id: str, password_hash: str) -> None:
    statement = build_upsert(connection, accounts).on_conflict_do_update(
        index_elements=[accounts.c.player_id], set_={"password_hash": password_hash}
    )
    connection.execute(statement, {"player_id": player_id, "password_hash": password_hash})


def check_password_unchanged(
    connection: Connection, player_id: str, expected_hash: str | None
) -> None:
    """Raise `WriteConflictError` if a concurrent request has replaced or deleted the hash."""
    if find_password_hash(connection, player_id) != expected_hash:
        raise WriteConflictError


def set_admin(connection: Connection, player_id: str, is_admin: bool) -> None:
    """Grant or revoke admin rights. It has no effect on a player without a password."""
    connection.execute(update(accounts).filter_by(player_id=player_id).values(is_admin=is_admin))


def is_known_device(connection: Connection, player_id: str | None, device_token: str) -> bool:
    is_known = exists().where(
        known_devices.c.player_id == player_id, known_devices.c.hash == hash_secret(device_token)
    )
    return bool(connection.scalar(select(is_known)))


def add_known_device(connection: Connection, player_id: str, device_token: str, now: int) -> None:
    """Store the device, and delete all but the `MAX_KNOWN_DEVICES` that signed in last."""
    row = {"player_id": player_id, "hash": hash_secret(device_token), "signed_in_at": now}
    statement = build_upsert(connection, known_devices).on_conflict_do_update(
        index_elements=list(known_devices.primary_key), set_={"signed_in_at": now}
    )
    connection.execute(statement, row)
    newest = (
        select(known_devices.c.hash)
        .filter_by(player_id=player_id)
        .order_by(known_devices.c.signed_in_at.desc())
        .limit(MAX_KNOWN_DEVICES)
        .correlate(None)
    )
    is_old = known_devices.c.hash.not_in(newest)
    connection.execute(delete(known_devices).filter_by(player_id=player_id).where(is_old))


def delete_known_devices(connection: Connection, player_id: str) -> None:
    connection.execute(delete(known_devices).filter_by(player_id=player_id))


def list_sign_in_times(connection: Connection, player_id: str) -> list[int]:
    """List the latest sign-in of each known device, oldest first."""
    query = select(known_devices.c.signed_in_at).filter_by(player_id=player_id)
    return list(connection.scalars(query.order_by(known_devices.c.signed_in_at)))
