"""Win counts, and the rates and standard errors that follow from them."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple


class Estimate(NamedTuple):
    value: float
    standard_error: float

    def __str__(self) -> str:
        return f"{self.value:.2%} ± {self.standard_error:.2%}"


def estimate_win_rate(win_count: int, game_count: int) -> Estimate:
    win_rate = win_count / game_count
    return Estimate(win_rate, sqrt(win_rate * (1 - win_rate) / game_count))


@dataclass
class Tally:
    """The results of a solver and, in a comparison, those of the built-in one on its boards."""

    game_count: int = 0
    win_count: int = 0
    builtin_win_count: int = 0
    disagreement_count: int = 0  # games that exactly one of the two solvers won

    def add_game(self, won: bool, builtin_won: bool) -> None:
        self.game_count += 1
        self.win_count += won
        self.builtin_win_count += builtin_won
        self.disagreement_count += won != builtin_won

    @property
    def win_rate(self) -> Estimate:
        return estimate_win_rate(self.win_count, self.game_count)

    @property
    def builtin_win_rate(self) -> Estimate:
        return estimate_win_rate(self.builtin_win_count, self.game_count)

    @property
    def difference(self) -> Estimate:
        """The mean of the paired differences, each of which is -1, 0 or 1."""
        mean = (self.win_count - self.builtin_win_count) / self.game_count
        variance = self.disagreement_count / self.game_count - mean**2
        return Estimate(mean, sqrt(variance / self.game_count))
