"""Prometheus metrics. Only a site with METRICS_TOKEN imports this module.

Each worker counts its requests in memory-mapped files, in prometheus-client's multiprocess mode,
and a scrape sums the files. They are named after a slot and not a process id: a new worker takes
the slot of a dead one and continues its counts, so restarts neither lose counts nor add files.
"""

import logging
import os
import struct
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from filelock import BaseFileLock, FileLock, Timeout
from flask import Flask, has_request_context, request
from prometheus_client import CollectorRegistry, Counter, Histogram, make_wsgi_app, values
from prometheus_client.multiprocess import MultiProcessCollector

from app.config import create_setting_directory
from app.storage.database import Database
from app.storage.site import get_or_create_site_id
from app.web.core.load_shedding import QUEUE_DELAY_KEY
from app.web.system.site_metrics import SiteCollector

_BUCKETS_SECONDS = (0.0025, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10)
logger = logging.getLogger(__name__)


def init_app(app: Flask, database: Database) -> None:
    """Call this last, so that requests that are shed are counted too."""
    with closing(database):  # A forked worker must not inherit a connection.
        site_id = get_or_create_site_id(database)
    directory = Path(app.config["DATA_DIR"], f"metrics-{site_id}")  # Sites may share a DATA_DIR.
    create_setting_directory(directory, "METRICS_TOKEN")
    _delete_corrupt_files(directory)
    registry = CollectorRegistry()
    MultiProcessCollector(registry, str(directory))  # type: ignore[no-untyped-call]
    registry.register(SiteCollector(database, app.config["BACKUP_DIR"], site_id))
    app.extensions["metrics_app"] = make_wsgi_app(registry, disable_compression=True)
    app.wsgi_app = _MetricsMiddleware(app.wsgi_app, directory)  # type: ignore[method-assign]


class _WorkerMetrics:
    """One process's instruments. Every label has a fixed set of values."""

    def __init__(self, directory: Path) -> None:
        self.pid = os.getpid()
        slot, self._slot_lock = _acquire_slot(directory)
        # The library takes both from globals, which it would otherwise set when it is imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(directory)
        values.ValueClass = values.MultiProcessValue(lambda: slot)  # type: ignore[no-untyped-call]
        self._requests = Counter(
            "minesweeper_http_requests",
            "Requests, by Flask endpoint and HTTP status.",
            ("endpoint", "status"),
            registry=None,
        )
        self._durations = Histogram(
            "minesweeper_http_request_duration_seconds",
            "Time from the start of a request to its response's headers.",
            ("endpoint",),
            registry=None,
            buckets=_BUCKETS_SECONDS,
        )
        self._queue_delays = Histogram(
            "minesweeper_http_queue_delay_seconds",
            "Time that a request waited for a thread.",
            registry=None,
            buckets=_BUCKETS_SECONDS,
        )

    def record_request(self, environ: WSGIEnvironment, status: str, seconds: float) -> None:
        endpoint = (request.endpoint or "unmatched") if has_request_context() else "shed"
        self._requests.labels(endpoint, status).inc()
        self._durations.labels(endpoint).observe(seconds)
        if QUEUE_DELAY_KEY in environ:
            self._queue_delays.observe(environ[QUEUE_DELAY_KEY])


class _MetricsMiddleware:
    def __init__(self, application: WSGIApplication, directory: Path) -> None:
        self._application = application
        self._directory = directory
        self._metrics: _WorkerMetrics | None = None
        self._lock = Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started_at = perf_counter()

        def record_and_start_response(status: str, *args: Any) -> Any:
            seconds = perf_counter() - started_at
            try:
                self._get_metrics().record_request(environ, status[:3], seconds)
            except OSError as error:  # The request has taken effect, so it must not fail now.
                logger.warning("Cannot write metrics to %s: %s", self._directory, error)
            return start_response(status, *args)

        return self._application(environ, record_and_start_response)

    def _get_metrics(self) -> _WorkerMetrics:
        """Create the instruments on first use, which under gunicorn is after the fork."""
        with self._lock:
            if self._metrics is None or self._metrics.pid != os.getpid():
                self._metrics = _WorkerMetrics(self._directory)
            return self._metrics


def _delete_corrupt_files(directory: Path) -> None:
    """The files are never synced, so a power failure can leave one that fails every request."""
    with FileLock(directory / "start.lock"):  # Workers that are not preloaded start together.
        for path in directory.glob("*.db"):
            try:
                MultiProcessCollector.merge([str(path)])  # type: ignore[no-untyped-call]
            except (RuntimeError, ValueError, struct.error) as error:
                logger.warning("Deleting the corrupt metrics file %s: %s", path, error)
                path.unlink()


def _acquire_slot(directory: Path) -> tuple[int, BaseFileLock]:
    """Return the lowest free slot and its lock, which the system releases if the process dies."""
    slot = 0
    while True:
        lock = FileLock(directory / f"{slot}.lock", timeout=0, thread_local=False)
        with suppress(Timeout):
            lock.acquire()
            return slot, lock
        slot += 1
