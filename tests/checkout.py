"""A temporary copy of the source, for tests that edit it as a contributor would."""

import shutil
import subprocess
import sys

from tests.servers import ROOT


def copy_source(output_directory):
    for name in ("app", "scripts", "static", "templates"):
        shutil.copytree(ROOT / name, output_directory / name)
    shutil.copy(ROOT / "pyproject.toml", output_directory)


def append_code(path, code):
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n\n{code}")


def run_module(directory, module, *arguments):
    """Run `python -m module` in `directory`, whose `app` shadows the installed one."""
    command = [sys.executable, "-m", module, *arguments]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=120)
