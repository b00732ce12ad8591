"""The result types of a review: for one move, and for a sequence of moves."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from math import prod
from typing import NamedTuple

from app.engine.grid import Cell
from app.solver.guess import GuessCandidate
from app.solver.odds.counting import clamp_probability


class Verdict(StrEnum):
    SAFE = "safe"
    BLUNDER = "blunder"
    FORCED_GUESS = "forced-guess"
    NEEDLESS_GUESS = "needless-guess"
    UNKNOWN = "unknown"

    @property
    def is_mistake(self) -> bool:
        return self in (Verdict.BLUNDER, Verdict.NEEDLESS_GUESS)


class InferenceLevel(IntEnum):
    """The inference needed to prove a dig safe, given the cells known from earlier moves."""

    SINGLE_NUMBERS = 0
    CONTRADICTION = 1  # Assuming a mine there and propagating violates a constraint.
    COUNTING = 2


class MoveEvaluation(NamedTuple):
    move: int  # zero-based index
    cell: Cell
    verdict: Verdict
    risk: float | None  # probability that any dug cell is a mine; None if over budget
    better: GuessCandidate | None = None  # the best guess, if this was a poor one
    inference_level: InferenceLevel = InferenceLevel.SINGLE_NUMBERS

    @property
    def is_guess(self) -> bool:
        """True for any uncertain dig, including one whose verdict is unknown."""
        return self.risk is not None and 0 < self.risk < 1

    @property
    def is_mistake(self) -> bool:
        return self.verdict.is_mistake or self.better is not None


@dataclass(frozen=True)
class Review:
    evaluations: tuple[MoveEvaluation, ...]
    next_start: int | None  # the first move index of the next part; None if no moves remain

    @property
    def mistake_count(self) -> int:
        return sum(evaluation.is_mistake for evaluation in self.evaluations)

    @property
    def unknown_count(self) -> int:
        return sum(evaluation.verdict is Verdict.UNKNOWN for evaluation in self.evaluations)

    @property
    def accuracy_bounds(self) -> tuple[float, float] | None:
        """The minimum and maximum possible fraction of moves that are not mistakes."""
        if not (move_count := len(self.evaluations)):
            return None
        max_correct_count = move_count - self.mistake_count
        return (max_correct_count - self.unknown_count) / move_count, max_correct_count / move_count

    @property
    def survival_probability(self) -> float | None:
        """The probability of surviving every guess: 1 with no guess, None if a risk is unknown."""
        if any(evaluation.risk is None for evaluation in self.evaluations):
            return None
        risks = [evaluation.risk or 0 for evaluation in self.evaluations if evaluation.is_guess]
        return clamp_probability(prod(1 - risk for risk in risks)) if risks else 1.0
