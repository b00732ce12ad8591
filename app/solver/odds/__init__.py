"""Exact mine probabilities, computed by counting the layouts consistent with a position."""

from app.solver.odds.cell_odds import Odds, compute_odds, probabilities

__all__ = ["Odds", "compute_odds", "probabilities"]
