"""Recent resource usage per key, in shared memory."""

import math
import mmap
from collections.abc import Hashable

from app.clock import now_ms

_BUCKET_COUNT = 2**16


class LeakyBuckets:
    """Per-key amounts that drain at `drain_per_second`.

    The hash table has a fixed size, so it does not grow with the number of clients, and workers
    forked from one process share it. Two keys may collide, and one of two concurrent charges may
    be lost. Both are acceptable for a quota.
    """

    def __init__(self, drain_per_second: float, max_amount: float = math.inf) -> None:
        self.drain_per_second = drain_per_second
        self._max_amount = max_amount
        self._amounts, self._charged_at = _allocate_shared_floats(), _allocate_shared_floats()

    def get_usage(self, key: Hashable) -> float:
        index = hash(key) % _BUCKET_COUNT
        # abs() keeps the amount draining after the system clock steps back.
        elapsed_seconds = abs(now_ms() - self._charged_at[index]) / 1000
        return max(0.0, self._amounts[index] - elapsed_seconds * self.drain_per_second)

    def charge(self, key: Hashable, amount: float) -> None:
        index = hash(key) % _BUCKET_COUNT
        self._amounts[index] = min(self.get_usage(key) + amount, self._max_amount)
        self._charged_at[index] = now_ms()


def _allocate_shared_floats() -> "memoryview[float]":
    return memoryview(mmap.mmap(-1, 8 * _BUCKET_COUNT)).cast("d")
