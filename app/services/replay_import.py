"""Store replays from other Minesweeper programs as finished games."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import GameState
from app.engine.metrics import compute_metrics
from app.solver.review import count_mistakes
from app.storage.database import Database
from app.storage.games.imported_replays import add_replay_if_absent, find_duplicate_replay
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import hash_secret


class ReviewedGame(NamedTuple):
    state: GameState
    mistakes: int | None


def review_imported_game(state: GameState) -> ReviewedGame:
    return ReviewedGame(
        state,
        count_mistakes(
            state.get_game_after(0), state.history, safe_start=state.options.has_safe_start
        ),
    )


def get_game_id(database: Database, player_id: str, state: GameState) -> str:
    """Return the id of the player's stored copy of `state`, or else an id derived from `state`.

    Concurrent imports of one file thus get the same id, and it is stored only once.
    """
    with database.read() as connection:
        stored_id = find_duplicate_replay(connection, player_id, state)
    return (
        stored_id or hash_secret(f"{player_id} {state.game.required_layout} {state.log.hex()}")[:24]
    )


def store_imported_games(context: SessionContext, games: Sequence[ReviewedGame]) -> SessionUpdate:
    """Store the `games` that the player does not have yet. The current game is unchanged."""
    writes = [
        partial(
            add_replay_if_absent,
            player_id=context.player_id,
            state=replace(state, id=get_game_id(context.database, context.player_id, state)),
            metrics=compute_metrics(state),
            mistakes=mistakes,
            now=now_ms(),
        )
        for state, mistakes in games
    ]
    return SessionUpdate(context.state, writes)
