"""Ghost races: replay the board of a finished game against its recorded progress."""

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import GameState
from app.engine.game import PenaltyMove
from app.engine.game_state import Ghost
from app.services.games import Preconditions, get_current_game, start_game
from app.services.move_timing import compute_split_times
from app.services.replays import count_moves_to_first_dig
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import generate_id

PROGRESS_STEP_COUNT = 100


def create_ghost_game(state: GameState) -> GameState:
    """Return an unranked game that starts after the first dig of `state`, against its ghost."""
    given_move_count = min(count_moves_to_first_dig(state), state.moves - 1)
    rewound = state.rewind_to(given_move_count, generate_id(), now_ms())
    times = compute_split_times(state, given_move_count, PROGRESS_STEP_COUNT)
    ghost = Ghost(
        state.id, rewound.game.opened.bit_count(), tuple(times), state.elapsed_ms, state.game.won
    )
    # The player's time before the first move is not counted, so skip the ghost's too.
    penalty_ms = state.penalty_ms if isinstance(state.history[given_move_count], PenaltyMove) else 0
    start_ms = max(
        state.history.get_elapsed_ms_after(given_move_count + 1) - penalty_ms,
        rewound.elapsed_ms,
    )
    return replace(rewound, ghost=ghost, elapsed_ms=start_ms)


def start_ghost_race(
    context: SessionContext, preconditions: Preconditions, state: GameState
) -> SessionUpdate:
    if preconditions.game_id:
        get_current_game(context, preconditions)  # A stale tab must not abandon a newer game.
    return start_game(context, preconditions, replace(state, read_at=now_ms()))
