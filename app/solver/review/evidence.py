"""The proof or hint that justifies a verdict."""

from dataclasses import replace

from app.engine.game import Game, Move
from app.engine.grid import iter_indices
from app.solver.budget import MAX_POSITION_WORK, Budget
from app.solver.coach import CellProof, Hint, hint, prove_cell
from app.solver.constraints.propagation import NO_KNOWN_CELLS, propagate_constraints
from app.solver.odds import probabilities


def build_evidence(game: Game, move: Move) -> CellProof | Hint:
    """Prove that a cell dug by `move` was a mine or was safe. For a guess, return the hint."""
    position, odds = game.position, probabilities(game.position)
    cells = game.get_dug_cells(move)
    if provable_mines := cells & odds.mines & ~game.revealed:
        cells = provable_mines
    elif cells & ~odds.safe:
        return hint(position, odds)
    else:
        trivial = propagate_constraints(position, NO_KNOWN_CELLS, Budget(MAX_POSITION_WORK))
        # For a chord, prefer a cell that single numbers do not decide: its proof explains more.
        cells = (cells & ~trivial.safe) or cells
        # Remove the flags that single numbers do not prove, so that the proof derives them too.
        position = replace(position, flags=position.flags & trivial.mines)
    proof = prove_cell(position, divmod(next(iter_indices(cells)), game.grid.stride), odds)
    assert proof is not None
    return proof
