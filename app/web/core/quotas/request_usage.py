"""Measures one request's CPU time and stored bytes, and enforces the quotas on it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from time import thread_time

from werkzeug.exceptions import TooManyRequests

from app.storage.write_accounting import ROW_OVERHEAD_BYTES
from app.web.core.quotas.cpu_scheduler import FREE_CPU_SECONDS, ClientKey, CpuScheduler
from app.web.core.quotas.storage_quota import StorageQuota

_RETRY_AFTER_SECONDS = 5
_STREAM_BATCH_BYTES = 2**20
_STREAM_BATCH_SECONDS = 0.25


class CpuQueueFullError(TooManyRequests):
    pass


class StorageQuotaError(TooManyRequests):
    def __init__(self, wait_s: int) -> None:
        super().__init__(retry_after=wait_s)
        self.wait_s = wait_s


@dataclass(slots=True, eq=False)
class RequestUsage:
    client_key: ClientKey
    scheduler: CpuScheduler
    storage_quota: StorageQuota
    can_reject: bool
    start_cpu_time: float = field(default_factory=thread_time)
    charged_seconds: float = FREE_CPU_SECONDS
    is_long: bool = False
    has_slot: bool = False
    has_written: bool = False
    stored_bytes: int = 0

    def acquire_slot(self) -> None:
        self.is_long = True
        # A rejected request must have no effect, so one that has written blocks instead.
        blocking = self.has_written or not self.can_reject
        self.has_slot = self.has_slot or self.scheduler.acquire(self.client_key, blocking=blocking)
        if not self.has_slot:
            raise CpuQueueFullError(retry_after=_RETRY_AFTER_SECONDS)

    def needs_slot(self) -> bool:
        if self.has_slot:
            return False
        return (
            self.is_long
            or thread_time() - self.start_cpu_time
            > self.scheduler.register_request(self, self.client_key)
        )

    def charge_and_release(self) -> None:
        """Charge the CPU time used so far, and release the slot if it is held."""
        if (cpu_seconds := thread_time() - self.start_cpu_time) > self.charged_seconds:
            self.scheduler.charge(self.client_key, cpu_seconds - self.charged_seconds)
            self.charged_seconds = cpu_seconds
        self.scheduler.unregister_request(self)
        if self.has_slot:
            self.has_slot = False
            self.scheduler.release()

    def charge_write(self, added_bytes: int) -> None:
        """Charge `added_bytes` before a write, or raise `StorageQuotaError`."""
        charged_bytes, total_bytes = (
            max(self.stored_bytes, 0),
            max(self.stored_bytes + added_bytes, 0),
        )
        # A move adds less than a row, and is never rejected.
        if self.can_reject and total_bytes > ROW_OVERHEAD_BYTES:
            wait_seconds = self.storage_quota.compute_wait_seconds(
                self.client_key, total_bytes, charged_bytes
            )
            if wait_seconds > 0:
                self.storage_quota.charge(
                    self.client_key, -charged_bytes
                )  # Its transaction will be rolled back.
                raise StorageQuotaError(math.ceil(wait_seconds))
        self.storage_quota.charge(self.client_key, total_bytes - charged_bytes)
        self.stored_bytes += added_bytes
        self.has_written = True

    def stream_in_batches(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Yield `chunks` in batches, releasing the slot while a slow client reads each batch."""
        self.can_reject = False  # The status has been sent.
        remaining = iter(chunks)
        while batch := self._read_batch(remaining):
            yield batch

    def _read_batch(self, chunks: Iterator[bytes]) -> bytes:
        batch, deadline = bytearray(), thread_time() + _STREAM_BATCH_SECONDS
        try:
            while not batch or (len(batch) < _STREAM_BATCH_BYTES and thread_time() < deadline):
                if self.needs_slot():
                    self.acquire_slot()
                if (chunk := next(chunks, None)) is None:
                    break
                batch += chunk
        finally:
            self.charge_and_release()
        return bytes(batch)
