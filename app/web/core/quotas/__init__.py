"""Per-client CPU and storage quotas. Each request is charged for its measured usage.

Cheap requests run at once. A long computation needs the worker's single CPU slot. A request
acquires it in four cases: the solver has exceeded its grace period, its client's recent requests
to the endpoint were expensive, its body is large, or its view calls `acquire_cpu_slot`. Bytes
added to the database count against the storage quota.
"""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from flask import Flask, Response, current_app, g, request

from app.solver import budget
from app.storage import write_accounting
from app.web.core import event_streams
from app.web.core.quotas.bodies import load_large_body
from app.web.core.quotas.cpu_scheduler import ClientKey, CpuScheduler
from app.web.core.quotas.request_usage import RequestUsage
from app.web.core.quotas.storage_quota import StorageQuota
from app.web.core.request_context import get_client_address, session

P = ParamSpec("P")
T = TypeVar("T")


def init_app(app: Flask) -> None:
    """Call this first, so that the work of every later hook, such as compression, is metered."""
    scheduler, storage_quota = CpuScheduler(), StorageQuota()

    @app.before_request
    def start_metering() -> None:
        client_key = ClientKey(get_client_address(), session.player_id, request.endpoint)
        usage = g.usage = RequestUsage(
            client_key, scheduler, storage_quota, app.config["RATELIMIT_ENABLED"]
        )
        budget.work_listener.set(acquire_cpu_slot_if_long)
        # The health check writes a row and deletes it again, which stores nothing.
        write_accounting.listener.set(usage.charge_write if request.method == "POST" else None)
        if _is_upload():
            return  # `accept_uploads` receives the body, after the security and rate checks.
        load_large_body(usage.acquire_slot)
        if scheduler.is_heavy(client_key):
            acquire_cpu_slot()

    app.after_request(_meter_stream)
    app.teardown_request(_stop_metering)


def accept_uploads(max_body_bytes: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Allow a multipart body of up to `max_body_bytes`. Use below `@rate_limited`."""

    def decorate(view: Callable[P, T]) -> Callable[P, T]:
        @wraps(view)
        def load_body_and_call_view(*args: P.args, **kwargs: P.kwargs) -> T:
            if _is_upload():
                request.max_content_length = max_body_bytes
                load_large_body(g.usage.acquire_slot)
            return view(*args, **kwargs)

        vars(load_body_and_call_view)["accepts_uploads"] = True
        return load_body_and_call_view

    return decorate


def acquire_cpu_slot() -> None:
    """Acquire the CPU slot until the request ends. Call before long work outside the solver."""
    request.get_data(parse_form_data=True)  # A slow upload must not hold the slot.
    g.usage.acquire_slot()


def acquire_cpu_slot_if_long() -> None:
    """Acquire the CPU slot if the grace period is over. For loops that are usually short."""
    if g.usage.needs_slot():
        acquire_cpu_slot()


def _is_upload() -> bool:
    view = current_app.view_functions.get(request.endpoint or "")
    return hasattr(view, "accepts_uploads") and request.mimetype == "multipart/form-data"


def _meter_stream(response: Response) -> Response:
    is_event_stream = response.mimetype == event_streams.MIME_TYPE  # It meters each event itself.
    if (
        response.is_streamed
        and not (response.direct_passthrough or is_event_stream)
        and "usage" in g
    ):
        g.usage.charge_and_release()
        if close := getattr(response.response, "close", None):
            response.call_on_close(close)
        response.response = g.usage.stream_in_batches(response.iter_encoded())
    return response


def _stop_metering(_error: BaseException | None) -> None:
    budget.work_listener.set(None)
    write_accounting.listener.set(None)
    if usage := g.get("usage"):
        usage.charge_and_release()
