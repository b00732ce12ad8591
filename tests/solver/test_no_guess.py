from collections import Counter
from itertools import product
from random import Random, SystemRandom
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.engine import PRESETS, Grid, Setup
from app.engine.errors import OutsideBoardError
from app.engine.layout import generate_random_layout, sample_cells
from app.engine.setup import compute_max_mines
from app.solver.no_guess import (
    NoGuessImpossible,
    NoLayoutFromHere,
    TooLargeForNoGuessError,
    no_guess_layout,
    workable_start,
)
from app.solver.no_guess.solvability import SolvabilityCheck, has_fifty_fifty
from tests.solver.reference_solver import (
    find_solvable_layouts,
    get_mine_cells,
    get_neighbours,
    is_solvable_by_local_rules,
    list_layouts,
)


def assert_generates_solvable_layout(setup, first_dig, rng):
    mines = get_mine_cells(no_guess_layout(setup, first_dig, rng))
    assert len(mines) == setup.mines
    assert not mines & get_neighbours(first_dig, setup.rows, setup.cols)
    assert is_solvable_by_local_rules(setup.rows, setup.cols, mines, first_dig)


def assert_uniform(counts, outcomes):
    """Apply a chi-squared test for uniformity, with a tolerance of four standard deviations."""
    assert counts.keys() == set(outcomes)
    expected, degrees_of_freedom = counts.total() / len(counts), len(counts) - 1
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert chi_squared < degrees_of_freedom + 4 * (2 * degrees_of_freedom) ** 0.5


@st.composite
def setups_with_first_dig(draw):
    rows, cols = draw(st.integers(3, 20)), draw(st.integers(4, 20))
    if draw(st.booleans()):
        rows, cols = cols, rows
    max_mine_count = compute_max_mines(rows, cols)
    setup = Setup(rows, cols, draw(st.just(max_mine_count) | st.integers(1, max_mine_count)))
    return setup, (draw(st.integers(0, rows - 1)), draw(st.integers(0, cols - 1)))


@given(setups_with_first_dig(), st.integers())
def test_a_layout_is_solvable_from_any_first_dig(case, seed):
    assert_generates_solvable_layout(*case, Random(seed))


@pytest.mark.parametrize("setup", PRESETS.values())
def test_preset_layouts_are_solvable_with_system_random(setup):
    assert_generates_solvable_layout(setup, (0, 0), SystemRandom())


@pytest.mark.parametrize(
    ("rows", "cols"), [(100, 100), (39, 255), (3, 255), (255, 3), (255, 4), (1, 255), (254, 2)]
)
def test_extreme_shapes_are_solvable_at_maximum_density(rows, cols):
    mines = compute_max_mines(rows, cols) // 2 * 2 if cols == 2 else compute_max_mines(rows, cols)
    assert_generates_solvable_layout(Setup(rows, cols, mines), (rows // 3, cols - 1), Random(1))


@pytest.mark.parametrize(
    ("rows", "cols"),
    [
        (1, 6),
        (1, 9),
        (13, 1),
        (2, 3),
        (2, 4),
        (5, 2),
        (2, 6),
        (2, 9),
        (3, 3),
        (3, 4),
        (5, 3),
        (4, 4),
    ],
)
def test_a_small_board_is_rejected_only_if_no_layout_exists(rows, cols):
    rng = Random(1)
    for mine_count, x, y in product(
        range(1, compute_max_mines(rows, cols) + 1), range(rows), range(cols)
    ):
        setup, first_dig = Setup(rows, cols, mine_count), (x, y)
        if solvable := find_solvable_layouts(rows, cols, mine_count, first_dig):
            for _ in range(10):
                assert get_mine_cells(no_guess_layout(setup, first_dig, rng)) in solvable
        else:
            with pytest.raises(NoLayoutFromHere) as exc_info:
                no_guess_layout(setup, first_dig, rng)
            assert exc_info.value.cell == first_dig
            assert find_solvable_layouts(rows, cols, mine_count, workable_start(setup))


def test_two_rows_with_seven_mines_are_rejected():
    assert not find_solvable_layouts(2, 12, 7, (0, 5))
    with pytest.raises(NoGuessImpossible):
        workable_start(Setup(2, 12, 7))
    with pytest.raises(NoGuessImpossible):
        no_guess_layout(Setup(2, 12, 7), (0, 5), Random(1))


def test_the_suggested_start_is_the_centre():
    assert workable_start(PRESETS["expert"]) == (8, 15)


def test_more_than_ten_thousand_cells_are_rejected():
    with pytest.raises(TooLargeForNoGuessError) as exc_info:
        workable_start(Setup(100, 101, 10))
    assert exc_info.value.max_cells == 10_000
    with pytest.raises(TooLargeForNoGuessError):
        no_guess_layout(Setup(100, 101, 10), (0, 0), Random(1))


def test_a_first_dig_outside_the_board_is_rejected():
    with pytest.raises(OutsideBoardError):
        no_guess_layout(Setup(1, 9, 2), (0, -1), Random(1))


@pytest.mark.parametrize("setup", [Setup(8, 3, 6), Setup(3, 8, 6), Setup(9, 9, 18)])
def test_the_solvability_check_agrees_with_the_reference_solver(setup):
    rng, grid, first_dig = Random(1), setup.grid, (1, 1)
    for _ in range(1000):
        layout = generate_random_layout(setup, rng, first_dig)
        is_solvable = is_solvable_by_local_rules(
            setup.rows, setup.cols, get_mine_cells(layout), first_dig
        )
        assert (
            SolvabilityCheck(grid, layout.mines, grid.get_mask(*first_dig)).solve() == is_solvable
        )
        assert not (is_solvable and has_fifty_fifty(grid, layout.mines))


def test_rejection_sampling_is_uniform():
    setup, first_dig, rng = Setup(4, 4, 3), (0, 0), Random(1)
    eligible = [
        mines
        for mines in list_layouts(4, 4, 3, first_dig)
        if not mines & get_neighbours(first_dig, 4, 4)
        and is_solvable_by_local_rules(4, 4, mines, first_dig)
    ]
    layouts = (no_guess_layout(setup, first_dig, rng) for _ in range(100 * len(eligible)))
    assert_uniform(Counter(frozenset(get_mine_cells(layout)) for layout in layouts), eligible)


def test_random_cell_subsets_are_uniform():
    candidates, rng = Grid.from_size(2, 4).all_cells, Random(1)
    subsets = [
        cells
        for cells in range(candidates + 1)
        if cells & candidates == cells and cells.bit_count() == 3
    ]
    assert_uniform(Counter(sample_cells(3, candidates, rng) for _ in range(20_000)), subsets)


def test_dense_layouts_are_distributed_like_random_layouts():
    setup, first_dig, rng = Setup(16, 30, 162), (8, 0), Random(1)
    no_guess_boards = [get_mine_cells(no_guess_layout(setup, first_dig, rng)) for _ in range(60)]
    random_boards = [
        get_mine_cells(generate_random_layout(setup, rng, first_dig)) for _ in range(60)
    ]

    def measure_clustering(boards):
        return mean(len(get_neighbours(mine, 16, 30) & mines) for mines in boards for mine in mines)

    def measure_far_fraction(boards):
        return mean(y >= 15 for mines in boards for _, y in mines)

    assert measure_clustering(no_guess_boards) == pytest.approx(
        measure_clustering(random_boards), abs=0.15
    )
    assert measure_far_fraction(no_guess_boards) == pytest.approx(
        measure_far_fraction(random_boards), abs=0.05
    )
