"""One CPU slot per worker for long computations. The waiter with the lowest usage is next."""

from threading import Event, Lock
from typing import NamedTuple

from app.web.core.quotas.leaky_bucket import LeakyBuckets

FREE_CPU_SECONDS = 0.005  # Only CPU time above this is charged to a request's client.
HEAVY_USAGE_SECONDS = 0.4  # Above this recent usage, a client's next request counts as long.
TIME_SLICE_SECONDS = 0.025  # After this much CPU time, a request needs the slot.
_TOTAL_GRACE_SECONDS = 0.075
MAX_WAITERS_PER_ADDRESS = 64  # enough for a whole classroom behind one address
ACQUIRE_TIMEOUT_SECONDS = 8  # The JS client times out after 10 s.


class ClientKey(NamedTuple):
    address: str
    player_id: str | None
    endpoint: str | None  # A client's expensive analyses do not predict the cost of its moves.


class _Waiter(NamedTuple):
    client_key: ClientKey
    granted: Event


class CpuScheduler:
    def __init__(self) -> None:
        self._cpu_usage = LeakyBuckets(drain_per_second=0.1, max_amount=5)
        self._waiters: list[_Waiter] = []
        self._active_requests: dict[object, ClientKey] = {}  # by request
        self._is_held = False
        self._lock = Lock()

    def charge(self, client_key: ClientKey, seconds: float) -> None:
        self._cpu_usage.charge(client_key.address, seconds)
        # One expensive request, such as generating a hard board, must not make a client heavy.
        self._cpu_usage.charge(client_key, min(seconds, HEAVY_USAGE_SECONDS / 2))

    def is_heavy(self, client_key: ClientKey) -> bool:
        return self._cpu_usage.get_usage(client_key) > HEAVY_USAGE_SECONDS

    def register_request(self, request: object, client_key: ClientKey) -> float:
        """Register `request` as computing, and return the CPU seconds it may use without the slot.

        A waiting request keeps its memory, so this grace period shrinks with more active requests.
        """
        with self._lock:
            self._active_requests[request] = client_key
            client_keys = list(self._active_requests.values())
        return (
            0
            if client_keys.count(client_key) > 1
            else min(TIME_SLICE_SECONDS, _TOTAL_GRACE_SECONDS / len(client_keys))
        )

    def unregister_request(self, request: object) -> None:
        with self._lock:
            self._active_requests.pop(request, None)

    def acquire(self, client_key: ClientKey, *, blocking: bool) -> bool:
        """Wait for the slot. Unless `blocking`, return False on a full queue or a timeout."""
        with self._lock:
            if not self._is_held:
                self._is_held = True
                return True
            queued_count = sum(
                other.client_key.address == client_key.address for other in self._waiters
            )
            if queued_count >= MAX_WAITERS_PER_ADDRESS and not blocking:
                return False
            waiter = _Waiter(client_key, Event())
            self._waiters.append(waiter)
        waiter.granted.wait(None if blocking else ACQUIRE_TIMEOUT_SECONDS)
        with self._lock:
            if not waiter.granted.is_set():
                self._waiters.remove(waiter)
            return waiter.granted.is_set()

    def release(self) -> None:
        with self._lock:
            if self._waiters:
                waiter = min(self._waiters, key=self._get_priority)
                self._waiters.remove(waiter)
                waiter.granted.set()
            else:
                self._is_held = False

    def _get_priority(self, waiter: _Waiter) -> tuple[float, float]:
        return self._cpu_usage.get_usage(waiter.client_key.address), self._cpu_usage.get_usage(
            waiter.client_key
        )
