from collections import Counter
from itertools import product
from random import Random

import pytest

from app.engine import PRESETS, Layout, Setup
from app.engine.layout import generate_random_layout, get_mine_candidates
from app.engine.setup import Level
from app.solver.no_guess import (
    LevelNotFound,
    LevelNotOffered,
    hill_climbing,
    no_guess_layout,
    workable_start,
)
from app.solver.no_guess.evil_seeds import SEED_PATHS, choose_seed, load_seeds
from app.solver.no_guess.grading import Grader
from app.solver.orientations import list_shape_preserving_orientations, orient_lines
from tests.solver.reference_solver import (
    compute_level,
    find_solvable_layouts,
    get_mine_cells,
    get_neighbours,
    list_layouts,
)

UP_TO_HARD = ("easy", "medium", "hard")


def assert_generates_level(setup, first_dig, level, rng):
    mines = get_mine_cells(no_guess_layout(setup, first_dig, rng, level=level))
    assert len(mines) == setup.mines
    assert compute_level(setup.rows, setup.cols, mines, first_dig) == level
    return mines


@pytest.mark.parametrize(("preset_name", "level"), list(product(PRESETS, [*UP_TO_HARD, "evil"])))
def test_a_preset_layout_has_the_requested_level_from_any_first_dig(preset_name, level):
    setup, rng = PRESETS[preset_name], Random(1)
    for first_dig in (0, 0), (setup.rows - 1, 4), (4, 5):
        mines = assert_generates_level(setup, first_dig, level, rng)
        assert not mines & get_neighbours(first_dig, setup.rows, setup.cols)


@pytest.mark.parametrize(
    ("setup", "levels"),
    [
        (Setup(3, 3, 2), ("easy",)),
        (Setup(30, 30, 7), ("easy",)),
        (Setup(1, 40, 9), ("easy",)),
        (Setup(2, 20, 6), ("easy",)),
        (Setup(2, 9, 3), ("hard",)),
        (Setup(4, 4, 3), UP_TO_HARD),
        (Setup(30, 30, 8), UP_TO_HARD),
        (Setup(3, 60, 60), UP_TO_HARD),
        (Setup(7, 7, 10), tuple(Level)),
        (Setup(18, 18, 109), tuple(Level)),
    ],
)
def test_a_custom_board_accepts_supported_levels_and_rejects_the_others(setup, levels):
    rng, first_dig = Random(1), workable_start(setup)
    for level in Level:
        if level in levels:
            assert_generates_level(setup, workable_start(setup, level), level, rng)
            continue
        with pytest.raises(LevelNotOffered) as exc_info:
            workable_start(setup, level)
        assert exc_info.value.offered == levels
        with pytest.raises(LevelNotOffered):
            no_guess_layout(setup, first_dig, rng, level)


def test_reaching_the_move_limit_raises_instead_of_lowering_the_level(monkeypatch):
    monkeypatch.setattr(hill_climbing, "_MAX_MOVES", 3)
    with pytest.raises(LevelNotFound):
        no_guess_layout(Setup(9, 9, 11), (4, 4), Random(1), "evil")


@pytest.mark.parametrize("setup", SEED_PATHS)
def test_every_first_dig_has_a_seed(setup):
    """If this fails, run `python -m scripts.build_evil_seeds`."""
    rng = Random(1)
    for first_dig in setup.grid.list_cells(setup.grid.all_cells):
        grader = Grader(setup.grid, setup.grid.get_mask(*first_dig), Level.EVIL)
        assert choose_seed(setup, grader, get_mine_candidates(setup, first_dig), rng), first_dig


@pytest.mark.parametrize(("preset", "min_start_count"), [("beginner", 800), ("portrait", 300)])
def test_the_centre_has_the_documented_number_of_starts(preset, min_start_count):
    """Evil layouts rarely have an opening there, and it is the usual first dig."""
    setup = PRESETS[preset]
    start = setup.grid.get_mask(setup.rows // 2, setup.cols // 2)
    grader = Grader(setup.grid, start, Level.EVIL)
    layouts = {
        Layout.from_lines(orient_lines(seed.split("/"), orientation))
        for seed in load_seeds(setup)
        for orientation in list_shape_preserving_orientations(setup.grid)
    }
    start_count = sum(
        grader.matches_level(layout.mines) for layout in layouts if start & layout.zeros
    )
    assert start_count >= min_start_count


@pytest.mark.parametrize("setup", SEED_PATHS)
def test_seeded_layouts_are_evil_and_distinct_and_mostly_differ_from_their_seeds(setup):
    first_dig, layouts, unchanged_count = (0, 0), set(), 0
    grader = Grader(setup.grid, setup.grid.get_mask(*first_dig), Level.EVIL)
    for rng_seed in range(10):
        mines = assert_generates_level(setup, first_dig, "evil", Random(rng_seed))
        seed = choose_seed(setup, grader, get_mine_candidates(setup, first_dig), Random(rng_seed))
        layouts.add(frozenset(mines))
        unchanged_count += set(setup.grid.list_cells(seed)) == mines
    assert len(layouts) == 10
    assert unchanged_count <= 2


def test_an_unknown_level_is_an_error():
    with pytest.raises(ValueError, match="unknown-level"):
        no_guess_layout(PRESETS["beginner"], (4, 4), Random(1), "unknown-level")


def test_the_grader_agrees_with_the_reference_solver_on_random_boards():
    setup, first_dig, rng, level_counts = Setup(7, 8, 12), (2, 2), Random(1), Counter()
    grader = Grader(setup.grid, setup.grid.get_mask(*first_dig), Level.EVIL)
    for _ in range(600):
        layout = generate_random_layout(setup, rng, first_dig)
        level, grade = (
            compute_level(7, 8, get_mine_cells(layout), first_dig),
            grader.grade(layout.mines),
        )
        assert (grade and grade.level) == level
        level_counts[level] += 1
    assert level_counts.keys() >= {None, *UP_TO_HARD}


def test_the_reference_solver_agrees_with_exhaustive_search():
    solvable = {
        mines for mines in list_layouts(4, 4, 3, (0, 1)) if compute_level(4, 4, mines, (0, 1))
    }
    assert solvable == find_solvable_layouts(4, 4, 3, (0, 1))
