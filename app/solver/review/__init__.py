"""Verdicts on the moves of a finished game."""

from app.solver.review.evidence import build_evidence
from app.solver.review.move_classifier import count_mistakes, evaluate_move, review_moves
from app.solver.review.verdicts import InferenceLevel, MoveEvaluation, Review, Verdict

__all__ = [
    "InferenceLevel",
    "MoveEvaluation",
    "Review",
    "Verdict",
    "build_evidence",
    "count_mistakes",
    "evaluate_move",
    "review_moves",
]
