"""The stars that one game of a stage earns."""

from typing import NamedTuple

from app.engine import GameState
from app.services.campaign.boards import get_par_ms
from app.services.campaign.stages import get_stage
from app.solver.review import count_mistakes


class Stars(NamedTuple):
    is_won: bool = False
    is_mistake_free: bool = False
    is_within_par: bool = False


MAX_STARS = len(Stars._fields)


def count_stage_mistakes(state: GameState) -> int | None:
    """Count the mistakes of a stage's game, or return None if that cannot earn a star."""
    if not _is_scored(state) or state.options.is_assisted:
        return None
    return count_mistakes(state.get_game_after(0), state.history)


def compute_stars(state: GameState, mistake_count: int | None) -> Stars:
    options = state.options
    if options.stage is None or not _is_scored(state):
        return Stars()
    if options.is_assisted:
        return Stars(is_won=True)
    return Stars(
        is_won=True, is_mistake_free=mistake_count == 0, is_within_par=_is_within_par(state)
    )


def can_earn_par_star(state: GameState, now: int) -> bool:
    """Return whether `state` is a stage's game that would earn the par star if won at `now`."""
    options = state.options
    return not (options.is_retry or options.is_assisted) and _is_within_par(
        state.advance_clock(now)
    )


def _is_within_par(state: GameState) -> bool:
    # Without help, each reason to forfeit means that the clock did not run for the whole game.
    if state.options.stage is None or state.options.forfeit is not None:
        return False
    displayed_ms = state.elapsed_ms // 1000 * 1000  # The game's clock shows whole seconds.
    return displayed_ms <= get_par_ms(get_stage(state.options.stage))


def _is_scored(state: GameState) -> bool:
    """A retry is never scored: its mines have been shown, and it may be another player's game."""
    return state.options.stage is not None and state.game.won and not state.options.is_retry
