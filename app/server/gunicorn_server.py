"""How gunicorn runs the game, under `minesweeper serve` and under `gunicorn` in a checkout."""

from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from app.server import IDLE_TIMEOUT_SECONDS, MAX_CONNECTIONS, start_worker

OPTIONS: dict[str, Any] = {
    "worker_class": "app.server.worker.Worker",
    "threads": MAX_CONNECTIONS,  # an upper bound: `Worker` limits how many run concurrently
    "worker_connections": 2 * MAX_CONNECTIONS,  # Idle connections need no thread.
    "keepalive": IDLE_TIMEOUT_SECONDS,
    "forwarded_allow_ips": "",  # The PROXY_COUNT setting alone determines the trusted proxies.
    "control_socket_disable": True,  # It is unused, and needs a writable home directory.
    "post_worker_init": lambda worker: start_worker(worker.app.wsgi()),
}


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, **options: Any) -> None:
        self._app = app
        self._options = OPTIONS | options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app
