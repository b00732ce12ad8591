"""The levels that a setup supports.

The thresholds were measured: within them, generation succeeds well before its move limit. Outside
them, a layout of the level does not exist, as with one mine, or is too rare to find during a
request.
"""

from app.engine.grid import Cell
from app.engine.setup import Level, Setup
from app.solver.no_guess.grading import Grader
from app.solver.no_guess.narrow_boards import is_narrow, list_narrow_layouts


def list_supported_levels(setup: Setup, first_dig: Cell) -> tuple[Level, ...]:
    """List the levels of `setup`, easiest first. `first_dig` must have a no-guess layout."""
    grid, cell_count, mine_count = setup.grid, setup.grid.size, setup.mines
    if is_narrow(grid):  # all its layouts have the same level, so grade only one
        layout = list_narrow_layouts(setup, first_dig)[0]
        return tuple(
            level
            for level in Level
            if Grader(grid, grid.get_mask(*first_dig), level).matches_level(layout)
        )
    if cell_count < 16 or mine_count < (3 if cell_count <= 64 else 8):
        return (Level.EASY,)
    is_evil_size = min(setup.rows, setup.cols) >= 5 and 49 <= cell_count <= 2_500
    if is_evil_size and mine_count >= max(10, cell_count / 10):
        return tuple(Level)
    return Level.EASY, Level.MEDIUM, Level.HARD
