"""Limits on wrong passwords and codes, shared by the workers that are forked from one process."""

import math
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from flask import Flask, current_app
from werkzeug.exceptions import TooManyRequests

from app.web.core.quotas.leaky_bucket import LeakyBuckets


class AttemptLimit(NamedTuple):
    """Allows `burst` failures for `key`, and then one every `interval_seconds`."""

    key: Hashable
    burst: int
    interval_seconds: int


class TooManyAttemptsError(TooManyRequests):
    def __init__(self, wait_s: int) -> None:
        super().__init__(retry_after=wait_s)
        self.wait_s = wait_s


def init_app(app: Flask) -> None:
    # A failure adds its limit's interval to a bucket that drains in real time.
    app.extensions["failed_attempts"] = LeakyBuckets(drain_per_second=1)


def compute_wait_seconds(limit: AttemptLimit) -> float:
    """Return the time until `limit` allows another attempt, or 0 if it does now."""
    allowed_usage = (limit.burst - 1) * limit.interval_seconds
    usage = min(map(_get_buckets().get_usage, _list_bucket_keys(limit)))
    return max(0.0, usage - allowed_usage)


def enforce_limits(limits: Iterable[AttemptLimit]) -> None:
    if wait_seconds := max(map(compute_wait_seconds, limits)):
        raise TooManyAttemptsError(math.ceil(wait_seconds))


@contextmanager
def count_failures(limits: Iterable[AttemptLimit], error_type: type[Exception]) -> Iterator[None]:
    """Charge each of `limits` for one failure if the block raises `error_type`."""
    try:
        yield
    except error_type:
        for limit in limits:
            for key in _list_bucket_keys(limit):
                _get_buckets().charge(key, limit.interval_seconds)
        raise


def _list_bucket_keys(limit: AttemptLimit) -> list[str]:
    """Count in two buckets, as a count-min sketch does, so that one collision blocks nobody."""
    return [f"{index} {limit.key!r}" for index in range(2)]


def _get_buckets() -> LeakyBuckets:
    buckets: LeakyBuckets = current_app.extensions["failed_attempts"]
    return buckets
