"""Stored evil layouts of the small presets, which scripts/build_evil_seeds.py writes.

With so few mines, the moves that hill climbing needs to reach the level vary too widely for a
request. A random walk from a seed has a fixed number of moves.
"""

from functools import cache
from pathlib import Path
from random import Random

from app.engine.grid import CellMask
from app.engine.layout import Layout
from app.engine.setup import PRESETS, Setup
from app.solver.no_guess.grading import Grader
from app.solver.orientations import list_shape_preserving_orientations, orient_lines

SEED_PATHS = {
    PRESETS[name]: Path(__file__).with_name(f"evil_seeds_{name}.txt")
    for name in ("beginner", "portrait")
}
_MAX_DRAWS = 500


@cache
def load_seeds(setup: Setup) -> tuple[str, ...]:
    """Return the seeds of a key of `SEED_PATHS`, each with its rows separated by "/"."""
    return tuple(SEED_PATHS[setup].read_text("ascii").split())


def choose_seed(setup: Setup, grader: Grader, candidates: CellMask, rng: Random) -> CellMask | None:
    """Return a seed, in a random orientation, that `grader` accepts from its first dig.

    Return None if `setup` has no seeds, or after `_MAX_DRAWS` rejections.
    """
    if setup not in SEED_PATHS:
        return None
    orientations = list_shape_preserving_orientations(setup.grid)
    for _ in range(_MAX_DRAWS):
        lines = rng.choice(load_seeds(setup)).split("/")
        mines = Layout.from_lines(orient_lines(lines, rng.choice(orientations))).mines
        if not mines & ~candidates and grader.matches_level(mines):
            return mines
    return None
