"""Guess selection: which cell to dig when none is provably safe."""

from app.solver.guess.best import Guess, Reason, best_guess
from app.solver.guess.candidate import GuessCandidate

__all__ = ["Guess", "GuessCandidate", "Reason", "best_guess"]
