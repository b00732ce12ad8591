"""Imported replays, deduplicated for each player."""

from contextlib import suppress

from sqlalchemy import Connection, delete, select

from app.engine import Cell, Game, GameState, HistoryCategory
from app.engine.metrics import GameMetrics
from app.storage.errors import DeserializationError
from app.storage.games import results
from app.storage.serialization import codec
from app.storage.tables import games, replays

_SELECT_IMPORTED = select(replays).join(games).where(games.c.origin == HistoryCategory.REPLAY.value)


def add_replay_if_absent(
    connection: Connection,
    player_id: str,
    state: GameState,
    metrics: GameMetrics,
    mistakes: int | None,
    now: int,
) -> None:
    """Store `state` unless it exists. A player's writes are serialized, so the check is safe."""
    if results.find_outcome(connection, player_id, state.id) is None:
        results.add_finished_game(connection, player_id, state, metrics, now, mistakes)


def find_duplicate_replay(connection: Connection, player_id: str, state: GameState) -> str | None:
    """Return the id of the player's imported game with the layout, time and digs of `state`.

    Ids cannot be compared, since a merge keeps them. Nor can whole logs, since those of earlier
    releases may differ in clicks that had no effect.
    """
    query = _SELECT_IMPORTED.where(
        games.c.player_id == player_id, games.c.elapsed_ms == state.elapsed_ms
    )
    for game_id, data in connection.execute(query).all():
        with suppress(DeserializationError):
            stored = codec.decode_game(data)
            has_same_layout = stored.game.layout == state.game.layout
            if has_same_layout and _list_effective_digs(stored) == _list_effective_digs(state):
                return str(game_id)
    return None


def _list_effective_digs(state: GameState) -> list[Cell]:
    """Return the cell of each dig or chord that changed the board."""
    game, cells = Game.from_layout(state.game.required_layout), []
    for move in state.history:
        if game.get_dug_cells(move):
            cells.append((move.x, move.y))
        game = game.play(move)
    return cells


def delete_duplicates(connection: Connection, source_id: str, target_id: str) -> None:
    """Before a merge, delete the imported games of `source_id` that `target_id` has too."""
    target_times = _SELECT_IMPORTED.with_only_columns(games.c.elapsed_ms).where(
        games.c.player_id == target_id
    )
    candidates = _SELECT_IMPORTED.where(
        games.c.player_id == source_id, games.c.elapsed_ms.in_(target_times.correlate(None))
    )
    for game_id, data in connection.execute(candidates).all():
        with suppress(DeserializationError):
            if find_duplicate_replay(connection, target_id, codec.decode_game(data)):
                connection.execute(delete(games).filter_by(id=game_id))
