"""The puzzle rating. An answer is a match against the puzzle, whose rating is its difficulty."""

from collections.abc import Collection
from random import Random

from app.engine.rating import LOSS, WIN, Rating
from app.solver.puzzles.bank import GradedPuzzle, choose_puzzle

INITIAL_RATING = Rating(mean=1000.0)  # between single numbers and the simplest patterns
_DIFFICULTY_DEVIATION = 100.0  # A difficulty is an estimate, and no answer changes it.
_TARGET_OFFSET = -50.0  # A player then solves slightly more than half of the puzzles.
_TARGET_DEVIATION = 100.0


def rate_answer(rating: Rating, difficulty: int, *, is_correct: bool) -> Rating:
    return rating.add_result(Rating(difficulty, _DIFFICULTY_DEVIATION), WIN if is_correct else LOSS)


def choose_rated_puzzle(
    rating: Rating, excluded_rows: Collection[str], rng: Random
) -> GradedPuzzle:
    target = rng.gauss(rating.mean + _TARGET_OFFSET, _TARGET_DEVIATION)
    return choose_puzzle(target, excluded_rows, rng)
