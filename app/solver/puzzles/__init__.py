"""Puzzles: small positions in which a given technique proves a cell safe."""

from app.solver.puzzles.generation import PUZZLE_SETUP, generate_puzzle
from app.solver.puzzles.techniques import Technique, classify_proof

__all__ = ["PUZZLE_SETUP", "Technique", "classify_proof", "generate_puzzle"]
