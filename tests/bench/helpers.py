"""Run `minesweeper bench` in a subprocess, as its users do."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from tests.servers import ROOT

# With -P, as with the installed script, the current directory is not on `sys.path`.
COMMAND = [sys.executable, "-P", "-c", "from app.cli import main; main()", "bench"]


@contextmanager
def start_bench(directory, arguments, package_directory=ROOT):
    environment = {
        "PYTHONPATH": str(package_directory),
        "MINESWEEPER_DATA_DIR": str(directory / "data"),
    }
    process = subprocess.Popen(
        [*COMMAND, *arguments.split()],
        cwd=directory,
        env=os.environ | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        # A background job of a shell ignores SIGINT, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def run_bench(directory, arguments, expected_exit_code=0, stdin_text="", **options):
    """Return stdout and stderr."""
    with start_bench(directory, arguments, **options) as process:
        stdout, stderr = process.communicate(stdin_text, timeout=120)
    assert process.returncode == expected_exit_code, stderr
    return stdout, stderr


def read_report(directory, arguments, **options):
    return json.loads(run_bench(directory, f"{arguments} --json", **options)[0])
