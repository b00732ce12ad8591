"""A cell that could be dug, with its evaluation."""

from dataclasses import dataclass

from app.engine.grid import Cell


@dataclass(frozen=True)
class GuessCandidate:
    cell: Cell
    risk: float
    win_chance: float | None = None  # with optimal play after this dig; only in a solved endgame
    progress: float | None = None  # the probability that the dig, if safe, proves another cell safe
    fifty_fifty_risk: float = 0.0  # the part of `risk` that is due to unavoidable 50/50 patterns
