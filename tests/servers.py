"""Real servers on loopback, started for a test or a benchmark and stopped after it."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import psutil
import psycopg
import pytest

ROOT = Path(__file__).parent.parent


def require_program(path, program_name):
    """Return `path`, or skip if it is None. In CI fail, since a skip would go unnoticed."""
    if not path:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{program_name} is not installed")
    return path


def wait_until(get_result, timeout_seconds=20):
    """Poll `get_result` until it returns a true value, and return that."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := get_result()):
        assert time.monotonic() < deadline, f"the condition is false after {timeout_seconds} s"
        time.sleep(0.01)
    return result


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class HttpClient:
    """A JSON client on one connection, with one cookie as "name=value"."""

    def __init__(self, port, cookie=None, token=None):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        self.cookie = cookie
        self.token = token

    def send(self, method, path, accept="application/json", **fields):
        headers = {"Accept": accept, "Content-Type": "application/x-www-form-urlencoded"}
        if self.cookie:
            headers["Cookie"] = self.cookie
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        self.connection.request(method, path, urlencode(fields).encode() or None, headers)
        response = self.connection.getresponse()
        body = response.read()
        if cookie := response.getheader("Set-Cookie"):
            self.cookie = cookie.partition(";")[0]
        return response.status, json.loads(body) if "json" in accept else body

    def send_ok(self, method, path, **fields):
        status, body = self.send(method, path, **fields)
        assert status == 200, body
        return body


class ServerProcess:
    """A server in a process group of its own, which listens on `port`."""

    def __init__(self, command, port, cwd=ROOT, **settings):
        self.port = port
        self.log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        environment = {f"MINESWEEPER_{name}": str(value) for name, value in settings.items()}
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env=os.environ | environment,
            stdout=self.log,
            stderr=self.log,
            start_new_session=True,
        )

    def __enter__(self):
        deadline = time.monotonic() + 30
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                HttpClient(self.port).send("GET", "/", accept="text/html")
                return self
            time.sleep(0.01)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.read_output()}")

    def __exit__(self, *_):
        self.kill()
        self.log.close()

    def kill(self):
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def read_output(self):
        self.log.seek(0)
        return self.log.read()


def start_gunicorn(database_url, *options, workers=2, port=None, module_name="app", **settings):
    port = port or find_free_port()
    command = [sys.executable, "-m", "gunicorn", "-b", f"127.0.0.1:{port}", "-w", str(workers)]
    command += [*options, f"{module_name}:create_app()"]
    return ServerProcess(command, port, DATABASE_URL=database_url, **settings)


def start_server_command(database_url, workers=2, python=sys.executable, **settings):
    """Run `minesweeper serve`."""
    port = find_free_port()
    command = [python, "-c", "from app.cli import main; main()", "serve"]
    command += [f"--port={port}", f"--workers={workers}"]
    return ServerProcess(command, port, DATABASE_URL=database_url, **settings)


class PostgresCluster:
    """A temporary cluster. Under root it runs as `nobody`, since PostgreSQL rejects root."""

    def __init__(self, durable=False):
        debian_directories = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        search_path = os.pathsep.join([*map(str, debian_directories), os.environ["PATH"]])
        initdb_path = require_program(shutil.which("initdb", path=search_path), "PostgreSQL")
        self.bin_directory = Path(initdb_path).parent
        self.user = "nobody" if os.geteuid() == 0 else None
        self.port = find_free_port()
        self.options = f"-p {self.port} -h 127.0.0.1 -k ''" + ("" if durable else " -F")
        self.database_names = (f"test_{number}" for number in count())

    def __enter__(self):
        self.directory = Path(tempfile.mkdtemp())
        if self.user:
            shutil.chown(self.directory, self.user)
        self._run_tool("initdb", "--auth=trust", "--username=postgres", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.directory)

    def start(self):
        self._run_tool("pg_ctl", "start", "-l", self.directory / "log", "-o", self.options)

    def stop(self):
        self._run_tool("pg_ctl", "stop", "-m", "fast")

    def read_pid(self):
        return int((self.directory / "data/postmaster.pid").read_text().split()[0])

    @contextmanager
    def suspend(self):
        """Suspend every process of the cluster: its sockets accept, but never respond."""
        main = psutil.Process(self.read_pid())
        main.suspend()
        suspended = [main]
        try:
            for child in main.children():
                with suppress(psutil.NoSuchProcess):
                    child.suspend()
                    suspended.append(child)
            yield
        finally:
            for process in reversed(suspended):
                process.resume()

    @contextmanager
    def create_database(self, template_url=None):
        """Yield the URL of an empty database, or of a copy of the one at `template_url`."""
        name = next(self.database_names)
        template_name = template_url.rpartition("/")[2] if template_url else "template1"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template_name}")
        yield self._build_url(name)
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _build_url(self, name):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._build_url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run_tool(self, tool, *arguments):
        command = [self.bin_directory / tool, "-D", self.directory / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.directory, check=True, capture_output=True)
