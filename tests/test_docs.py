"""Links in the docs resolve, and each Python example runs, as a doctest or as a file."""

import re

import pytest

from tests.checkout import append_code, copy_source, run_module
from tests.servers import ROOT

MANUAL_PATHS = {*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")}
RELATIVE_LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
TUTORIAL_PATH = ROOT / "docs/tutorial.md"
BOTS_PATH = ROOT / "docs/bots.md"  # tests/bench/test_documented_bots.py runs its examples.


def list_python_examples(path):
    return re.findall(r"^ *```py\w*\n(.*?)^ *```", path.read_text("utf-8"), re.M | re.S)


def test_every_example_outside_the_tutorials_is_a_doctest():
    for path in MANUAL_PATHS - {TUTORIAL_PATH, BOTS_PATH}:
        for example in list_python_examples(path):
            assert example.lstrip().startswith(">>> "), f"{path.name}:\n{example}"


@pytest.mark.slow
def test_each_step_of_the_tutorial_has_the_stated_result(tmp_path):
    copy_source(tmp_path)
    summaries = ["2 passed", "2 failed, 2 passed", "4 passed"]
    for example, summary in zip(list_python_examples(TUTORIAL_PATH), summaries, strict=True):
        path_comment, _, code = example.partition("\n")
        append_code(tmp_path / path_comment.removeprefix("# "), code)
        result = run_module(tmp_path, "pytest", "-q", "-n0", "tests/test_first_game.py")
        assert f"\n{summary} in " in result.stdout, result.stdout + result.stderr


def list_anchors(path):
    """Return the ids that GitHub gives to the headings of a Markdown file."""
    headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_relative_link_resolves():
    for path in MANUAL_PATHS:
        for file_name, anchor in RELATIVE_LINK.findall(path.read_text("utf-8")):
            target = path.parent / file_name if file_name else path
            assert target.exists(), f"{path.name} links to {file_name}"
            assert not anchor or anchor in list_anchors(target), f"{path.name} links to #{anchor}"
