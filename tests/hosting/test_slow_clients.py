"""A client that stalls at any point of a request does not block other clients."""

import socket
import sys
from contextlib import ExitStack

import pytest

from app.storage.database import build_default_url
from tests.servers import (
    HttpClient,
    ServerProcess,
    find_free_port,
    start_gunicorn,
    start_server_command,
)

pytestmark = pytest.mark.slow

INCOMPLETE_UPLOAD = (
    b"POST /import HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n"
    b"Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
)
INCOMPLETE_REQUESTS = (
    b"",
    b"GET / HTTP/1.1\r\nHost: loc",
    INCOMPLETE_UPLOAD,
    b"GET /nowhere HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",  # never closed
)


@pytest.mark.parametrize("start_server", [start_server_command, start_gunicorn])
def test_incomplete_requests_do_not_block_a_game(tmp_path, start_server):
    with start_server(build_default_url(tmp_path), workers=1) as server, ExitStack() as connections:
        for payload in INCOMPLETE_REQUESTS * 40:
            connections.enter_context(socket.create_connection(("127.0.0.1", server.port))).send(
                payload
            )
        client = HttpClient(server.port)
        client.send_ok("POST", "/new", preset="beginner")
        for move_index in range(20):
            client.send_ok("POST", "/flag/0/0", move=move_index)


def test_a_stalled_upload_times_out(tmp_path):
    port = find_free_port()
    script = (
        "import app.server; app.server.IDLE_TIMEOUT_SECONDS = 1; from app.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "serve", f"--port={port}", "--workers=1"]
    with (
        ServerProcess(command, port, DATA_DIR=tmp_path) as server,
        socket.create_connection(("127.0.0.1", port), timeout=20) as client,
    ):
        client.send(INCOMPLETE_UPLOAD)
        assert client.recv(100).startswith(b"HTTP/1.1 400")
        assert "Traceback" not in server.read_output()


def test_the_client_can_read_the_413_response_to_an_oversized_body(tmp_path):
    with start_server_command(build_default_url(tmp_path), workers=1) as server:
        status, body = HttpClient(server.port).send("POST", "/import", board="x" * 20_000_000)
    assert (status, "2 MB" in body["error"]) == (413, True)


@pytest.mark.parametrize("accept", ["application/json", "text/html"])
def test_a_truncated_body_is_rejected(tmp_path, accept):
    framings = [
        "Content-Length: 14\r\n\r\n",
        "Content-Length: 200000\r\n\r\n",
        "Transfer-Encoding: chunked\r\n\r\ne\r\n",
    ]
    head = (
        f"POST /player HTTP/1.1\r\nHost: localhost\r\nAccept: {accept}\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n"
    )
    with start_server_command(build_default_url(tmp_path), workers=1) as server:
        for framing in framings:
            with socket.create_connection(("127.0.0.1", server.port), timeout=20) as client:
                client.sendall(f"{head}{framing}name=Alex".encode())
                client.shutdown(socket.SHUT_WR)
                assert client.recv(100).startswith(b"HTTP/1.1 400"), framing
