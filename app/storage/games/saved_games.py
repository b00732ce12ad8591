"""Games saved for later."""

from typing import cast

from sqlalchemy import (
    ColumnElement,
    Connection,
    Delete,
    Update,
    delete,
    func,
    insert,
    select,
    update,
)

from app.engine import GameState
from app.storage.errors import WriteConflictError
from app.storage.records import listed_wins
from app.storage.serialization import codec
from app.storage.tables import saved_games

_IS_NOT_DELETED = saved_games.c.deleted_at.is_(None)


class SavedGame(codec.GameSummary):
    saved_at: int
    deleted_at: int | None


def add_saved_game(connection: Connection, player_id: str, state: GameState, now: int) -> None:
    row = {"player_id": player_id, "saved_at": now, "data": codec.encode_game(state)}
    connection.execute(insert(saved_games), {**row, **codec.summarize_game(state)})
    listed_wins.end_streak_on_save(connection, player_id, state)


def find_saved_game(
    connection: Connection, player_id: str | None, game_id: str, *, deleted: bool = False
) -> GameState | None:
    query = select(saved_games.c.data).filter_by(id=game_id, player_id=player_id)
    data = connection.scalar(query.where(~_IS_NOT_DELETED if deleted else _IS_NOT_DELETED))
    return None if data is None else codec.decode_game(data)


def delete_saved_game(connection: Connection, state: GameState) -> None:
    _execute_if_unchanged(connection, delete(saved_games).where(_IS_NOT_DELETED), state)


def mark_deleted(connection: Connection, state: GameState, now: int) -> None:
    _execute_if_unchanged(
        connection, update(saved_games).where(_IS_NOT_DELETED).values(deleted_at=now), state
    )


def restore_saved_game(connection: Connection, state: GameState) -> None:
    _execute_if_unchanged(
        connection, update(saved_games).where(~_IS_NOT_DELETED).values(deleted_at=None), state
    )


def _execute_if_unchanged(
    connection: Connection, statement: Update | Delete, state: GameState
) -> None:
    """Execute `statement` on the saved game, with its move count as the optimistic lock.

    Raises `WriteConflictError` if another device has changed the row since `state` was loaded.
    """
    if not connection.execute(statement.filter_by(id=state.id, clicks=state.moves)).rowcount:
        raise WriteConflictError


def count_saved_games(connection: Connection, player_id: str) -> int:
    query = select(func.count()).where(saved_games.c.player_id == player_id, _IS_NOT_DELETED)
    return connection.execute(query).scalar_one()


def list_saved_games(
    connection: Connection, player_id: str | None, deleted_since: int | None = None
) -> list[SavedGame]:
    """List a player's saved games, including those deleted at or after `deleted_since`."""
    columns = (saved_games.c[name] for name in SavedGame.__annotations__)
    condition: ColumnElement[bool] = _IS_NOT_DELETED
    if deleted_since is not None:
        condition |= saved_games.c.deleted_at >= deleted_since
    query = select(*columns).filter_by(player_id=player_id).where(condition)
    rows = connection.execute(query.order_by(saved_games.c.saved_at.desc(), saved_games.c.id))
    return [cast(SavedGame, row._asdict()) for row in rows]
