"""Hash and verify passwords, under the CPU quota and the limits on wrong attempts."""

import secrets
import unicodedata
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash

from app.clock import now_ms
from app.services.accounts import Credential
from app.services.errors import InvalidPasswordError, WrongCredentialsError, WrongPasswordError
from app.storage.accounts import credentials, players
from app.storage.accounts.names import get_name_key
from app.web.account.browser_cookies import get_device_token
from app.web.core import attempt_limits, quotas, request_params
from app.web.core.attempt_limits import AttemptLimit
from app.web.core.request_context import get_client_address, get_database, session

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 256
RECENT_SIGN_IN_MS = 15 * 60 * 1000


def read_new_password() -> str:
    password = _read_password("password")
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InvalidPasswordError(MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH)
    return password


def _read_password(field: str) -> str:
    """Keep spaces, and normalize so that keyboards which compose accents differently agree."""
    raw_value = request_params.get_fields().get(field, "")
    return unicodedata.normalize("NFKC", raw_value[: 4 * MAX_PASSWORD_LENGTH])


def hash_password(password: str) -> str:
    quotas.acquire_cpu_slot()
    return generate_password_hash(password)


def is_password_correct(password_hash: str | None, password: str) -> bool:
    """Take as long if `password_hash` is None, so that timing does not tell who has a password."""
    quotas.acquire_cpu_slot()
    return check_password_hash(password_hash or _get_dummy_hash(), password)


@cache
def _get_dummy_hash() -> str:
    return generate_password_hash(secrets.token_hex())


def load_credential(player_id: str) -> Credential:
    with get_database().read() as connection:
        return Credential(player_id, credentials.find_password_hash(connection, player_id))


def verify_sign_in() -> Credential:
    """Return the credential of the request's `name` and `password`, if they are right."""
    name = request_params.get_text("name")[: 4 * request_params.MAX_NAME_LENGTH]
    with get_database().read() as connection:
        player_id = players.find_name_owner(connection, name)
        is_known_device = credentials.is_known_device(connection, player_id, get_device_token())
    name_key, credential = get_name_key(name), load_credential(player_id or "")
    name_limit = AttemptLimit(("name", name_key), burst=30, interval_seconds=60)
    limits = (
        [AttemptLimit(("device", name_key, get_device_token()), burst=10, interval_seconds=60)]
        if is_known_device
        else _list_address_limits(name_key, name_limit)
    )
    # `name_limit` is counted and never enforced, or any stranger could lock the player out.
    with attempt_limits.count_failures([name_limit], WrongCredentialsError):
        _verify_password(credential, "password", limits, WrongCredentialsError)
    return credential


def _list_address_limits(name_key: str, name_limit: AttemptLimit) -> list[AttemptLimit]:
    """Once `name_limit` is exhausted, each address gets fewer attempts at that name."""
    address = get_client_address()
    limits = [
        AttemptLimit(("address", address), burst=100, interval_seconds=6),
        AttemptLimit(("name at address", name_key, address), burst=10, interval_seconds=60),
    ]
    if attempt_limits.compute_wait_seconds(name_limit):
        limits.append(AttemptLimit(("strict", name_key, address), burst=3, interval_seconds=900))
    return limits


def verify_current_password(credential: Credential) -> None:
    """Check the request's `current_password` against the signed-in player's `credential`."""
    if not _read_password("current_password"):
        raise WrongPasswordError
    limit = AttemptLimit(("session", session.sid), burst=10, interval_seconds=60)
    _verify_password(credential, "current_password", [limit], WrongPasswordError)


def _verify_password(
    credential: Credential, field: str, limits: list[AttemptLimit], error_type: type[Exception]
) -> None:
    attempt_limits.enforce_limits(limits)
    quotas.acquire_cpu_slot()
    attempt_limits.enforce_limits(limits)  # Earlier requests in the queue may have failed.
    with attempt_limits.count_failures(limits, error_type):
        if not is_password_correct(credential.password_hash, _read_password(field)):
            raise error_type


def has_recent_sign_in(max_age_ms: int = RECENT_SIGN_IN_MS) -> bool:
    return session.sign_in is not None and abs(now_ms() - session.sign_in.at) < max_age_ms


def can_reset_password() -> bool:
    """Return whether the session may set a password without giving the current one."""
    return bool(session.sign_in and session.sign_in.by_recovery_link and has_recent_sign_in())


def confirm_identity() -> None:
    """Require `current_password` of a player who has one, unless they have just signed in.

    It guards the actions by which an unattended session could take over or destroy the account.
    """
    credential = load_credential(session.player_id or "")
    if credential.password_hash and not has_recent_sign_in():
        verify_current_password(credential)
