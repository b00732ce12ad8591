"""Play moves on a room's board, start its next board, and load an earlier one."""

import random
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from app.clock import DAY_MS, now_ms
from app.engine import GameState
from app.engine.shared_board import MoveRequest, Outcome, SharedBoard
from app.services.races.attempts import generate_opening
from app.services.rooms import access, errors, membership
from app.storage.database import Database
from app.storage.errors import DatabaseUnavailableError, WriteConflictError
from app.storage.rooms import store
from app.storage.rooms.store import Room
from app.storage.tokens import generate_id

IDLE_TIMEOUT_MS = 7 * DAY_MS  # A room closes this long after its last move.
_MAX_CLIENTS = 48  # whose sequence numbers a room stores
_MAX_ATTEMPTS = 200
_BACKOFF_SECONDS = 0.002


class MoveBatch(NamedTuple):
    """With a `client_id`, the moves are numbered from `first_sequence`, and each is made once."""

    requests: Sequence[MoveRequest]
    game_id: str | None = None  # of the board that the moves are meant for
    client_id: str | None = None
    first_sequence: int = 1


class BatchResult(NamedTuple):
    room: Room
    outcomes: list[Outcome]


def generate_board(template: GameState, lives: int) -> SharedBoard:
    """Generate a board with the size and options of `template`, with its first dig made."""
    return SharedBoard.from_opening(generate_opening(generate_id(), template), lives)


def play_moves(
    database: Database, code: str, player_id: str | None, batch: MoveBatch
) -> BatchResult:
    outcomes: list[Outcome] = []

    def apply_batch(room: Room) -> Room:
        member = access.require_member(room, player_id)
        membership.record_presence(database, code, member)
        client_key = f"{member.number}:{batch.client_id}"
        stored_count = room.sequences.get(client_key, 0) + 1 - batch.first_sequence
        board, now = room.board, now_ms()
        outcomes.clear()
        for index, request in enumerate(batch.requests):
            if index < stored_count:
                outcome = Outcome.UNCHANGED
            elif batch.game_id not in (None, board.state.id):
                outcome = Outcome.BOARD_ENDED
            else:
                board, outcome = board.play(member.number, request, now)
            outcomes.append(outcome)
        if board is room.board:
            return room
        sequences = [entry for entry in room.sequences.items() if entry[0] != client_key]
        if batch.client_id:
            sequences.append((client_key, batch.first_sequence + len(batch.requests) - 1))
        return room._replace(board=board, sequences=dict(sequences[-_MAX_CLIENTS:]))

    return BatchResult(_update_board(database, code, apply_batch), outcomes)


def start_next_board(
    database: Database, code: str, player_id: str | None, game_id: str | None
) -> Room:
    """Replace the board `game_id`, unless a teammate just has. By default, replace an ended one.

    A board that is in progress needs its `game_id`, and `Room.can_give_up_board`.
    """
    next_boards: list[SharedBoard] = []  # so that a retry after a write conflict reuses the layout

    def replace_board(room: Room) -> Room:
        access.require_member(room, player_id)
        state = room.board.state
        if game_id not in (None, state.id):
            return room
        if not (state.game.over or (game_id and room.can_give_up_board(player_id))):
            raise errors.BoardInProgressError
        if not next_boards:
            next_boards.append(generate_board(state, state.lives))
        return room._replace(board=next_boards[0], round=room.round + 1)

    return _update_board(database, code, replace_board)


def _update_board(database: Database, code: str, transform: Callable[[Room], Room]) -> Room:
    """Commit the result of `transform` with optimistic locking, unless it returns its argument."""
    for conflict_count in range(_MAX_ATTEMPTS):
        old_room = access.load_room(database, code)
        if (new_room := transform(old_room)) is old_room:
            return old_room
        now = now_ms()
        new_room = new_room._replace(closes_at=max(old_room.closes_at, now + IDLE_TIMEOUT_MS))
        try:
            return store.commit_board(database, old_room, new_room, now)
        except WriteConflictError:
            time.sleep(random.uniform(0, min(conflict_count, 10) * _BACKOFF_SECONDS))
    raise DatabaseUnavailableError(f"room update failed after {_MAX_ATTEMPTS} conflicts")


def load_replay(database: Database, room: Room, round_number: int) -> SharedBoard:
    """Return the board of `round_number`, unless it is still being played."""
    if round_number > room.round:
        raise errors.RecordNotFoundError
    if round_number == room.round and room.is_open(now_ms()) and not room.board.state.game.over:
        raise errors.BoardInProgressError
    return load_full_board(database, room, round_number)


def load_full_board(database: Database, room: Room, round_number: int) -> SharedBoard:
    """Return the board of `round_number` with its whole move log."""
    with database.read() as connection:
        board = store.find_full_board(connection, room, round_number)
    if board is None:
        raise errors.RecordNotFoundError
    return board
