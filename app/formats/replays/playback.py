"""Play a recording through the engine, so that its result is computed and not trusted."""

from collections.abc import Iterator
from itertools import count

from app.engine import CellMask, Game, GameState
from app.engine.errors import TooManyMovesError
from app.engine.game_options import BoardSource, GameOptions
from app.engine.game_state import CHECKPOINT_INTERVAL, MAX_MOVE_LIMIT
from app.engine.move_log import pack_move
from app.formats.replays.clicks import ClickConverter, is_on_board
from app.formats.replays.errors import (
    DamagedReplayError,
    ReplayMismatchError,
    UnfinishedReplayError,
)
from app.formats.replays.mouse import iter_clicks
from app.formats.replays.recording import Recording

_LATE_CLICK_MS = 1000  # A player may click once more before seeing that the game is lost.


def play_recording(recording: Recording) -> GameState:
    if not (recording.layout.mines and recording.layout.safe and recording.cell_pixels > 0):
        raise DamagedReplayError
    has_ended, click_counter = recording.won, count(1)
    for question_marks in recording.question_marks:
        state, has_late_clicks = _play_clicks(recording, question_marks, click_counter)
        if state.game.won or (state.game.lost and not (recording.won or has_late_clicks)):
            return state
        has_ended = has_ended or state.game.over
    raise ReplayMismatchError if has_ended else UnfinishedReplayError


def _play_clicks(
    recording: Recording, question_marks: bool, click_counter: Iterator[int]
) -> tuple[GameState, bool]:
    """Return the final state, and whether clicks continue over `_LATE_CLICK_MS` past its end.

    `click_counter` bounds the total work of all calls. `GameState.move_limit` cannot, since the
    move count restarts while the board is untouched.
    """
    options = GameOptions(recording.mode, source=BoardSource.IMPORTED_REPLAY)
    game = initial_game = Game.from_layout(recording.layout)
    safe_cells = recording.layout.safe
    move_limit = GameState("", options, game).move_limit
    clicks = iter_clicks(recording)
    converter = ClickConverter(question_marks, recording.left_click_chords)
    # The recording sets the clock, so the moves bypass `GameState.play`. That would also copy the
    # state and its log on every move.
    log: list[bytes] = []
    checkpoints: list[tuple[CellMask, CellMask]] = []
    started_at = ms = elapsed_ms = 0
    for click in clicks:
        if (move := converter.convert_click(click, game)) is None:
            continue
        if next(click_counter) > MAX_MOVE_LIMIT or len(log) >= move_limit:
            raise TooManyMovesError(move_limit)
        ms = click.ms
        if not game.opened:
            started_at = ms
        elif ms - started_at > elapsed_ms:
            elapsed_ms = ms - started_at
        game = game.play(move)
        log.append(pack_move(move, elapsed_ms))
        if len(log) % CHECKPOINT_INTERVAL == 0:
            checkpoints.append((game.opened, game.flags))
        if game.exploded or game.opened == safe_cells:
            break
        if not (game.opened or game.flags):
            # ms_toollib counts from the last moment at which the board was untouched.
            game, log, checkpoints = initial_game, [], []
    state = GameState(
        "",
        options,
        game,
        moves=len(log),
        log=b"".join(log),
        checkpoints=tuple(checkpoints),
        elapsed_ms=elapsed_ms,
    )
    late_clicks = (click for click in clicks if click.ms > ms + _LATE_CLICK_MS)
    return state, any(is_on_board(click, game.grid) for click in late_clicks)
