"""Update the seeds of the small presets' evil boards: python -m scripts.build_evil_seeds

Run it after a change to the definition of the levels. It drops the seeds that are no longer evil,
and adds seeds until every first dig has its `MIN_START_COUNTS`.
"""

from collections import Counter
from random import Random

from app.engine import PRESETS, Cell, Layout, Level, Setup
from app.engine.layout import get_mine_candidates
from app.solver.no_guess import LevelNotFound, no_guess_layout
from app.solver.no_guess.evil_seeds import SEED_PATHS, load_seeds
from app.solver.no_guess.grading import Grader
from app.solver.no_guess.hill_climbing import generate_by_hill_climbing
from app.solver.orientations import list_shape_preserving_orientations, orient_cell

# A start is a seed in one orientation. Beginner needs more, since its walk moves fewer mines.
MIN_START_COUNTS = {PRESETS["beginner"]: 800, PRESETS["portrait"]: 300}


def main() -> None:
    for setup, path in SEED_PATHS.items():
        rng, first_digs = Random(2), setup.grid.list_cells(setup.grid.all_cells)
        seeds = [seed for seed in load_seeds(setup) if list_first_digs(seed)]
        start_counts = Counter(cell for seed in seeds for cell in list_first_digs(seed))
        while True:
            first_dig = min(first_digs, key=start_counts.__getitem__)
            if start_counts[first_dig] >= MIN_START_COUNTS[setup]:
                break
            if (seed := generate_seed(setup, first_dig, rng)) not in seeds:
                seeds.append(seed)
                start_counts.update(list_first_digs(seed))
        path.write_text("".join(f"{seed}\n" for seed in seeds), "ascii")
        print(f"Wrote {len(seeds)} seeds to {path.name}")


def list_first_digs(seed: str) -> list[Cell]:
    """List the first digs from which `seed` is evil, once for each orientation."""
    layout = Layout.from_lines(seed.split("/"))
    grid = layout.grid
    return [
        orient_cell(grid, cell, orientation)
        for zeros in grid.list_components(layout.zeros)
        if Grader(grid, zeros, Level.EVIL).matches_level(layout.mines)
        for cell in grid.list_cells(zeros)
        for orientation in list_shape_preserving_orientations(grid)
    ]


def generate_seed(setup: Setup, first_dig: Cell, rng: Random) -> str:
    mines = generate_by_hill_climbing(
        Grader(setup.grid, setup.grid.get_mask(*first_dig), Level.EVIL),
        lambda: no_guess_layout(setup, first_dig, rng).mines,
        get_mine_candidates(setup, first_dig),
        rng,
    )
    if mines is None:
        raise LevelNotFound(Level.EVIL)
    return str(Layout(setup.grid, mines)).replace("\n", "/")


if __name__ == "__main__":
    main()
