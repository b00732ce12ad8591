"""How long the computer takes for a dig. `python -m benchmarks.computer` fits the constants."""

import math
from random import Random

from app.solver.computer.difficulty import Difficulty

MIN_RATING, MAX_RATING = 600, 2800
_REFERENCE_RATING, _REFERENCE_PACE_MS = 1500, 1300
_RATING_PER_DOUBLING = 500
_PACE_SIGMA = 0.2  # of the logarithm of the pace, from game to game

# Fitted to people's games: interval = pace * scale * (1 + distance) ** exponent * noise.
_DISTANCE_SCALE, _DISTANCE_EXPONENT = 0.40, 0.82
_NOISE_SIGMA = 0.57  # of the logarithm of an interval

# The extra time of a hard dig, in paces. The recorded players are experts, who know the patterns
# by sight. So these are chosen for the reference rating, and shrink to the experts' 0.1 to 0.5.
_THINKING_PACES = {Difficulty.SINGLE: 0.0, Difficulty.PAIR: 2.0, Difficulty.GLOBAL: 4.0}
_REACTION_MS = 700  # before the first dig, while the board loads


def compute_slowness(rating: float) -> float:
    """Return the ratio of the pace at `rating` to the pace at the reference rating."""
    return math.exp2((_REFERENCE_RATING - rating) / _RATING_PER_DOUBLING)


class DigTimer:
    """The clock of one game."""

    def __init__(self, rating: float, rng: Random) -> None:
        self._rng = rng
        self._slowness = compute_slowness(rating)
        self._pace_ms = _REFERENCE_PACE_MS * self._slowness * rng.lognormvariate(0, _PACE_SIGMA)
        self._elapsed_ms = _REACTION_MS + self._pace_ms

    def advance(self, distance: float, difficulty: Difficulty) -> int:
        """Add a dig that is `distance` cells from the previous one, and return the elapsed ms."""
        travel_paces = _DISTANCE_SCALE * math.pow(1 + distance, _DISTANCE_EXPONENT)
        thinking_paces = _THINKING_PACES[difficulty] * min(self._slowness, 1)
        noise = self._rng.lognormvariate(0, _NOISE_SIGMA)
        self._elapsed_ms += self._pace_ms * (travel_paces + thinking_paces) * noise
        return round(self._elapsed_ms)
