"""How waitress runs the game on Windows, where gunicorn cannot."""

import logging

import waitress
from flask import Flask

from app.server import IDLE_TIMEOUT_SECONDS, MAX_BODY_BYTES, start_worker


def run_server(app: Flask, address: str) -> None:
    start_worker(app)
    logging.basicConfig(level=logging.INFO)  # so that waitress logs its address
    waitress.serve(
        app,
        listen=address,
        threads=100,  # so that requests in the CPU scheduler's queue do not block moves
        connection_limit=500,  # On Windows, `select` handles at most 512 sockets.
        channel_timeout=IDLE_TIMEOUT_SECONDS,
        max_request_body_size=MAX_BODY_BYTES,
        clear_untrusted_proxy_headers=False,  # PROXY_COUNT determines the trusted proxies.
    )
