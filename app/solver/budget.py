"""Limits on the solver's CPU and memory use.

Work is counted rather than timed, so a position has the same result on every machine. One work
unit is about 0.1 microseconds. Memory is counted in table entries.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

from app.engine.grid import Grid

MAX_POSITION_WORK = 10_000_000
MAX_TABLE_ENTRIES = 280_000
_LISTENER_INTERVAL_WORK = 5000

# Called about once a millisecond while the solver runs. It may block, or raise to cancel the run.
work_listener: ContextVar[Callable[[], None] | None] = ContextVar("work_listener", default=None)


class BudgetExceededError(Exception):
    """Internal to the solver: callers see `TooTangled` or an unknown verdict."""


@dataclass(slots=True)
class Budget:
    remaining_work: int
    remaining_entries: int = MAX_TABLE_ENTRIES
    _listener_threshold: int = field(init=False)

    def __post_init__(self) -> None:
        self._call_listener()

    def spend(self, work: int, entries: int = 0) -> None:
        self.remaining_work -= work
        self.remaining_entries -= entries
        if self.remaining_work < self._listener_threshold or self.remaining_entries < 0:
            if self.remaining_work < 0 or self.remaining_entries < 0:
                raise BudgetExceededError
            self._call_listener()

    def _call_listener(self) -> None:
        self._listener_threshold = max(0, self.remaining_work - _LISTENER_INTERVAL_WORK)
        if callback := work_listener.get():
            callback()

    def reset_entries(self) -> None:
        """Restore the entry limit. Call this once the tables built so far are discarded."""
        self.remaining_entries = MAX_TABLE_ENTRIES


def estimate_mask_work(grid: Grid) -> int:
    """Return the work units for about 12 bitwise operations on cell masks of `grid`."""
    return 12 + grid.size // 400
