"""Batches of moves from the JS client, which draws a move first and reports it afterwards.

A batch holds every move that the server has not acknowledged, so it may begin with moves that are
already stored. Each move has an age: the milliseconds since the player made it.
"""

from collections.abc import Sequence
from itertools import takewhile

from app.clock import now_ms
from app.engine import GameState, Move
from app.engine.move_log import MoveLog
from app.services import games
from app.services.errors import StaleMoveError
from app.services.game_factory import LayoutGenerator
from app.services.games import Preconditions
from app.storage.games import results
from app.storage.sessions import SessionContext, SessionUpdate


def play_batch(
    context: SessionContext,
    preconditions: Preconditions,
    moves: Sequence[Move],
    layout_generator: LayoutGenerator,
    ages_ms: Sequence[int],
) -> SessionUpdate:
    """Like `games.play_moves`, but skip the leading `moves` that an earlier request has stored."""
    state = games.get_current_game(context, preconditions._replace(move_count=None))
    first_index = preconditions.move_count
    applied_count = 0
    if first_index is not None and first_index < state.moves:
        stored_moves = _load_moves_from(context, state, first_index)
        pairs = zip(stored_moves, moves, strict=False)
        applied_count = len(list(takewhile(lambda pair: pair[0].original == pair[1], pairs)))
        if applied_count < len(stored_moves) or (state.paused and applied_count < len(moves)):
            raise StaleMoveError(applied_count)
        if applied_count == len(moves) or state.game.over:
            return SessionUpdate(state)
        preconditions = preconditions._replace(move_count=state.moves)
    now = now_ms()
    times = [now - age_ms for age_ms in ages_ms[applied_count:]]
    return games.play_moves(context, preconditions, moves[applied_count:], layout_generator, times)


def _load_moves_from(context: SessionContext, state: GameState, first_index: int) -> MoveLog:
    """Return the moves of `state` from `first_index`. The session may hold only the latest."""
    log = MoveLog(state.log)
    if state.moves - first_index <= len(log):
        return log[first_index - state.moves :]
    if not state.game.over:
        return games.load_full_log(context, state).history[first_index:]
    with context.database.read() as connection:
        finished = results.find_finished_game(connection, state.id)
    if finished is None:  # Its player is being deleted.
        raise StaleMoveError
    return finished.state.history[first_index:]
