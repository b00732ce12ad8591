"""A puzzle's difficulty on the rating scale, computed from the coach's proof of it."""

from collections.abc import Sequence
from math import log2

from app.solver.odds import Odds
from app.solver.proofs.steps import (
    CitedNumber,
    ContradictionProof,
    FullNumbers,
    Justification,
    LinePattern,
    MineCountComparison,
    PairComparison,
    Step,
)

_BASE_DIFFICULTY = 400
_POINTS_PER_COST_DOUBLING = 350
_POINTS_PER_SEARCH_DOUBLING = 60

# The unit of cost is reading one number.
_REDUCTION_COST = 0.3  # subtracting known mines from a number
_PATTERN_COST = 1.0  # recognizing a named pattern
_COMPARISON_COST = 2.0  # comparing two numbers that form no named pattern
_SUM_COST = 2.5  # each further number in a comparison
_MINE_COUNT_COST = 4.0
_ASSUMPTION_COST = 6.0
_ASSUMED_STEP_FACTOR = 1.5  # The results of such steps must be memorized.


def compute_difficulty(odds: Odds, steps: Sequence[Step]) -> int:
    """Return the difficulty of `odds.position`, whose simplest proof of a safe cell is `steps`.

    It grows with the proof's cost, and with the number of candidate cells per safe cell.
    """
    return round(
        _BASE_DIFFICULTY
        + _POINTS_PER_COST_DOUBLING * log2(_compute_proof_cost(steps))
        - _POINTS_PER_SEARCH_DOUBLING * log2(compute_guess_probability(odds))
    )


def compute_guess_probability(odds: Odds) -> float:
    """Return the probability that a random unflagged covered cell is a correct answer."""
    position = odds.position
    return odds.safe.bit_count() / (position.covered & ~position.flags).bit_count()


def _compute_proof_cost(steps: Sequence[Step]) -> float:
    return sum(_compute_cost(step.justification) for step in steps)


def _compute_cost(justification: Justification) -> float:
    match justification:
        case CitedNumber(value=value, mines_needed=mines_needed):
            return 1 + _REDUCTION_COST * (value != mines_needed)
        case FullNumbers(numbers=numbers):
            return sum(map(_compute_cost, numbers))
        case LinePattern(numbers=numbers):
            return _PATTERN_COST + sum(map(_compute_cost, numbers))
        case PairComparison(minuends=minuends, subtrahends=subtrahends, pattern=pattern):
            numbers = minuends + subtrahends
            rule_cost = _PATTERN_COST if pattern else _COMPARISON_COST
            return rule_cost + _SUM_COST * (len(numbers) - 2) + sum(map(_compute_cost, numbers))
        case MineCountComparison(numbers=numbers):
            return _MINE_COUNT_COST + sum(map(_compute_cost, numbers))
        case ContradictionProof(chain=chain, violated=violated):
            assumed_cost = _compute_proof_cost(chain) + _compute_cost(violated)
            return _ASSUMPTION_COST + _ASSUMED_STEP_FACTOR * assumed_cost
