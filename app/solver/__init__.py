"""Board analysis: mine probabilities, proofs, game reviews and no-guess layouts."""

from app.solver.guess import best_guess
from app.solver.no_guess import no_guess_layout
from app.solver.odds import probabilities

__all__ = ["best_guess", "no_guess_layout", "probabilities"]
