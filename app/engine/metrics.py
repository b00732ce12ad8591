"""Performance metrics based on 3BV (`bbbv`), the minimum number of digs that clears a board."""

from typing import NamedTuple

from app.engine.game import Game
from app.engine.game_state import GameState
from app.engine.grid import CellMask
from app.engine.layout import Layout

# Leaderboards exclude wins below this 3BV or above this 3BV/s, which do not reflect skill.
MIN_LISTED_BBBV = {"beginner": 5, "portrait": 15, "intermediate": 30, "expert": 100}
MAX_LISTED_SPEED = 20


class GameMetrics(NamedTuple):
    bbbv: int
    bbbv_solved: int
    clicks: int
    elapsed_ms: int

    @property
    def speed(self) -> float | None:
        return compute_speed(self.bbbv_solved, self.elapsed_ms)

    @property
    def efficiency(self) -> float:
        return self.bbbv_solved / self.clicks

    @property
    def estimated_ms(self) -> int | None:
        """The time to clear the whole board at `speed`, or None if that is zero or undefined."""
        return round(self.bbbv * 1000 / self.speed) if self.speed else None


def compute_metrics(state: GameState) -> GameMetrics:
    layout = state.game.required_layout
    total = compute_bbbv(layout)
    solved = total if state.game.won else compute_bbbv_solved(layout, state.game.opened)
    return GameMetrics(total, solved, state.moves, state.elapsed_ms)


def compute_speed(solved_bbbv: int, elapsed_ms: int) -> float | None:
    """Return 3BV per second, or None if no time elapsed, as in a game of one move."""
    return solved_bbbv * 1000 / elapsed_ms if elapsed_ms else None


def is_plausible_speed(speed: float | None) -> bool:
    return speed is not None and speed <= MAX_LISTED_SPEED


def is_listable(state: GameState, metrics: GameMetrics) -> bool:
    """Return whether a finished game qualifies for a leaderboard."""
    if not (state.game.won and state.options.is_listable and state.preset in MIN_LISTED_BBBV):
        return False
    return is_plausible_speed(metrics.speed) and metrics.bbbv >= MIN_LISTED_BBBV[state.preset]


def compute_opened_fraction(game: Game, start: Game) -> float:
    """Return the fraction of the safe cells covered in `start` that are open in `game`."""
    initial_count = start.opened.bit_count()
    return (game.opened.bit_count() - initial_count) / (game.grid.size - game.mines - initial_count)


def compute_bbbv(layout: Layout) -> int:
    return compute_bbbv_solved(layout, layout.safe)


def compute_bbbv_solved(layout: Layout, opened: CellMask) -> int:
    """Count the openings whose zeros are all open, and the open cells outside any opening."""
    grid, zeros = layout.grid, layout.zeros
    unsolved = grid.flood_fill(zeros & ~opened, within=zeros)
    return grid.count_components(zeros ^ unsolved) + (opened & ~grid.dilate_mask(zeros)).bit_count()
