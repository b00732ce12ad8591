"""Serializes a `GameState` through `StoredGame`, so that the engine's types can change freely."""

from typing import TypedDict

import msgspec

from app.engine import CellMask, Game, GameOptions, GameState, Grid, Layout
from app.engine.game_state import Ghost
from app.storage.errors import DeserializationError
from app.storage.serialization.stored_game import Format1, Format2, StoredGame

_decoder = msgspec.msgpack.Decoder(Format1 | Format2)


def encode_game(state: GameState) -> bytes:
    game, options = state.game, state.options
    stored = StoredGame(
        id=state.id,
        mode=options.mode,
        rows=game.grid.rows,
        cols=game.grid.cols,
        mines=game.mines,
        level=options.level,
        source=options.source,
        challenge=options.challenge,
        opening=options.opening,
        is_retry=options.is_retry,
        forfeit=options.forfeit,
        stage=options.stage,
        auto_flag=options.auto_flag,
        layout=_encode_mask(game.layout.mines if game.layout else 0),
        opened=_encode_mask(game.opened),
        flags=_encode_mask(game.flags),
        exploded=_encode_mask(game.exploded),
        revealed=_encode_mask(game.revealed),
        paused=state.paused,
        shows_odds=state.shows_odds,
        moves=state.moves,
        given_moves=state.given_moves,
        log=state.log,
        checkpoints=tuple(
            (_encode_mask(opened), _encode_mask(flags)) for opened, flags in state.checkpoints
        ),
        elapsed_ms=state.elapsed_ms,
        read_at=state.read_at,
        is_live=state.is_live,
        penalty_ms=state.penalty_ms,
        lives=state.lives,
        mines_hit=state.mines_hit,
        ghost=state.ghost,
    )
    return msgspec.msgpack.encode(Format2(stored))


def decode_game(data: bytes) -> GameState:
    try:
        stored: StoredGame = _decoder.decode(data).game
    except (ValueError, TypeError) as error:  # msgspec's own errors are ValueErrors
        raise DeserializationError(str(error)) from error
    return GameState(
        id=stored.id,
        options=_decode_options(stored),
        game=_decode_board(stored),
        paused=stored.paused,
        shows_odds=stored.shows_odds,
        moves=stored.moves,
        given_moves=stored.given_moves,
        log=stored.log,
        checkpoints=tuple(
            (_decode_mask(opened), _decode_mask(flags)) for opened, flags in stored.checkpoints
        ),
        elapsed_ms=stored.elapsed_ms,
        read_at=stored.read_at,
        is_live=stored.is_live,
        penalty_ms=stored.penalty_ms,
        lives=stored.lives,
        mines_hit=stored.mines_hit,
        ghost=Ghost(*stored.ghost) if stored.ghost else None,
    )


class GameSummary(TypedDict):
    """The columns that lists show of a game."""

    id: str
    mode: str
    level: str | None
    challenge: str | None
    rows: int
    cols: int
    mines: int
    preset: str
    elapsed_ms: int
    clicks: int


def summarize_game(state: GameState) -> GameSummary:
    return {
        "id": state.id,
        "mode": state.options.mode.value,
        "level": state.options.level and state.options.level.value,
        "challenge": state.options.challenge if state.options.is_attempt else None,
        "rows": state.game.grid.rows,
        "cols": state.game.grid.cols,
        "mines": state.game.mines,
        "preset": state.preset,
        "elapsed_ms": state.elapsed_ms,
        "clicks": state.moves,
    }


def _decode_options(stored: StoredGame) -> GameOptions:
    return GameOptions(
        mode=stored.mode,
        level=stored.level,
        source=stored.source,
        challenge=stored.challenge,
        opening=stored.opening,
        is_retry=stored.is_retry,
        forfeit=stored.forfeit,
        stage=stored.stage,
        auto_flag=stored.auto_flag,
    )


def _decode_board(stored: StoredGame) -> Game:
    grid = Grid.from_size(stored.rows, stored.cols)
    mines, opened, flags, exploded, revealed = map(
        _decode_mask, (stored.layout, stored.opened, stored.flags, stored.exploded, stored.revealed)
    )
    if (mines | opened | flags | exploded) & ~grid.all_cells or (opened | exploded and not mines):
        raise DeserializationError(
            f"cell masks exceed the {stored.rows}x{stored.cols} grid, or open cells have no layout"
        )
    layout = Layout(grid, mines) if mines else None
    return Game(
        grid,
        stored.mines,
        layout,
        opened,
        flags,
        exploded,
        revealed,
        locks_revealed=stored.lives > 1,
        auto_flag=stored.auto_flag,
    )


def _decode_mask(data: bytes) -> CellMask:
    return int.from_bytes(data, "little")


def _encode_mask(cells: CellMask) -> bytes:
    return cells.to_bytes((cells.bit_length() + 7) // 8, "little")
