"""Play one game with a solver, and validate each value that the solver returns."""

import random
import reprlib
from collections.abc import Collection, Mapping
from numbers import Integral
from operator import index
from typing import NamedTuple

from app.bench.boards import BoardSeries
from app.bench.errors import GameError, format_solver_traceback
from app.bench.solvers import Solver
from app.engine import Cell, Game, Layout

# The built-in types come first, since `isinstance` is much slower with an abstract class.
_COLLECTION_TYPES = list, tuple, Collection
_NON_CELL_TYPES = bytes, Mapping
_answer_formatter = reprlib.Repr()
_answer_formatter.maxother = 200


class PlayedGame(NamedTuple):
    won: bool
    digs: list[Cell]  # as returned, so it can include cells that were open when their turn came


class _InvalidAnswerError(Exception):
    """The solver's return value is not a covered cell, or a list of them."""


def play_game(series: BoardSeries, game_number: int, layout: Layout, solver: Solver) -> PlayedGame:
    """Play the game `game_number` of `series` on its `layout`. Raise `GameError` on a failure."""
    random.seed(f"solver {series.seed} {game_number}")  # so that a random solver is reproducible
    digs = [series.first_dig]
    game = _dig_cells(Game.from_layout(layout), digs)
    while not game.over:
        try:
            answer = solver(game.position)
        except BaseException as error:  # It includes the `SystemExit` of a call to `sys.exit`.
            reason = f"the solver raised an exception:\n{format_solver_traceback(error)}"
            raise GameError(series.seed, game_number, reason) from error
        try:
            cells = _parse_cells(answer)
            game = _dig_cells(game, cells)
        except _InvalidAnswerError as error:
            raise GameError(series.seed, game_number, f"the solver returned {error}") from error
        digs += cells
    return PlayedGame(game.won, digs)


def _parse_cells(answer: object) -> list[Cell]:
    """Accept a pair of integers or a non-empty collection of pairs, including NumPy's types."""
    try:
        if isinstance(answer, _COLLECTION_TYPES) and not isinstance(answer, _NON_CELL_TYPES):
            items = list(answer)
            pairs = [items] if isinstance(items[0], Integral) else items
            return [(index(x), index(y)) for x, y in pairs]
    except (IndexError, TypeError, ValueError):
        pass
    raise _InvalidAnswerError(
        f"{_answer_formatter.repr(answer)}. It must return a cell (x, y), or a non-empty list of "
        "cells."
    )


def _dig_cells(game: Game, cells: list[Cell]) -> Game:
    """Dig `cells` in order until the game ends, with one flood fill instead of one for each."""
    grid, layout = game.grid, game.required_layout
    rows, cols, stride = grid.rows, grid.cols, grid.stride
    opened, blocked = game.opened, game.opened | layout.mines
    dug = first_mine = 0
    for x, y in cells:
        if not (0 <= x < rows and 0 <= y < cols):
            raise _InvalidAnswerError(
                f"{x, y}, which is outside the board. x is the row, from 0 to {rows - 1}, and y "
                f"is the column, from 0 to {cols - 1}."
            )
        cell = 1 << (x * stride + y)
        if cell & blocked:
            if cell & opened:
                raise _InvalidAnswerError(f"{x, y}, which is already open.")
            first_mine = first_mine or cell
        elif not first_mine:
            dug |= cell
    opened |= layout.compute_flood(dug, closed=layout.safe ^ opened)
    exploded = 0 if opened == layout.safe else first_mine
    return Game(grid, game.mines, layout, opened, exploded=exploded)
