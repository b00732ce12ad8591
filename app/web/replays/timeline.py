"""The timeline chart of a game. An x coordinate is a percentage of the game's duration."""

from typing import NamedTuple

from app.engine import GameState
from app.services.move_timing import MoveTiming, Pause
from app.solver.review import MoveEvaluation, Review

_MAX_MARKS = 60
_X_RESOLUTION = 500  # distinct x coordinates; more would not be visible


class PauseSpan(NamedTuple):
    pause: Pause
    left: float
    width: float


class Timeline:
    def __init__(
        self,
        state: GameState,
        part: Review,
        timing: MoveTiming,
        pauses: list[Pause],
        best_game: GameState | None,
    ) -> None:
        self._duration_ms = state.elapsed_ms
        log = state.history
        self.progress_path = self._build_progress_path(timing)
        self.best_game, self.best_progress_path = (
            best_game,
            self._build_progress_path(MoveTiming(best_game)) if best_game else "",
        )
        self.pauses = [
            PauseSpan(pause, self._to_x(pause.start_ms), self._to_x(pause.duration_ms))
            for pause in pauses
        ]
        marked = [
            evaluation
            for evaluation in part.evaluations
            if evaluation.is_guess or evaluation.is_mistake
        ]
        marked.sort(
            key=lambda evaluation: evaluation.is_mistake
        )  # Mistakes are drawn last, on top.
        self.marks: list[tuple[float, MoveEvaluation]] = [
            (self._to_x(log.get_elapsed_ms_after(evaluation.move + 1)), evaluation)
            for evaluation in marked[-_MAX_MARKS:]
        ]
        self.wasted_click_offsets = sorted(
            {self._to_x(log.get_elapsed_ms_after(move + 1)) for move in timing.wasted}
        )

    def _to_x(self, ms: int) -> float:
        return compute_timeline_x(ms, self._duration_ms)

    def _build_progress_path(self, timing: MoveTiming) -> str:
        """Build the SVG step path of `timing.progress`, 100 by 100, cut at this game's end."""
        y_by_x = {
            self._to_x(ms): round(100 * (1 - opened_fraction), 1)
            for ms, opened_fraction in timing.progress
            if ms <= self._duration_ms
        }
        # Extend the path horizontally to the end of its game, or to the right edge if earlier.
        end_x = self._to_x(min(timing.progress[-1][0], self._duration_ms))
        y_by_x.setdefault(end_x, min(y_by_x.values()))
        steps = "".join(f"H{x}V{y}" for x, y in y_by_x.items())
        return f"M{next(iter(y_by_x))} 100{steps}"


def compute_timeline_x(ms: int, duration_ms: int) -> float:
    return round(_X_RESOLUTION * ms / max(duration_ms, 1)) * 100 / _X_RESOLUTION
