"""Plays a whole game in advance, and returns its timed move log."""

from functools import partial
from math import dist, sqrt
from random import Random

from app.engine import Action, GameState, Move
from app.solver.computer.difficulty import Difficulty, deduce_safe_cells
from app.solver.computer.timing import DigTimer, compute_slowness
from app.solver.constraints.propagation import NO_KNOWN_CELLS, KnownCells

# The chance that a dig hits a mine instead, at the reference rating.
_SLIP_CHANCES = {Difficulty.SINGLE: 0.0007, Difficulty.PAIR: 0.015, Difficulty.GLOBAL: 0.04}


def play_game(opening: GameState, rating: float, rng: Random) -> GameState:
    """Finish `opening`, a no-guess game whose first dig was made at time 0, as `rating` would.

    Each dig is on the nearest cell that the position proves safe. Only a slip reads the layout.
    """
    state, known, timer = opening, NO_KNOWN_CELLS, DigTimer(rating, rng)
    grid, mines = opening.game.grid, opening.game.required_layout.mines
    slip_factor = sqrt(compute_slowness(rating))
    while not state.game.over:
        position, last_move = state.game.position, state.history[-1]
        known, difficulty = deduce_safe_cells(
            position, KnownCells(known.safe & position.covered, known.mines)
        )
        if not known.safe:
            raise ValueError(f"opening needs a guess after {state.moves} moves")
        is_slip = rng.random() < _SLIP_CHANCES[difficulty] * slip_factor
        targets = mines & grid.dilate_mask(position.opened) if is_slip else known.safe
        get_distance = partial(dist, (last_move.x, last_move.y))
        cell = min(grid.list_cells(targets), key=get_distance)
        state = state.play(Move(Action.DIG, *cell), timer.advance(get_distance(cell), difficulty))
    return state
