"""Generates a stage's layouts by rejection sampling. It is too slow to run during a request."""

from random import Random

from app.engine import Cell, Game, Layout, Level, Setup
from app.engine.layout import generate_random_layout
from app.engine.metrics import compute_bbbv
from app.solver.coach import hint
from app.solver.constraints.deductions import Rule
from app.solver.no_guess import no_guess_layout
from app.solver.no_guess.grading import Grader
from app.solver.no_guess.solvability import SolvabilityCheck
from app.solver.odds import probabilities
from app.solver.proofs.steps import ContradictionProof, Step
from app.solver.puzzles import Technique, classify_proof
from app.solver.stages.patterns import find_pattern_deductions

_MAX_OPENING_FRACTION = 0.65  # of the safe cells, so that the first dig leaves work to do
_MIN_BBBV = 5
_MAX_PROOF_STEPS = 2
_MAX_CHAIN_LENGTH = 3  # the steps derived from one assumption
_PATTERNS = [technique for technique in Technique if technique.pattern]


def generate_stage_layout(
    setup: Setup, level: Level, technique: Technique | None, rng: Random
) -> tuple[Layout, Cell]:
    """Return a layout of `level` whose hardest technique is `technique`, and its first dig.

    If `technique` is None, any layout of `level` qualifies.
    """
    while True:
        first_dig = rng.randrange(setup.rows), rng.randrange(setup.cols)
        if technique is None:
            return no_guess_layout(setup, first_dig, rng, level), first_dig
        layout = generate_random_layout(setup, rng, first_dig)
        start = setup.grid.get_mask(*first_dig)
        if (
            Grader(setup.grid, start, level).matches_level(layout.mines)
            and _has_enough_work(layout, first_dig)
            and _find_hardest_technique(layout, first_dig) is technique
        ):
            return layout, first_dig


def _has_enough_work(layout: Layout, first_dig: Cell) -> bool:
    opening = layout.compute_flood(layout.grid.get_mask(*first_dig), layout.safe)
    is_small = opening.bit_count() <= _MAX_OPENING_FRACTION * layout.safe.bit_count()
    return is_small and compute_bbbv(layout) >= _MIN_BBBV


def _find_hardest_technique(layout: Layout, first_dig: Cell) -> Technique | None:
    """Solve with the easiest technique at each step. Return None if a step suits no lesson."""
    check = SolvabilityCheck(layout.grid, layout.mines, layout.grid.get_mask(*first_dig))
    used = {Technique.ONE_NUMBER}
    while not check.solve(use_pairs=False):
        deductions = find_pattern_deductions(layout, check.opened)
        hidden = check.hidden_safe | check.hidden_mines
        pattern = next((t for t in _PATTERNS if deductions.get(t, 0) & hidden), None)
        if pattern is None:
            used.add(Technique.TWO_NUMBERS)
            break
        used.add(pattern)
        check.apply_decided(deductions[pattern])
    while not check.solve(use_distant_pairs=False):
        known_mines = layout.mines ^ check.hidden_mines
        game = Game(layout.grid, layout.mines.bit_count(), layout, check.opened, known_mines)
        odds = probabilities(game.position)
        steps = hint(game.position, odds).steps
        if not 1 <= len(steps) <= _MAX_PROOF_STEPS or not all(map(_is_simple_step, steps)):
            return None
        technique = classify_proof(steps)
        if technique not in (Technique.MINE_COUNT, Technique.SEVERAL_NUMBERS):
            return None  # The pair of numbers is not adjacent, which no lesson shows.
        used.add(technique)
        check.apply_decided(odds.safe | odds.mines)
    hardest = max(used, key=list(Technique).index)
    # Safe cells that mines enclose need the mine counter, which the earlier lessons do not teach.
    return None if check.hidden_safe and Technique.MINE_COUNT not in used else hardest


def _is_simple_step(step: Step) -> bool:
    """Allow a proof by contradiction only if it is short, not nested, and ignores the count."""
    if not isinstance(step.justification, ContradictionProof):
        return True
    chain = step.justification.chain
    is_nested = any(substep.rule is Rule.CASE for substep in chain)
    return len(chain) <= _MAX_CHAIN_LENGTH and not (is_nested or step.uses_mine_count)
