"""Workers stay within their descriptor limit, and share connections evenly."""

import resource
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest

from app.server.connections import raise_descriptor_limit
from tests.hosting.test_slow_clients import INCOMPLETE_REQUESTS
from tests.servers import ROOT, HttpClient, ServerProcess, find_free_port, wait_until

pytestmark = pytest.mark.slow

SERVE_ARGUMENTS = ["-c", "from app.cli import main; main()", "serve", "--port={port}"]
GUNICORN_ARGUMENTS = ["-m", "gunicorn", "--bind=127.0.0.1:{port}", "app:create_app()"]
KEEP_ALIVE_REQUEST = b"GET /manifest.webmanifest HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def stack():
    raise_descriptor_limit()  # for this process's client sockets
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start_server(stack, tmp_path):
    def start(arguments, *options, ulimit="-Sn 1024"):
        port = find_free_port()
        command = ["sh", "-c", f'ulimit {ulimit} && exec "$@"', "sh", sys.executable]
        command += [argument.format(port=port) for argument in (*arguments, *options)]
        return stack.enter_context(ServerProcess(command, port, DATA_DIR=tmp_path))

    return start


def open_connections(stack, server, payloads):
    clients = []
    for payload in payloads:
        clients.append(stack.enter_context(socket.create_connection(("127.0.0.1", server.port))))
        clients[-1].sendall(payload)
    return clients


def play_game(server):
    client = HttpClient(server.port)
    client.connection.timeout = 20  # less than the server's timeout for idle connections
    with closing(client.connection):
        client.send_ok("POST", "/new", preset="beginner")
        client.send_ok("POST", "/dig/0/0")


def get_workers(server):
    return psutil.Process(server.process.pid).children()


def count_connections(worker):
    return sum(entry.status == psutil.CONN_ESTABLISHED for entry in worker.net_connections())


@pytest.mark.parametrize(
    ("arguments", "payloads"),
    [
        (SERVE_ARGUMENTS, [b""]),
        (GUNICORN_ARGUMENTS, [KEEP_ALIVE_REQUEST]),
        (SERVE_ARGUMENTS, INCOMPLETE_REQUESTS),
    ],
    ids=["idle", "keep-alive", "incomplete"],
)
def test_a_worker_serves_with_more_connections_than_its_hard_limit(
    stack, start_server, arguments, payloads
):
    server = start_server(arguments, "--workers=1", ulimit="-n 1024")
    workers = get_workers(server)
    open_connections(stack, server, payloads * (1100 // len(payloads)))
    play_game(server)
    assert get_workers(server) == workers
    assert "Too many open files" not in server.read_output()


@pytest.mark.parametrize(
    "arguments", [SERVE_ARGUMENTS, GUNICORN_ARGUMENTS], ids=["serve", "gunicorn"]
)
def test_a_worker_raises_its_soft_limit_and_keeps_every_connection(stack, start_server, arguments):
    server = start_server(arguments, "--workers=1")
    [worker] = get_workers(server)
    open_connections(stack, server, [b""] * 1100)
    play_game(server)
    assert count_connections(worker) >= 1100


def test_incomplete_requests_cannot_occupy_every_thread(stack, start_server):
    server = start_server(GUNICORN_ARGUMENTS, "--threads=40")
    open_connections(stack, server, [b"GET / HT"] * 60)
    play_game(server)


def test_a_worker_survives_when_accept_runs_out_of_descriptors(stack, start_server):
    server = start_server(SERVE_ARGUMENTS, "--workers=1")
    [worker] = get_workers(server)
    limits = worker.rlimit(resource.RLIMIT_NOFILE)
    worker.rlimit(resource.RLIMIT_NOFILE, (worker.num_fds() + 10, limits[1]))
    open_connections(stack, server, [b""] * 30)
    wait_until(lambda: "Too many open files" in server.read_output())
    worker.rlimit(resource.RLIMIT_NOFILE, limits)
    play_game(server)
    assert get_workers(server) == [worker]


@pytest.mark.parametrize(
    "arguments", [SERVE_ARGUMENTS, GUNICORN_ARGUMENTS], ids=["serve", "gunicorn"]
)
def test_workers_balance_connections_and_skip_a_suspended_worker(stack, start_server, arguments):
    server = start_server(arguments, "--workers=2")
    wait_until(lambda: len(get_workers(server)) == 2)
    workers = get_workers(server)
    with ExitStack() as probes:

        def is_every_worker_accepting():
            open_connections(probes, server, [b""])
            return all(map(count_connections, workers))

        wait_until(is_every_worker_accepting)
        workers[0].suspend()
        expected_count = count_connections(workers[1]) + 50
        open_connections(probes, server, [b""] * 50)
        wait_until(lambda: count_connections(workers[1]) >= expected_count)
        workers[0].resume()
    wait_until(lambda: sum(map(count_connections, workers)) == 0)

    open_connections(stack, server, [b""] * 200)
    wait_until(lambda: sum(map(count_connections, workers)) == 200)
    assert min(map(count_connections, workers)) >= 80


def test_a_second_server_on_the_same_port_fails(start_server, tmp_path, monkeypatch):
    server = start_server(SERVE_ARGUMENTS, "--workers=1")
    monkeypatch.setenv("MINESWEEPER_DATA_DIR", str(tmp_path / "second"))
    command = [sys.executable, *(argument.format(port=server.port) for argument in SERVE_ARGUMENTS)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=30)
    assert result.returncode == 1
    assert "Connection in use" in result.stderr
