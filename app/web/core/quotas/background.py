"""CPU scheduling of background work, which competes for the slot as one more address."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

from app.solver import budget
from app.web.core.quotas.cpu_scheduler import TIME_SLICE_SECONDS, ClientKey, CpuScheduler

_BACKGROUND_KEY = ClientKey(address="background", player_id=None, endpoint=None)


@contextmanager
def share_cpu_with_requests(scheduler: CpuScheduler) -> Iterator[None]:
    """Run the block in the CPU slot, and yield it after every `TIME_SLICE_SECONDS` of CPU time."""
    slice_start = thread_time()

    def release_slot() -> None:
        scheduler.charge(_BACKGROUND_KEY, thread_time() - slice_start)
        scheduler.release()

    def yield_slot_if_due() -> None:
        nonlocal slice_start
        if thread_time() - slice_start > TIME_SLICE_SECONDS:
            release_slot()
            scheduler.acquire(_BACKGROUND_KEY, blocking=True)
            slice_start = thread_time()

    scheduler.acquire(_BACKGROUND_KEY, blocking=True)
    token = budget.work_listener.set(yield_slot_if_due)
    try:
        yield
    finally:
        budget.work_listener.reset(token)
        release_slot()
