"""Select the moves of a finished game that its review highlights."""

from contextlib import suppress
from heapq import nlargest
from typing import NamedTuple

from app.engine import GameState
from app.services.move_timing import Pause
from app.solver.coach import CellProof, hint
from app.solver.errors import TooTangled
from app.solver.odds import probabilities
from app.solver.puzzles import Technique, classify_proof
from app.solver.review import MoveEvaluation, Review, Verdict, build_evidence

_MAX_MOMENTS = 3
# A proof takes longer on a larger board. This is enough for every deduction of an Expert game.
_MAX_PROOFS_TIMES_CELLS = 100_000
_MIN_PROOFS = 20
_HARDEST_TECHNIQUE = list(Technique)[-1]


class DeductionSummary(NamedTuple):
    move: int
    technique: Technique
    steps: int


class AnalyzedPause(NamedTuple):
    """A pause, with the easiest technique that proved a cell safe at that point."""

    pause: Pause
    easiest_technique: Technique | None  # None if no cell was safe

    @property
    def move(self) -> int:
        return self.pause.move


def find_hardest_deduction(state: GameState, review: Review) -> DeductionSummary | None:
    """Return the hardest deduction, or None if single constraints proved every safe dig.

    Raise `TooTangled` if a proof exceeds the solver's budget, since that one may be the hardest.
    """
    nontrivial = [
        evaluation
        for evaluation in review.evaluations
        if evaluation.verdict is Verdict.SAFE and evaluation.inference_level
    ]
    deductions = []
    max_proofs = max(_MAX_PROOFS_TIMES_CELLS // state.game.grid.size, _MIN_PROOFS)
    for evaluation in nlargest(
        max_proofs, nontrivial, key=lambda evaluation: evaluation.inference_level
    ):
        proof = build_evidence(
            state.get_game_after(evaluation.move), state.history[evaluation.move]
        )
        assert isinstance(proof, CellProof)
        deductions.append(
            DeductionSummary(evaluation.move, classify_proof(proof.steps), len(proof.steps))
        )
        if deductions[-1].technique is _HARDEST_TECHNIQUE:
            break
    return max(
        deductions,
        key=lambda deduction: (list(Technique).index(deduction.technique), deduction.steps),
        default=None,
    )


def select_key_moments(
    state: GameState, review: Review, pauses: list[Pause]
) -> list[MoveEvaluation | AnalyzedPause]:
    """Select up to `_MAX_MOMENTS` moves.

    The priority is: mine hits, the riskiest mistakes, the longest pause, the riskiest guesses,
    and other pauses. `pauses` must be sorted longest first.
    """
    unsafe = [
        evaluation
        for evaluation in review.evaluations
        if evaluation.is_mistake or evaluation.is_guess
    ]
    unsafe.sort(key=lambda evaluation: -(evaluation.risk or 0))
    hits = [evaluation for evaluation in unsafe if state.is_mine_hit(evaluation.move)]
    mistakes = [evaluation for evaluation in unsafe if evaluation.is_mistake]
    candidates: list[MoveEvaluation | Pause] = [*hits, *mistakes, *pauses[:1], *unsafe, *pauses[1:]]
    selected: dict[int, MoveEvaluation | AnalyzedPause] = {}
    for moment in candidates:
        if len(selected) < _MAX_MOMENTS and moment.move not in selected:
            with suppress(TooTangled):
                selected[moment.move] = (
                    _analyze_pause(state, moment) if isinstance(moment, Pause) else moment
                )
    return list(selected.values())


def _analyze_pause(state: GameState, pause: Pause) -> AnalyzedPause:
    position = state.get_game_after(pause.move).position
    odds = probabilities(position)
    return AnalyzedPause(pause, classify_proof(hint(position, odds).steps) if odds.safe else None)
