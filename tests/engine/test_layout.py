from collections import Counter
from random import Random

import pytest

from app.engine import Setup
from app.engine.errors import MinesOutOfRangeError, SideOutOfRangeError
from app.engine.layout import generate_random_layout


@pytest.mark.parametrize(
    ("rows", "cols", "max_mines"), [(9, 9, 26), (10, 10, 33), (1, 6, 1), (50, 3, 50)]
)
def test_mines_stay_below_the_limit(rows, cols, max_mines):
    Setup(rows, cols, max_mines)
    for mines in (0, max_mines + 1):
        with pytest.raises(MinesOutOfRangeError):
            Setup(rows, cols, mines)


@pytest.mark.parametrize(("rows", "cols"), [(0, 9), (9, 256)])
def test_sides_are_bounded(rows, cols):
    with pytest.raises(SideOutOfRangeError):
        Setup(rows, cols, 1)


def test_layouts_that_avoid_the_first_dig_are_uniformly_distributed():
    rng, setup = Random(1), Setup(3, 3, 2)
    layout_counts = Counter(str(generate_random_layout(setup, rng, (0, 0))) for _ in range(5000))
    assert len(layout_counts) == 10  # two of the five cells outside the corner
    assert all(layout[:2] == layout[4:6] == ".." for layout in layout_counts)
    assert all(420 < count < 580 for count in layout_counts.values())


def test_only_the_first_cell_is_excluded_if_candidates_are_too_few():
    rng, setup = Random(1), Setup(3, 3, 2)
    mined = {
        cell
        for _ in range(200)
        for cell in setup.grid.list_cells(generate_random_layout(setup, rng, (1, 1)).mines)
    }
    assert mined == {(x, y) for x in range(3) for y in range(3)} - {(1, 1)}
