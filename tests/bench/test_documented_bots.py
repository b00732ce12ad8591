"""The two programs in docs/bots.md."""

import re
import subprocess
import sys
import zipfile

import pytest

from app.storage.database import build_default_url
from tests.bench.helpers import run_bench
from tests.servers import ROOT, HttpClient, start_gunicorn
from tests.test_docs import BOTS_PATH, list_python_examples

pytestmark = pytest.mark.slow


@pytest.fixture
def directory(tmp_path):
    for example in list_python_examples(BOTS_PATH):
        (tmp_path / example.partition("\n")[0].removeprefix("# ")).write_text(example)
    return tmp_path


def test_the_bench_command_from_a_wheel_prints_the_documented_result(directory):
    build_command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", directory]
    subprocess.run(build_command, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(directory.glob("*.whl"))) as wheel:
        wheel.extractall(directory / "installed")
    page = BOTS_PATH.read_text("utf-8")
    arguments, expected = re.search(r"\$ minesweeper bench (.*?)\n(.*?)```", page, re.S).groups()
    stdout, _ = run_bench(directory, arguments, package_directory=directory / "installed")
    # The last two lines change whenever the built-in solver is tuned.
    assert stdout.splitlines()[:2] == expected.splitlines()[:2]
    assert re.sub(r"\d+", "0", stdout) == re.sub(r"\d+", "0", expected)


def test_the_http_bot_finishes_its_games(directory):
    with start_gunicorn(build_default_url(directory), workers=1) as server:
        site_url = f"http://127.0.0.1:{server.port}"
        command = [sys.executable, "play_online.py", site_url]
        result = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stderr
        lines = result.stdout.splitlines()
        assert len(lines) == 5
        for status, url in map(str.split, lines):
            game = HttpClient(server.port).send_ok("GET", url.removeprefix(site_url))
            assert game["status"] == status
