"""Generates layouts that are solvable from the first dig without guessing."""

from app.solver.no_guess.errors import (
    LevelNotFound,
    LevelNotOffered,
    NoGuessImpossible,
    NoLayoutFromHere,
    TooLargeForNoGuessError,
)
from app.solver.no_guess.generate import MAX_NO_GUESS_CELLS, no_guess_layout, workable_start

__all__ = [
    "MAX_NO_GUESS_CELLS",
    "LevelNotFound",
    "LevelNotOffered",
    "NoGuessImpossible",
    "NoLayoutFromHere",
    "TooLargeForNoGuessError",
    "no_guess_layout",
    "workable_start",
]
