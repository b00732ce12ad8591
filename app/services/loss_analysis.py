"""Summarize why a player's recent games were lost, and where time and clicks were wasted."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from app.engine import Action, Game, GameState, Move
from app.services.move_timing import MoveTiming
from app.solver.errors import TooTangled
from app.solver.puzzles import Technique, classify_proof
from app.solver.review import Verdict, build_evidence, evaluate_move

MAX_ANALYZED_GAMES = 30
MAX_ANALYZED_GAME_SIZE = (
    1000  # cells or clicks; a larger game takes too long to analyze in a request
)
# If mistakes lose a smaller share of the games than this, speed matters more.
_MIN_SIGNIFICANT_LOSS_SHARE = 0.1


class LossCause(StrEnum):
    """Why a game was lost, other than by missing a `Technique`."""

    NEEDLESS_GUESS = "needless-guess"
    POOR_GUESS = "poor-guess"
    WRONG_FLAG = "wrong-flag"  # A wrong flag made a chord hit a mine.
    BLUNDER = "blunder"  # Its proof exceeded the solver's budget, so its technique is unknown.
    BAD_LUCK = "bad-luck"
    UNKNOWN = "unknown"


class LossSummary(NamedTuple):
    games: int
    losses: list[tuple[Technique | LossCause, int]]  # the most frequent first
    most_missed_technique: Technique  # the technique that needless guesses most often missed
    paused_share: float  # the share of the time
    wasted_share: float  # the share of the clicks

    @property
    def worst_mistake(self) -> tuple[Technique | LossCause, int] | None:
        """The mistake that lost the most games, or None if losses by mistake are insignificant."""
        mistakes = [
            (cause, count)
            for cause, count in self.losses
            if cause not in (LossCause.BAD_LUCK, LossCause.UNKNOWN)
        ]
        loss_count = sum(count for _, count in mistakes)
        return mistakes[0] if loss_count >= _MIN_SIGNIFICANT_LOSS_SHARE * self.games else None

    @property
    def has_few_mistakes(self) -> bool:
        """True if losses by mistake are insignificant, even counting every unknown loss as one."""
        loss_count = sum(count for cause, count in self.losses if cause is not LossCause.BAD_LUCK)
        return loss_count < _MIN_SIGNIFICANT_LOSS_SHARE * self.games


def summarize_losses(states: Sequence[GameState]) -> LossSummary:
    losses, overlooked = Counter[Technique | LossCause](), Counter[Technique]()
    for state in states:
        if state.game.lost:
            _record_loss(state, losses, overlooked)
    timings = [MoveTiming(state) for state in states]
    paused_ms = sum(pause.duration_ms for timing in timings for pause in timing.pauses)
    wasted_click_count = sum(len(timing.wasted) for timing in timings)
    return LossSummary(
        len(states),
        losses.most_common(),
        max(overlooked, key=overlooked.__getitem__, default=Technique.TWO_NUMBERS),
        paused_share=paused_ms / max(sum(state.elapsed_ms for state in states), 1),
        wasted_share=wasted_click_count / max(sum(state.moves for state in states), 1),
    )


def _record_loss(
    state: GameState, losses: Counter[Technique | LossCause], overlooked: Counter[Technique]
) -> None:
    game, move = state.get_game_after(state.moves - 1), state.history[-1]
    evaluation = evaluate_move(game, move)
    assert evaluation is not None
    match evaluation.verdict:
        case Verdict.FORCED_GUESS:
            losses[LossCause.POOR_GUESS if evaluation.better else LossCause.BAD_LUCK] += 1
        case Verdict.NEEDLESS_GUESS:
            losses[LossCause.NEEDLESS_GUESS] += 1
            if technique := _find_missed_technique(game, move):
                overlooked[technique] += 1
        case Verdict.BLUNDER if move.action is Action.CHORD:
            losses[LossCause.WRONG_FLAG] += 1
        case Verdict.BLUNDER:
            losses[_find_missed_technique(game, move) or LossCause.BLUNDER] += 1
        case Verdict.UNKNOWN:
            losses[LossCause.UNKNOWN] += 1


def _find_missed_technique(game: Game, move: Move) -> Technique | None:
    """Return the technique that `move` missed, or None if its proof exceeds the solver's budget."""
    try:
        return classify_proof(build_evidence(game, move).steps)
    except TooTangled:
        return None
