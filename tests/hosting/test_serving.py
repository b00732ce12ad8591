"""Each documented way to run the game."""

import re
import subprocess
import sys
import zipfile

import pytest

from app import config
from app.storage.database import build_default_url
from tests.servers import ROOT, HttpClient, ServerProcess, find_free_port, start_gunicorn

pytestmark = pytest.mark.slow


def start_flask_server(data_directory):
    port = find_free_port()
    return ServerProcess(
        [sys.executable, "-m", "flask", "run", "-p", str(port)], port, DATA_DIR=data_directory
    )


def start_gunicorn_with_access_log(data_directory):
    return start_gunicorn(build_default_url(data_directory), "--access-logfile", "-", workers=1)


@pytest.mark.parametrize("start_server", [start_flask_server, start_gunicorn_with_access_log])
def test_a_checkout_serves_and_logs_no_secret(tmp_path, start_server):
    with start_server(tmp_path) as server:
        client = HttpClient(server.port)
        key = client.send_ok("POST", "/player/recovery")["link"].partition("key=")[2]
        client.send_ok("GET", f"/recover?key={key}")
        client.send_ok("GET", "/healthz")
        log = server.read_output()
    assert "/recover?key=hidden" in log
    assert key not in log
    assert client.cookie.partition("=")[2] not in log


def test_the_wheel_runs_standalone_with_the_user_data_directory(tmp_path, monkeypatch):
    build_command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build_command, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    port = find_free_port()
    command = [sys.executable, "-c", "from app.cli import main; main()", "serve", f"--port={port}"]
    with ServerProcess(command, port, cwd=tmp_path / "installed") as server:
        client = HttpClient(port)
        client.send_ok("POST", "/new", preset="beginner")
        client.cookie += "; language=zh-Hant"
        assert "插旗" in client.send_ok("POST", "/flag/0/0", accept="text/html").decode()
        assert f"http://127.0.0.1:{port}" in server.read_output()
    assert list((tmp_path / "home").rglob("minesweeper.db"))


WINDOWS_SIMULATION_SCRIPT = """
import mimetypes, platform, sys
platform.system = lambda: "Windows"
sys.modules["gunicorn"] = None
mimetypes.add_type("text/plain", ".js")  # a common value in the Windows registry
from app.cli import main
main()
"""


def test_windows_needs_no_gunicorn_and_ignores_the_registry_mime_type_for_js(tmp_path):
    port = find_free_port()
    command = [sys.executable, "-c", WINDOWS_SIMULATION_SCRIPT, "serve", f"--port={port}"]
    with ServerProcess(command, port, DATA_DIR=tmp_path):
        client = HttpClient(port)
        client.send_ok("POST", "/new", preset="beginner")
        page = client.send_ok("POST", "/flag/0/0", accept="text/html").decode()
        client.connection.request("HEAD", re.search(r"/static/[\w/]+\.js", page)[0])
        assert "javascript" in client.connection.getresponse().getheader("Content-Type")


def test_settings_load_from_the_environment_and_an_invalid_one_is_reported(monkeypatch):
    assert config.load_config()["DATABASE_URL"] == build_default_url(ROOT / "instance")
    monkeypatch.setenv("MINESWEEPER_RATELIMIT_ENABLED", "False")
    monkeypatch.setenv("MINESWEEPER_PROXY_COUNT", "2")
    settings = config.load_config({"PROXY_COUNT": 1})
    assert (settings["RATELIMIT_ENABLED"], settings["PROXY_COUNT"]) == (False, 1)
    monkeypatch.setenv("MINESWEEPER_PROXY_COUNT", "yes")
    with pytest.raises(config.ConfigurationError, match="PROXY_COUNT"):
        config.load_config()


@pytest.mark.parametrize(("options", "expected_count"), [(("--config=/dev/null",), 1), ((), 0)])
def test_only_gunicorns_sync_worker_is_warned_about(tmp_path, options, expected_count):
    with start_gunicorn(build_default_url(tmp_path), *options, workers=1) as server:
        HttpClient(server.port).send_ok("GET", "/healthz")
        assert server.read_output().count("one idle connection can block") == expected_count
