"""Saved games. Saving moves a game and never copies it, so a loss cannot be undone."""

from functools import partial
from typing import NoReturn

from app.clock import now_ms
from app.engine import GameState, UnrankedReason
from app.services.errors import SaveNotFoundError, TooManySavedError
from app.services.games import (
    Preconditions,
    build_abandon_writes,
    check_autosave_confirmed,
    get_game_to_unrank,
    load_full_log,
)
from app.storage.database import WriteOperation
from app.storage.games import results, saved_games
from app.storage.sessions import SessionContext, SessionUpdate

MAX_SAVED_GAMES = 100


def save_game(context: SessionContext, preconditions: Preconditions) -> SessionUpdate:
    save_write = _build_save_write(context, get_game_to_unrank(context, preconditions))
    _check_save_limit(context)
    return SessionUpdate(None, [save_write])


def resume_saved_game(
    context: SessionContext, preconditions: Preconditions, game_id: str
) -> SessionUpdate:
    if context.state and context.state.id == game_id and not context.state.game.over:
        return SessionUpdate(context.state)
    state = _find_saved_game(context, game_id)
    if state is None:
        _raise_save_not_found(context, game_id)
    check_autosave_confirmed(preconditions, context.state)
    return SessionUpdate(
        state.resume(now_ms()),
        [partial(saved_games.delete_saved_game, state=state), *build_autosave_writes(context)],
    )


def delete_saved_game(
    context: SessionContext, preconditions: Preconditions, game_id: str
) -> SessionUpdate:
    """Abandon a saved game. `restore_saved_game` can undo that until the cleanup deletes it."""
    state = _find_saved_game(context, game_id)
    if state is None:
        return _handle_repeated_request(context, game_id, deleted=True)
    # Only an attempt needs confirmation, because abandoning one reveals its board.
    abandon_writes = build_abandon_writes(
        context, preconditions if state.is_attempt else Preconditions(), state
    )
    return SessionUpdate(
        context.state,
        [partial(saved_games.mark_deleted, state=state, now=now_ms()), *abandon_writes],
    )


def restore_saved_game(context: SessionContext, game_id: str) -> SessionUpdate:
    state = _find_saved_game(context, game_id, deleted=True)
    if state is None:
        return _handle_repeated_request(context, game_id, deleted=False)
    _check_save_limit(context)
    undo_abandon = partial(results.delete_abandoned_game, game_id=game_id)
    return SessionUpdate(
        context.state, [partial(saved_games.restore_saved_game, state=state), undo_abandon]
    )


def build_autosave_writes(context: SessionContext) -> list[WriteOperation]:
    """Return the writes that save the game in progress, if any, before another replaces it."""
    state = context.state
    return [_build_save_write(context, state)] if state and state.is_in_progress else []


def _check_save_limit(context: SessionContext) -> None:
    with context.database.read() as connection:
        if saved_games.count_saved_games(connection, context.player_id) >= MAX_SAVED_GAMES:
            raise TooManySavedError(MAX_SAVED_GAMES)


def _handle_repeated_request(
    context: SessionContext, game_id: str, *, deleted: bool
) -> SessionUpdate:
    """Succeed with no writes if the game is already in the requested `deleted` state."""
    if _find_saved_game(context, game_id, deleted=deleted) is None:
        _raise_save_not_found(context, game_id)
    return SessionUpdate(context.state)


def _raise_save_not_found(context: SessionContext, game_id: str) -> NoReturn:
    with context.database.read() as connection:
        outcome = results.find_outcome(connection, context.player_id, game_id)
    raise SaveNotFoundError(has_ended=outcome in (results.Outcome.WON, results.Outcome.LOST))


def _build_save_write(context: SessionContext, state: GameState) -> WriteOperation:
    now = now_ms()
    state = load_full_log(context, state.pause(now, UnrankedReason.SAVE))
    return partial(saved_games.add_saved_game, player_id=context.player_id, state=state, now=now)


def _find_saved_game(
    context: SessionContext, game_id: str, *, deleted: bool = False
) -> GameState | None:
    with context.database.read() as connection:
        return saved_games.find_saved_game(connection, context.player_id, game_id, deleted=deleted)
