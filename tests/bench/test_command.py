"""`minesweeper bench`, with real worker processes."""

import json
import os
import signal
from math import sqrt

import psutil
import pytest
from click.testing import CliRunner

from app.cli import main
from tests.bench.helpers import read_report, run_bench, start_bench
from tests.game_client import JSON_HEADERS
from tests.servers import wait_until

SMALL_RUN = "--rows 3 --cols 4 --mines 3 --mode tournament --seed 7"
BOT_SOURCE = """
import os, pathlib, random, signal, time

print("imported")

def guess(position):
    print("printed")
    os.write(1, b"written")
    return random.choice(position.grid.list_cells(position.covered))

def fail_on_a_three(position):
    if position.get_number(0, 0) == 3:
        raise ValueError("a three")
    return guess(position)

def exit_process(position):
    os._exit(0)

def kill_process(position):
    os.kill(os.getpid(), signal.SIGKILL)

def debug(position):
    breakpoint()
    return position.grid.list_cells(position.covered)

def hang(position):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(600)
"""


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "bot.py").write_text(BOT_SOURCE)
    return tmp_path


@pytest.mark.slow
def test_the_report_and_the_saved_losses_do_not_depend_on_the_process_count(directory):
    arguments = f"bot:guess {SMALL_RUN} --games 100 --compare --max-saved 3"
    report = read_report(directory, f"{arguments} --processes 1 --save-losses one")
    assert report == read_report(directory, f"{arguments} --processes 3 --save-losses three")
    saved_names = {path.name for path in directory.glob("one/*")}
    assert saved_names == {path.name for path in directory.glob("three/*")}
    assert len(saved_names) == 3
    assert report["games"] == 100
    assert 0 < report["wins"] < report["builtin"]["wins"]
    win_rate = report["wins"] / 100
    assert report["win_rate"] == win_rate
    assert report["standard_error"] == pytest.approx(sqrt(win_rate * (1 - win_rate) / 100))
    assert report["difference"]["value"] == pytest.approx(win_rate - report["builtin"]["win_rate"])
    assert report["builtin"].items() <= read_report(directory, f"{SMALL_RUN} --games 100").items()
    assert not (directory / "data").exists()


@pytest.mark.slow
def test_a_saved_loss_opens_for_review_and_can_be_played_again(directory, player):
    run_bench(directory, f"bot:guess {SMALL_RUN} --games 5 --save-losses a/b")
    path = max((directory / "a/b").iterdir())
    with path.open("rb") as file:
        game = player.client.post("/import", data={"file": file}, headers=JSON_HEADERS).json
    assert (game["status"], game["mode"]) == ("lost", "tournament")
    assert game["review"][-1]["risk"] > 0
    game_number = path.stem.removeprefix("seed-7-game-")
    stdout, _ = run_bench(directory, f"bot:guess {SMALL_RUN} --game {game_number}")
    assert stdout.splitlines()[:3] == game["grid"]
    assert "won 0 of 1" in stdout


@pytest.mark.slow
def test_the_options_that_an_error_names_reproduce_it(directory):
    stdout, stderr = run_bench(directory, f"bot:fail_on_a_three {SMALL_RUN} --games 9000", 1)
    message = stderr[stderr.index("Error: In game") :]
    assert not stdout
    assert 'raise ValueError("a three")' in message
    options = message.rpartition("add: ")[2]
    assert run_bench(directory, f"bot:fail_on_a_three {SMALL_RUN} {options}", 1)[1].endswith(
        message
    )


def test_a_single_game_can_be_debugged(directory):
    arguments = "bot:debug --seed 7 --game 3 --json"
    stdout, stderr = run_bench(directory, arguments, stdin_text="p position.mines\nc\n")
    assert "(Pdb) 99" in stderr
    assert json.loads(stdout)["games"] == 1


@pytest.mark.parametrize(
    ("solver_name", "expected_text"),
    [
        ("bot:exit_process", "In game 1 of seed 7, the solver's process ended with exit code 0."),
        ("bot:kill_process", "In game 1 of seed 7, the solver's process ended with signal 9"),
        ("absent.bot:guess", "There is no module 'absent.bot' in"),
        ("broken:guess", "    import absent\nModuleNotFoundError: No module named 'absent'"),
        ("bot:absent", "There is no 'absent' in <module 'bot' from"),
        ("app:guess", "Rename app.py: its name is taken by <module 'app' from"),
        ("bot:os", "bot:os is not a function"),
    ],
)
def test_a_solver_that_cannot_run_is_reported(directory, solver_name, expected_text):
    (directory / "broken.py").write_text("import absent")
    (directory / "app.py").write_text(BOT_SOURCE)
    stdout, stderr = run_bench(directory, f"{solver_name} --seed 7 --processes 1", 1)
    assert expected_text in stderr
    assert not stdout


@pytest.mark.slow
@pytest.mark.parametrize("is_ctrl_c", [True, False])
def test_workers_end_with_the_command_even_if_the_solver_hangs(directory, is_ctrl_c):
    with start_bench(directory, "bot:hang --seed 7 --processes 2") as process:
        wait_until(lambda: len(list(directory.glob("*.pid"))) == 2, timeout_seconds=60)
        workers = [psutil.Process(int(path.stem)) for path in directory.glob("*.pid")]
        if is_ctrl_c:
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        _, stderr = process.communicate(timeout=30)  # It waits for the workers to close stderr.
    assert "Traceback" not in stderr
    if is_ctrl_c:
        assert process.returncode == 130
        assert "Games of seed 7 in progress: 1, 2" in stderr
        assert not any(worker.is_running() for worker in workers)


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ("bot.py", "must be like my_bot:choose_cell"),
        ("bot.py:guess", "must be like my_bot:choose_cell"),
        ("--first 3", "must be a row and a column"),
        ("--first 16,0", "whose last cell is 15,29"),
        ("--rows 9 --cols 9", "all of --rows, --cols and --mines"),
        ("--preset expert --rows 9 --cols 9 --mines 9", "either --preset"),
        ("--rows 9 --cols 9 --mines 27", "takes 1 to 26 mines"),
        ("--rows 200 --cols 200 --mines 9 --mode no-guess --first 0,0", "at most 10000 cells"),
        ("--level easy", "--level needs --mode no-guess"),
        ("--game 3", "--game needs the --seed"),
        ("--games 0", "--games"),
    ],
)
def test_invalid_options_are_rejected_with_the_reason(arguments, expected_text):
    result = CliRunner().invoke(main, ["bench", *arguments.split()])
    assert result.exit_code == 2
    assert expected_text in result.output


def test_a_first_dig_without_a_no_guess_layout_is_reported(directory):
    arguments = "--rows 3 --cols 3 --mines 2 --mode no-guess --first 1,1"
    assert "no layout could be generated: No board" in run_bench(directory, arguments, 1)[1]
