"""Classifies each dig and chord from the information that the player had at that move."""

from collections.abc import Sequence
from typing import NamedTuple

from app.engine.game import Game, Move
from app.engine.grid import CellMask, iter_indices
from app.solver.budget import Budget, BudgetExceededError, estimate_mask_work
from app.solver.constraints.propagation import (
    NO_KNOWN_CELLS,
    KnownCells,
    get_violated_numbers,
    propagate_constraints,
)
from app.solver.errors import TooTangled
from app.solver.guess import GuessCandidate
from app.solver.odds import Odds, compute_odds
from app.solver.odds.conditional import compute_combined_risk
from app.solver.review.avoidable_guess import classify_guess
from app.solver.review.guess_quality import find_better_guess
from app.solver.review.verdicts import InferenceLevel, MoveEvaluation, Review, Verdict

REVIEW_WORK = 7_000_000
MISTAKE_COUNT_WORK = 550_000
COMPARISON_WORK = 3_000_000  # a separate budget for comparing guesses with the best guess


def review_moves(
    game: Game,
    moves: Sequence[Move],
    start: int = 0,
    work: int = REVIEW_WORK,
    *,
    safe_start: bool = True,
) -> Review:
    """Evaluate `moves[start:]` until the `work` budget is exhausted, but at least one move.

    `game` is the state before `moves[start]`. With `has_safe_start`, the first dig of a game is not
    evaluated, unless it hit a mine and therefore was not protected.
    """
    classifier = _MoveClassifier(work, safe_start)
    evaluations: list[MoveEvaluation] = []
    for move_index, move in enumerate(moves[start:], start):
        if evaluation := classifier.evaluate(game, move.original, move_index):
            if (
                evaluation.verdict is Verdict.UNKNOWN
                and classifier.is_budget_exhausted
                and move_index > start
            ):
                # Earlier moves used part of the budget, so retry this move in the next part.
                return Review(tuple(evaluations), move_index)
            evaluations.append(evaluation)
        game = game.play(move)
        classifier.budget.remaining_work -= _estimate_move_work(game)
        if classifier.is_budget_exhausted and move_index + 1 < len(moves):
            return Review(tuple(evaluations), move_index + 1)
    return Review(tuple(evaluations), None)


def evaluate_move(game: Game, move: Move, *, safe_start: bool = True) -> MoveEvaluation | None:
    """Evaluate `move`, with index 0, in `game`, the state before the move.

    Return None if the move digs no cell or is a protected first dig.
    """
    return _MoveClassifier(REVIEW_WORK, safe_start).evaluate(game, move, 0)


def count_mistakes(game: Game, moves: Sequence[Move], *, safe_start: bool = True) -> int | None:
    """Count blunders and needless or poor guesses among `moves`, played from `game`.

    Return None if any move has no verdict.
    """
    if len(moves) * _estimate_move_work(game) > MISTAKE_COUNT_WORK:
        return None
    result = review_moves(game, moves, work=MISTAKE_COUNT_WORK, safe_start=safe_start)
    return None if result.unknown_count or result.next_start is not None else result.mistake_count


def _estimate_move_work(game: Game) -> int:
    return 3 * estimate_mask_work(game.grid)


class _Classification(NamedTuple):
    """The fields of a `MoveEvaluation` that follow its move index and cell."""

    verdict: Verdict
    risk: float | None
    better: GuessCandidate | None = None
    inference_level: InferenceLevel = InferenceLevel.SINGLE_NUMBERS


_SAFE = _Classification(Verdict.SAFE, 0.0)
_BLUNDER = _Classification(Verdict.BLUNDER, 1.0)
_UNKNOWN = _Classification(Verdict.UNKNOWN, None)


class _MoveClassifier:
    """Caches the known cells between moves, so that most digs need no solver call."""

    def __init__(self, work: int, safe_start: bool) -> None:
        self.budget, self._comparison_budget = Budget(work), Budget(COMPARISON_WORK)
        self._safe_start = safe_start
        self._known = NO_KNOWN_CELLS

    @property
    def is_budget_exhausted(self) -> bool:
        return self.budget.remaining_work < 0 or self._comparison_budget.remaining_work < 0

    def evaluate(self, game: Game, move: Move, move_index: int) -> MoveEvaluation | None:
        dug = game.get_dug_cells(move)
        is_protected = (
            self._safe_start and not game.started and not dug & game.required_layout.mines
        )
        if not dug or is_protected:
            return None
        try:
            classification = self._classify_from_known(dug) or self._classify_by_solving(game, dug)
        except BudgetExceededError:
            classification = _UNKNOWN
        return MoveEvaluation(move_index, (move.x, move.y), *classification)

    def _classify_from_known(
        self, dug: CellMask, level: InferenceLevel = InferenceLevel.SINGLE_NUMBERS
    ) -> _Classification | None:
        if dug & self._known.safe == dug:
            return _SAFE._replace(inference_level=level) if level else _SAFE
        return _BLUNDER if dug & self._known.mines else None

    def _classify_by_solving(self, game: Game, dug: CellMask) -> _Classification:
        """Classify `dug` by propagation, then by contradiction, and last by counting layouts."""
        position = game.position
        self._known = propagate_constraints(position, self._known, self.budget)
        if classification := self._classify_from_known(dug):
            return classification
        for index in iter_indices(dug & ~self._known.safe):
            safe, mines = self._known
            assumed = propagate_constraints(
                position, KnownCells(safe, mines | 1 << index), self.budget
            )
            if get_violated_numbers(position, assumed):
                self._known = KnownCells(safe | 1 << index, mines)
        if classification := self._classify_from_known(dug, InferenceLevel.CONTRADICTION):
            return classification
        try:
            odds = compute_odds(position, self._known, self.budget)
        except TooTangled as error:
            self._known = KnownCells(error.safe, error.mines)
            return self._classify_from_known(dug, InferenceLevel.COUNTING) or _UNKNOWN
        if dug & ~odds.safe and not dug & odds.mines:
            # `odds.known` is not cached, so a later dig of those cells still counts as a deduction.
            return self._classify_guessed_cells(game, odds, dug & ~odds.safe)
        self._known = odds.known
        if dug & odds.mines:
            return _BLUNDER
        return _SAFE._replace(inference_level=InferenceLevel.COUNTING)

    def _classify_guessed_cells(self, game: Game, odds: Odds, guessed: CellMask) -> _Classification:
        risk = None
        try:
            risk = compute_combined_risk(odds, guessed, self.budget)
            if risk == 1:
                return _BLUNDER
            verdict = classify_guess(game, odds, guessed, self.budget)
            if verdict is not Verdict.FORCED_GUESS:
                return _Classification(verdict, risk)
            return _Classification(
                verdict, risk, find_better_guess(odds, guessed, risk, self._comparison_budget)
            )
        except (BudgetExceededError, TooTangled):
            return _Classification(Verdict.UNKNOWN, risk)
