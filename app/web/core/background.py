"""Work that is done in the background, so that no player waits and the host needs no cron job."""

import logging
from collections.abc import Callable
from functools import partial
from threading import Lock, Thread

from flask import Flask, Response, current_app, g, request, request_started

from app.clock import DAY_MS, now_ms
from app.storage import maintenance
from app.storage.database import Database
from app.storage.errors import DatabaseUnavailableError, WriteConflictError
from app.storage.games import review_queue
from app.web.core.quotas.background import share_cpu_with_requests
from app.web.core.quotas.cpu_scheduler import CpuScheduler
from app.web.core.request_context import get_database, session

logger = logging.getLogger(__name__)


class BackgroundTask:
    """Runs a function in at most one thread. Triggers during a run coalesce into one more run."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = Lock()
        self._is_running = False
        self._pending: Callable[[], None] | None = None

    def trigger(self, function: Callable[[], None]) -> None:
        with self._lock:
            self._pending = function
            if not self._is_running:
                Thread(target=self._run_pending, name=self._name, daemon=True).start()
                self._is_running = True

    def _run_pending(self) -> None:
        while function := self._pop_pending():
            try:
                function()
            except (DatabaseUnavailableError, WriteConflictError) as error:
                logger.warning("Task %r stopped until its next trigger: %r", self._name, error)
            except Exception:
                logger.exception("Task %r failed", self._name)

    def _pop_pending(self) -> Callable[[], None] | None:
        with self._lock:
            function, self._pending = self._pending, None
            self._is_running = function is not None
        return function


def call_on_first_request(app: Flask, function: Callable[[], None]) -> Callable[..., None]:
    """Call `function` once in each worker. Return a function that makes that call earlier."""
    first_call = Lock()

    def call_once(*_sender: Flask) -> None:
        if first_call.acquire(blocking=False):
            request_started.disconnect(call_once)
            function()

    # The signal holds weak references, so that `app` can be garbage-collected.
    app.extensions.setdefault("first_request_receivers", []).append(call_once)
    request_started.connect(call_once, app)
    return call_once


def call_on_worker_start(app: Flask, function: Callable[[], None]) -> None:
    """Call `function` in each worker, and never in the process that forks them.

    `app.server` calls these hooks as a worker starts. Other servers do so with their first request.
    """
    hook = call_on_first_request(app, function)
    app.extensions.setdefault("worker_start_hooks", []).append(hook)


def init_app(app: Flask) -> None:
    cleanup_task, counting_task = BackgroundTask("upkeep"), BackgroundTask("mistakes")

    @app.after_request
    def trigger_tasks(response: Response) -> Response:
        """Start each task that is due, once the response has been sent."""
        if "usage" not in g:  # A private site has rejected the request.
            return response
        if is_cleanup_due := _claim_daily_cleanup():
            cleanup = partial(maintenance.run_cleanup, get_database(), now_ms())
            response.call_on_close(partial(cleanup_task.trigger, cleanup))
        has_ended_game = request.method == "POST" and session.state and session.state.game.over
        if is_cleanup_due or has_ended_game:
            count_mistakes = partial(count_pending_mistakes, get_database(), g.usage.scheduler)
            response.call_on_close(partial(counting_task.trigger, count_mistakes))
        return response


def _claim_daily_cleanup() -> bool:
    """Return True at most once a day in each worker, for a request that sets the cookie."""
    last_cleanup_ms = current_app.extensions.get("last_upkeep", 0)
    if not session.needs_cookie or abs(now_ms() - last_cleanup_ms) < DAY_MS:
        return False
    current_app.extensions["last_upkeep"] = now_ms()
    return True


def count_pending_mistakes(database: Database, scheduler: CpuScheduler) -> None:
    """Empty the `recounts` queue, one game at a time."""
    while game_id := review_queue.find_pending_game(database):
        try:
            with share_cpu_with_requests(scheduler):
                mistake_count = review_queue.count_game_mistakes(database, game_id)
        except DatabaseUnavailableError:
            raise
        except Exception:  # A game that always fails must not block the queue.
            logger.exception("Counting the mistakes of game %s failed", game_id)
            mistake_count = None
        review_queue.store_mistake_count(database, game_id, mistake_count)
