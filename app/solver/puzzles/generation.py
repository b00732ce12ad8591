"""Generates puzzles by solving small random boards until the simpler techniques stall."""

from dataclasses import replace
from random import Random

from app.engine import Game, Position, Setup
from app.engine.grid import CellMask, Grid
from app.engine.layout import generate_random_layout
from app.solver.budget import MAX_POSITION_WORK, Budget
from app.solver.coach import hint
from app.solver.constraints.propagation import NO_KNOWN_CELLS, propagate_constraints
from app.solver.errors import TooTangled
from app.solver.no_guess.solvability import SolvabilityCheck
from app.solver.odds import probabilities
from app.solver.proofs.steps import ContradictionProof, Step
from app.solver.puzzles.techniques import Technique, classify_proof

PUZZLE_SETUP = Setup(rows=7, cols=7, mines=11)  # Fits a phone screen with large touch targets.
_MIN_OPEN_CELLS = 10  # Smaller openings have few shapes, so puzzles would repeat.
_MIN_HIDDEN_CELLS = 15  # for SEVERAL_NUMBERS; with fewer, the mine count usually decides
_MAX_STEPS = 2
_MAX_CHAIN_LENGTH = 2  # the steps derived from one assumption


def generate_puzzle(technique: Technique, rng: Random) -> Position:
    """Return a position whose simplest proof of a safe cell requires `technique`."""
    while True:
        position = _generate_candidate(technique, rng)
        if (
            position
            and position.opened.bit_count() >= _MIN_OPEN_CELLS
            and _requires_technique(position, technique)
        ):
            return position


def add_trivial_flags(position: Position) -> Position:
    """Return `position` with flags on exactly the mines that single numbers prove."""
    return replace(
        position,
        flags=propagate_constraints(position, NO_KNOWN_CELLS, Budget(MAX_POSITION_WORK)).mines,
    )


def _generate_candidate(technique: Technique, rng: Random) -> Position | None:
    grid = PUZZLE_SETUP.grid
    first_dig = rng.randrange(grid.rows), rng.randrange(grid.cols)
    layout, start = generate_random_layout(PUZZLE_SETUP, rng, first_dig), grid.get_mask(*first_dig)
    if technique is Technique.ONE_NUMBER:
        return Game(
            grid, PUZZLE_SETUP.mines, layout, layout.compute_flood(start, layout.safe)
        ).position
    check = SolvabilityCheck(grid, layout.mines, start)
    if check.solve(use_pairs=technique in (Technique.SEVERAL_NUMBERS, Technique.MINE_COUNT)):
        return None
    hidden_count = (check.hidden_safe | check.hidden_mines).bit_count()
    if technique is Technique.SEVERAL_NUMBERS and hidden_count < _MIN_HIDDEN_CELLS:
        return None
    if len(technique.pattern) > 2 and not _has_line_pattern(grid, check, technique.pattern):
        return None
    return add_trivial_flags(Game(grid, PUZZLE_SETUP.mines, layout, check.opened).position)


def _has_line_pattern(grid: Grid, check: SolvabilityCheck, pattern: tuple[int, ...]) -> bool:
    """Return whether a line of numbers has the remaining mine counts in `pattern`.

    This filter rejects most boards before the slower proof search.
    """
    ones, twos, fours, _ = grid.count_neighbours(check.hidden_mines)
    numbers_by_mine_count = {
        1: check.opened & ones & ~(twos | fours),
        2: check.opened & twos & ~(ones | fours),
    }
    for offset in 1, grid.stride:  # horizontal, then vertical
        starts: CellMask = grid.all_cells
        for index, mine_count in enumerate(pattern):
            starts &= numbers_by_mine_count[mine_count] >> (index * offset)
        if starts:
            return True
    return False


def _requires_technique(position: Position, technique: Technique) -> bool:
    try:
        odds = probabilities(position)
        steps = hint(position, odds).steps if odds.safe else ()
    except TooTangled:
        return False
    if not 1 <= len(steps) <= _MAX_STEPS or not all(
        _is_allowed_step(step, technique) for step in steps
    ):
        return False
    hardest = classify_proof(steps)
    return hardest is technique or (technique is Technique.TWO_NUMBERS and bool(hardest.pattern))


def _is_allowed_step(step: Step, technique: Technique) -> bool:
    """Allow a proof by contradiction only for `SEVERAL_NUMBERS`, if it is short and not nested."""
    if not isinstance(step.justification, ContradictionProof):
        return True
    chain = step.justification.chain
    is_nested = any(isinstance(substep.justification, ContradictionProof) for substep in chain)
    return (
        technique is Technique.SEVERAL_NUMBERS and len(chain) <= _MAX_CHAIN_LENGTH and not is_nested
    )
