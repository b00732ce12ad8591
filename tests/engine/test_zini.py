from random import Random

import ms_toollib
import pytest

from app.engine import PRESETS, Setup
from app.engine.layout import generate_random_layout
from app.engine.zini import compute_zini
from tests.boards import parse_layout


def test_chords_are_used_only_where_they_save_clicks():
    assert compute_zini(parse_layout("*.* ... *.*")) == 5
    assert (
        compute_zini(parse_layout("... .*. ...")) == 5
    )  # a dig, a flag, two chords and a dig, for 3BV 8


@pytest.mark.parametrize(
    "setup", [*PRESETS.values(), Setup(1, 30, 5), Setup(9, 7, 20), Setup(40, 50, 150)], ids=str
)
def test_zini_matches_ms_toollib(setup):
    rng = Random(1)
    for _ in range(20_000 // max(setup.grid.size, 200)):
        layout = generate_random_layout(setup, rng)
        board = [
            [-1 if mark == "*" else layout.get_number(x, y) for y, mark in enumerate(line)]
            for x, line in enumerate(str(layout).split())
        ]
        assert compute_zini(layout) == ms_toollib.cal_zini(board), str(layout)


def test_zini_is_none_above_the_cell_limit():
    assert compute_zini(generate_random_layout(Setup(255, 255, 9000), Random(1))) is None
