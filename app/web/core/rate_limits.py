"""Request rate limits. An expensive route declares its own with `@rate_limited`."""

import time
from collections.abc import Callable
from functools import wraps
from importlib.util import find_spec
from threading import Lock
from typing import NamedTuple, ParamSpec, TypeVar, cast

from flask import Flask, current_app
from limits import RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage, Storage, storage_from_string
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from app.config import ConfigurationError
from app.web.core.request_context import get_client_address, session

P = ParamSpec("P")
T = TypeVar("T")

MAX_NEW_PLAYERS_PER_ADDRESS = 600
_STORAGE_TIMEOUT_SECONDS = 0.5
_STORAGE_COOLDOWN_SECONDS = 10  # The shared storage is skipped for this long after a failure.


class RateLimit(NamedTuple):
    """Requests per minute. Limits with one `name` share a counter. Players may share an address."""

    name: str
    per_player: int
    per_address: int
    creates_players: bool = False  # whether a client without a session gets one here
    without_session: int | None = None  # for all such clients at one address


NEW_GAMES = RateLimit("games", per_player=300, per_address=15_000, creates_players=True)
NEW_CHALLENGES = RateLimit("challenges", per_player=60, per_address=600, creates_players=True)
RACE_VIEWS = RateLimit("races", per_player=1_200, per_address=30_000)


def init_app(app: Flask) -> None:
    if app.config["RATELIMIT_ENABLED"]:
        app.extensions["rate_limiter"] = _RateLimiter(app.config["RATELIMIT_STORAGE_URI"])


def rate_limited(rate_limit: RateLimit) -> Callable[[Callable[P, T]], Callable[P, T]]:
    def decorate(view: Callable[P, T]) -> Callable[P, T]:
        @wraps(view)
        def check_limit_and_call_view(*args: P.args, **kwargs: P.kwargs) -> T:
            if limiter := current_app.extensions.get("rate_limiter"):
                _enforce_limit(limiter, rate_limit)
            return view(*args, **kwargs)

        return check_limit_and_call_view

    return decorate


class _RateLimiter:
    """Counts in the configured storage or, while a shared one is failing, in this worker."""

    def __init__(self, uri: str) -> None:
        storage = _create_storage(uri)
        self._shared = (
            None if isinstance(storage, MemoryStorage) else FixedWindowRateLimiter(storage)
        )
        self._local = FixedWindowRateLimiter(MemoryStorage())
        # MemoryStorage starts a timer as it counts, and fails if two threads do that at once.
        self._local_lock = Lock()
        self._cooldown_until = 0.0

    def try_acquire(self, per_minute: int, *key: str) -> bool:
        limit = RateLimitItemPerMinute(per_minute)
        if self._shared and time.monotonic() >= self._cooldown_until:
            try:
                return self._shared.hit(limit, *key)
            except StorageError as error:
                current_app.logger.warning("Counting rates in this worker for now: %r", error)
                self._cooldown_until = time.monotonic() + _STORAGE_COOLDOWN_SECONDS
        with self._local_lock:
            return self._local.hit(limit, *key)


def _create_storage(uri: str) -> Storage:
    """Error messages name only the scheme of `uri`, which may contain a password."""
    scheme, separator, _ = uri.lower().partition("://")
    if not separator or scheme.startswith("async+"):
        raise ConfigurationError(
            "RATELIMIT_STORAGE_URI must be memory:// or like redis://host:6379"
        )
    is_redis = "redis" in scheme
    timeouts = ("socket_timeout", "socket_connect_timeout") if is_redis else ()
    options = dict.fromkeys(timeouts, _STORAGE_TIMEOUT_SECONDS)
    try:
        storage = cast(Storage, storage_from_string(uri, wrap_exceptions=True, **options))
        if type(storage) is RedisStorage:
            # This opens no socket. It rejects unknown query options, as each request would.
            storage.storage.connection_pool.make_connection()
    except Exception as error:  # Each backend's client raises its own classes.
        needs_extra = is_redis and find_spec("redis") is None
        details = str(error).replace(uri, scheme)
        reason = 'Redis needs its extra: pip install ".[redis]"' if needs_extra else details
        raise ConfigurationError(
            f"RATELIMIT_STORAGE_URI={scheme}://... is unusable: {reason}"
        ) from error
    return storage


def _enforce_limit(limiter: _RateLimiter, rate_limit: RateLimit) -> None:
    limits = [(rate_limit.per_address, rate_limit.name, get_client_address())]
    if session.player_id:
        limits.insert(0, (rate_limit.per_player, rate_limit.name, session.player_id))
    elif rate_limit.creates_players:
        limits.append((MAX_NEW_PLAYERS_PER_ADDRESS, "players", get_client_address()))
    elif rate_limit.without_session:
        limits.insert(
            0,
            (
                rate_limit.without_session,
                f"{rate_limit.name} without a session",
                get_client_address(),
            ),
        )
    if not all(limiter.try_acquire(*limit) for limit in limits):
        raise TooManyRequests(retry_after=60)
