"""A reader can follow an ordinary dig, because it runs code in a bounded number of files."""

import sys
from pathlib import Path
from random import Random

import pytest

from tests.game_client import list_winning_moves
from tests.servers import ROOT

MAX_FILE_COUNT = 45


def list_executed_files(function):
    """Call `function`, and return its result and the files under app/ in which it ran code."""
    filenames = set()
    previous_profiler = sys.getprofile()
    sys.setprofile(lambda frame, _event, _argument: filenames.add(frame.f_code.co_filename))
    try:
        result = function()
    finally:
        sys.setprofile(previous_profiler)
    paths = [path for path in map(Path, filenames) if path.is_relative_to(ROOT / "app")]
    return result, sorted(path.relative_to(ROOT).as_posix() for path in paths)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_an_html_dig_runs_code_in_a_bounded_number_of_files(player, monkeypatch):
    monkeypatch.setattr("app.services.game_factory.rng", Random(1))
    game = player.start_game()
    warm_up_move, measured_move, *_ = list_winning_moves(player.load_stored_game())
    player.client.post(f"/{warm_up_move}")
    fields = {"game": game["id"], "move": game["moves"] + 1}

    response, files = list_executed_files(
        lambda: player.client.post(f"/{measured_move}", data=fields)
    )

    assert (response.status_code, response.mimetype) == (200, "text/html")
    assert {"app/web/game/routes.py", "app/engine/game.py"} <= set(files)
    assert len(files) <= MAX_FILE_COUNT, "\n".join(files)
