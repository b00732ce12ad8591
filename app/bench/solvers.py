"""The built-in solver, and the import of a user's solver."""

import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TypeAlias

from app.bench.errors import BenchError, format_solver_traceback
from app.engine import Cell, Position
from app.solver import best_guess
from app.solver.budget import MAX_POSITION_WORK, Budget
from app.solver.constraints.propagation import NO_KNOWN_CELLS, KnownCells, propagate_constraints
from app.solver.errors import TooTangled
from app.solver.odds.cell_odds import compute_odds

Solver: TypeAlias = Callable[[Position], object]


def choose_cells(position: Position) -> Cell | list[Cell]:
    """Return a list of provably safe cells or, if there are none, the best guess as one cell."""
    grid, budget = position.grid, Budget(MAX_POSITION_WORK)
    known = propagate_constraints(position, NO_KNOWN_CELLS, budget)
    if known.safe:
        return grid.list_cells(known.safe)
    try:
        odds = compute_odds(position, known, budget)
    except TooTangled as error:
        undecided = KnownCells(error.safe, error.mines).get_undecided(position)
        return grid.list_cells(error.safe) or grid.list_cells(undecided)[0]
    if odds.safe:
        return grid.list_cells(odds.safe)
    guess = best_guess(position, odds)
    if guess is None:
        raise ValueError("every covered cell of position is a mine")
    return guess.cell


def import_solver(solver_name: str) -> Solver:
    """Import `solver_name`, which is "module:function", from the current directory."""
    module_name, _, function_name = solver_name.partition(":")
    if module_name in sys.modules and Path(f"{module_name}.py").exists():
        raise BenchError(
            f"Rename {module_name}.py: its name is taken by {sys.modules[module_name]!r}."
        )
    sys.path.insert(0, str(Path.cwd()))
    try:
        __import__(module_name)  # Unlike `import_module`, it omits importlib's traceback frames.
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            raise BenchError(f"There is no module {module_name!r} in {Path.cwd()}.") from error
        raise BenchError(
            f"Importing {module_name!r} raised an exception:\n{format_solver_traceback(error)}"
        ) from error
    module = sys.modules[module_name]
    try:
        solver: object = reduce(getattr, function_name.split("."), module)
    except AttributeError as error:
        raise BenchError(f"There is no {function_name!r} in {module!r}.") from error
    if not callable(solver):
        raise BenchError(f"{solver_name} is not a function: its type is {type(solver).__name__}.")
    return solver
