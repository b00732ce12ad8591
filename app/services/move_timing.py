"""Progress over time, pauses and wasted clicks of a finished game."""

from enum import StrEnum
from heapq import nlargest
from typing import NamedTuple

from app.engine import Action, Cell, Game, GameState, Move
from app.engine.game import PenaltyMove

MIN_PAUSE_MS = 2000


class Pause(NamedTuple):
    move: int  # the index of the move that ended the pause
    start_ms: int
    duration_ms: int


class WastedClickType(StrEnum):
    NO_EFFECT = "idle"  # The click changed nothing.
    UNDONE = "taken-back"  # It placed a flag that was later removed, or removed one.
    UNUSED = "unused"  # It placed a flag that no chord used.


class MoveTiming:
    """The timing of a finished game's moves, from index `start` up to `stop`."""

    def __init__(self, state: GameState, start: int = 0, stop: int | None = None) -> None:
        game, safe_cell_count = (
            state.get_game_after(start),
            state.game.required_layout.safe.bit_count(),
        )
        last_ms = state.history.get_elapsed_ms_after(start)
        # A step function, as pairs of elapsed ms and the share of safe cells that are open.
        self.progress = [(last_ms, game.opened.bit_count() / safe_cell_count)]
        self.pauses: list[Pause] = []
        self.wasted: dict[int, WastedClickType] = {}
        self._unused_flags: dict[Cell, int] = {}
        for index, (move, ms) in enumerate(state.history[start:stop].iter_timed_moves(), start):
            penalty_ms = state.penalty_ms if isinstance(move, PenaltyMove) else 0
            # In a race the clock runs before the first dig. That time is not a pause.
            if game.started and (gap_ms := ms - last_ms - penalty_ms) >= MIN_PAUSE_MS:
                self.pauses.append(Pause(index, last_ms, gap_ms))
            before, game, last_ms = game, game.play(move), ms
            if not isinstance(move, PenaltyMove):
                self._record_wasted_click(index, move, before, game)
            if game.opened != before.opened:
                self.progress.append((ms, game.opened.bit_count() / safe_cell_count))
        self.progress.append((last_ms, self.progress[-1][1]))
        if game.won:  # Otherwise a later chord might still have used the flag.
            self.wasted |= dict.fromkeys(self._unused_flags.values(), WastedClickType.UNUSED)

    def list_longest_pauses(self, count: int) -> list[Pause]:
        return nlargest(count, self.pauses, key=lambda pause: pause.duration_ms)

    def _record_wasted_click(self, index: int, move: Move, before: Game, after: Game) -> None:
        cell = move.x, move.y
        if after is before:
            self.wasted[index] = WastedClickType.NO_EFFECT
        elif move.action is Action.FLAG and after.flags & ~before.flags:
            self._unused_flags[cell] = index
        elif move.action is Action.FLAG:
            self.wasted[index] = WastedClickType.UNDONE
            if cell in self._unused_flags:
                self.wasted[self._unused_flags.pop(cell)] = WastedClickType.UNDONE
        elif move.action is Action.CHORD:
            for flag in after.grid.list_cells(after.grid.get_neighbours(*cell) & after.flags):
                self._unused_flags.pop(flag, None)


def compute_split_times(state: GameState, start: int, step_count: int) -> list[int]:
    """Return the elapsed ms at each of `step_count` equal steps of progress after move `start`.

    The first element is the time at `start`. The list is shorter if the game was not won.
    """
    progress = MoveTiming(state, start).progress
    initial_share = progress[0][1]
    times: list[int] = []
    for ms, opened_share in progress:
        step = int((opened_share - initial_share) / (1 - initial_share) * step_count)
        times += [ms] * (step + 1 - len(times))
    return times
