"""Hints: the simplest proof that a cell is safe or, if no cell is safe, the best guess."""

from dataclasses import dataclass

from app.engine.grid import Cell, CellMask
from app.engine.position import Position
from app.solver.budget import Budget, BudgetExceededError
from app.solver.constraints.propagation import KnownCells
from app.solver.errors import TooTangled
from app.solver.guess import Guess, best_guess
from app.solver.odds import Odds, probabilities
from app.solver.proofs.search import find_proof
from app.solver.proofs.step_builder import StepBuilder
from app.solver.proofs.steps import Step

PROOF_WORK = 8_000_000
_RUNNER_UP_COUNT = 3


@dataclass(frozen=True)
class Hint:
    steps: tuple[Step, ...]  # the last step proves a cell safe; empty if no cell is safe
    guess: Guess | None  # None if a cell is safe, or if every covered cell is a mine
    wrong_flags: tuple[Cell, ...]
    correct_flags: CellMask  # flags that `steps` treat as known mines

    @property
    def cell(self) -> Cell | None:
        """The cell to dig. It is flagged only if no unflagged cell is as good."""
        if self.steps:
            return self.steps[-1].safe[0]
        return self.guess.cell if self.guess else None


@dataclass(frozen=True)
class CellProof:
    """A proof that `cell` is a mine, or that it is safe."""

    cell: Cell
    is_mine: bool
    steps: tuple[Step, ...]  # the last step decides `cell`
    correct_flags: CellMask


def hint(position: Position, odds: Odds | None = None) -> Hint:
    """Compute the hint for `position`. Pass `odds` if they are already computed."""
    try:
        odds = odds or probabilities(position)
    except TooTangled as error:
        if not error.safe:
            raise
        certain = KnownCells(error.safe, error.mines)
    else:
        certain = odds.known
        if not certain.safe:
            guess = best_guess(position, odds, runners_up=_RUNNER_UP_COUNT)
            return Hint((), guess, (), position.flags & certain.mines)
    flags = position.flags
    correct_flags = flags & certain.mines | position.revealed
    wrong_flags = position.grid.list_cells(flags & certain.safe)
    goal = KnownCells(safe=certain.safe & ~flags or certain.safe)
    steps = _build_proof_steps(position, certain, correct_flags, goal)
    return Hint(steps, None, tuple(wrong_flags), correct_flags)


def prove_cell(position: Position, cell: Cell, odds: Odds | None = None) -> CellProof | None:
    """Prove that `cell` is a mine or that it is safe. Return None if it is open or uncertain."""
    cell_mask = position.grid.get_mask(*cell)
    try:
        certain = (odds or probabilities(position)).known
    except TooTangled as error:
        if not cell_mask & (error.safe | error.mines):
            raise
        certain = KnownCells(error.safe, error.mines)
    goal = KnownCells(certain.safe & cell_mask, certain.mines & cell_mask)
    if not (goal.safe or goal.mines):
        return None
    correct_flags = (position.flags & certain.mines | position.revealed) & ~cell_mask
    steps = _build_proof_steps(position, certain, correct_flags, goal)
    return CellProof(cell, bool(goal.mines), steps, correct_flags)


def _build_proof_steps(
    position: Position, certain: KnownCells, correct_flags: CellMask, goal: KnownCells
) -> tuple[Step, ...]:
    try:
        proof = find_proof(position, KnownCells(mines=correct_flags), goal, Budget(PROOF_WORK))
    except BudgetExceededError:
        raise TooTangled(*certain) from None
    return StepBuilder(
        position, position.grid.list_cells(position.flags & certain.safe)
    ).build_steps(proof)
