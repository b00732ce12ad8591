"""Reports to a listener how many bytes a write is about to add to the database."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from sqlalchemy import Engine, event

ROW_OVERHEAD_BYTES = 200  # a row's approximate overhead, including its index entries

# Called with a byte count, which is negative if a row shrinks. If it raises, nothing is written.
listener: ContextVar[Callable[[int], None] | None] = ContextVar("growth_listener", default=None)


def report_growth(added_bytes: int) -> None:
    """Report an UPDATE that changes the size of a row. INSERTs are reported automatically."""
    if callback := listener.get():
        callback(added_bytes)


def register_insert_hook(engine: Engine) -> None:
    @event.listens_for(engine, "before_cursor_execute", named=True)
    def report_insert(context: Any, **_: object) -> None:
        if context.isinsert:
            report_growth(sum(map(_estimate_row_bytes, context.compiled_parameters)))


def _estimate_row_bytes(row: dict[str, object]) -> int:
    return ROW_OVERHEAD_BYTES + sum(
        len(value) for value in row.values() if isinstance(value, str | bytes)
    )
