"""The solving techniques that puzzles cover."""

from collections.abc import Sequence
from enum import StrEnum

from app.solver.constraints.deductions import Rule
from app.solver.proofs.steps import PairComparison, Step


class Technique(StrEnum):
    """Easiest first. A named pattern is a special case of two numbers."""

    ONE_NUMBER = "one-number"
    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"
    TWO_NUMBERS = "two-numbers"
    MINE_COUNT = "mine-count"
    SEVERAL_NUMBERS = "several-numbers"

    @property
    def pattern(self) -> tuple[int, ...]:
        """The remaining mine counts of a named pattern; empty for the other techniques."""
        return tuple(int(part) for part in self.split("-") if part.isdigit())


def classify_proof(steps: Sequence[Step]) -> Technique:
    """Return the hardest technique that `steps` use."""
    if any(step.uses_mine_count for step in steps):
        return Technique.MINE_COUNT
    if any(map(_uses_several_numbers, steps)):
        return Technique.SEVERAL_NUMBERS
    comparisons = [step for step in steps if step.rule is Rule.PAIR]
    if not comparisons:
        return Technique.ONE_NUMBER
    pattern = comparisons[0].pattern
    return Technique(pattern) if pattern and len(comparisons) == 1 else Technique.TWO_NUMBERS


def _uses_several_numbers(step: Step) -> bool:
    return step.rule is Rule.CASE or (
        isinstance(step.justification, PairComparison) and len(step.cited_cells) > 2
    )
