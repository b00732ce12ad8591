"""Limits on the bytes that an address, and each player at it, may add to the database."""

from collections.abc import Iterator

from app.web.core.quotas.cpu_scheduler import ClientKey
from app.web.core.quotas.leaky_bucket import LeakyBuckets

MAX_BYTES_PER_ADDRESS = {60: 5_000_000, 24 * 60 * 60: 200_000_000}  # by period, in seconds
PLAYER_SHARE = 0.8  # One player cannot exhaust the quota of a shared address.


class StorageQuota:
    def __init__(self) -> None:
        self._address_quotas = _build_quotas(share=1)
        self._player_quotas = _build_quotas(PLAYER_SHARE)

    def compute_wait_seconds(
        self, client_key: ClientKey, total_bytes: int, charged_bytes: int
    ) -> float:
        """Return the wait until `total_bytes` fit, of which `charged_bytes` are already charged."""
        wait_seconds = 0.0
        for key, quota, buckets in self._iter_buckets(client_key):
            # A request larger than the quota can pass too. Its excess delays later requests.
            required_bytes = min(total_bytes, quota * 0.75)
            excess = buckets.get_usage(key) - charged_bytes + required_bytes - quota
            wait_seconds = max(wait_seconds, excess / buckets.drain_per_second)
        return wait_seconds

    def charge(self, client_key: ClientKey, stored_bytes: int) -> None:
        for key, _quota, buckets in self._iter_buckets(client_key):
            buckets.charge(key, stored_bytes)

    def _iter_buckets(self, client_key: ClientKey) -> Iterator[tuple[str, float, LeakyBuckets]]:
        for key, quotas in (
            (client_key.address, self._address_quotas),
            (client_key.player_id, self._player_quotas),
        ):
            if key is not None:
                for quota, buckets in quotas:
                    yield key, quota, buckets


def _build_quotas(share: float) -> list[tuple[float, LeakyBuckets]]:
    return [
        (share * max_bytes, LeakyBuckets(drain_per_second=share * max_bytes / period))
        for period, max_bytes in MAX_BYTES_PER_ADDRESS.items()
    ]
