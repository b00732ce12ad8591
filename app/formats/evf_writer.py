"""Write EVF version 4, the replay format of Metasweeper: a board and the mouse events on it."""

import struct
from collections.abc import Iterable, Iterator

from app.engine import Action, Cell, Game, GameState, Layout, Mode, Move
from app.engine.game_options import HistoryCategory
from app.engine.metrics import compute_bbbv
from app.engine.move_log import TimedMove
from app.formats.bitmaps import write_bitmap
from app.formats.errors import TooLongForEvfError

SOFTWARE = "minesweeper-web"
MAX_ELAPSED_MS = 2**32 - 1

# Version, summary, settings, rows, columns, mines, cell size in pixels, mode.
HEADER = struct.Struct(">BBBBBHBH")
# 3BV, milliseconds, country, and the start and the end in microseconds since 1970.
RESULT = struct.Struct(">HI2sQQ")
# Relative to the previous event: milliseconds, pixels to the right, pixels down.
EVENT_DELTAS = struct.Struct(">Bhh")

WON, _NO_FLAGS = 0x80, 0x10  # in the summary
QUESTION_MARKS_OFF = 0x80  # in the settings
SAFE_FIRST_CELL, KNOWN_BOARD, FIRST_DIG_OPENS, NO_GUESS = 0, 1, 4, 5
PAUSE = 255

_VERSION = 4
_CELL_PIXELS = 16
_MODES = {
    Mode.CLASSIC: FIRST_DIG_OPENS,
    Mode.NO_GUESS: NO_GUESS,
    Mode.TOURNAMENT: SAFE_FIRST_CELL,
    Mode.ORIGINAL: SAFE_FIRST_CELL,  # EVF has no mode for a first dig that can lose.
}
# The reader distinguishes the two modes that share `SAFE_FIRST_CELL` by the software's name.
_TOURNAMENT_SOFTWARE = f"{SOFTWARE} (tournament)"
_END, _MOVE = 0, 1
_PRESS_AND_RELEASE = {Action.DIG: (2, 3), Action.FLAG: (4, 5), Action.CHORD: (6, 7)}
_BOTH_BUTTONS_DOWN_AND_UP = 9, 3, 5
_EMPTY = b"\0\0"  # a length prefix of zero


def write_evf(state: GameState, player: str, finished_at_ms: int) -> bytes:
    """Serialize a finished game. `state` must have its complete move log loaded."""
    if state.elapsed_ms > MAX_ELAPSED_MS:
        raise TooLongForEvfError(MAX_ELAPSED_MS)
    layout = state.game.required_layout
    is_fresh = state.options.history_category is HistoryCategory.FRESH
    header = HEADER.pack(
        _VERSION,
        (WON if state.game.won else 0) | (_NO_FLAGS if state.uses_no_flags else 0),
        QUESTION_MARKS_OFF,
        layout.grid.rows,
        layout.grid.cols,
        state.game.mines,
        _CELL_PIXELS,
        _MODES[state.options.mode] if is_fresh else KNOWN_BOARD,
    )
    start_us, end_us = (finished_at_ms - state.elapsed_ms) * 1000, finished_at_ms * 1000
    no_country, tournament = b"XX", ""
    result = RESULT.pack(compute_bbbv(layout), state.elapsed_ms, no_country, start_us, end_us)
    software = _TOURNAMENT_SOFTWARE if state.options.mode is Mode.TOURNAMENT else SOFTWARE
    texts = software, player, tournament, state.id
    names = b"".join(text.replace("\0", "").encode() + b"\0" for text in texts)
    device = metrics = checksum = _EMPTY
    events = b"".join(_iter_event_bytes(layout, _iter_explicit_moves(state)))
    return header + result + names + device + write_bitmap(layout) + metrics + events + checksum


def _iter_explicit_moves(state: GameState) -> Iterator[TimedMove]:
    """Yield moves that give the same game in a program that has no automatic or locked flags."""
    if not (state.game.auto_flag or state.game.locks_revealed):
        yield from state.history.iter_timed_moves()
        return
    game = state.get_game_after(0)
    for move, ms in state.history.iter_timed_moves():
        previous_flags, game = game.flags, game.play(move)
        if move.action is not Action.FLAG:
            yield TimedMove(move, ms)
        if not game.over:
            for cell in game.grid.list_cells(game.flags ^ previous_flags):
                yield TimedMove(Move(Action.FLAG, *cell), ms)


def _iter_event_bytes(layout: Layout, moves: Iterable[TimedMove]) -> Iterator[bytes]:
    x = y = previous_ms = 0
    # ms_toollib aborts unless the first event is a movement, or a press of an outer button.
    yield _pack_event(_MOVE, 0, _CELL_PIXELS // 2, _CELL_PIXELS // 2)
    for event_code, ms, (row, column) in _iter_button_events(layout, moves):
        delay_ms = ms - previous_ms
        while delay_ms > 0xFF:
            pause_ms = min(delay_ms, 0xFFFF)
            yield struct.pack(">BH", PAUSE, pause_ms)
            delay_ms -= pause_ms
        yield _pack_event(
            event_code, delay_ms, (column - y) * _CELL_PIXELS, (row - x) * _CELL_PIXELS
        )
        x, y, previous_ms = row, column, ms
    yield bytes([_END])


def _iter_button_events(
    layout: Layout, moves: Iterable[TimedMove]
) -> Iterator[tuple[int, int, Cell]]:
    game = Game.from_layout(layout)
    for move, ms in moves:
        press, release = _PRESS_AND_RELEASE[move.action]
        yield press, ms, (move.x, move.y)
        yield release, ms, (move.x, move.y)
        if not game.started:
            game = game.play(move)
            if move.action is Action.DIG and not game.started:
                # Before the clock starts, ms_toollib treats a dig on a flag as a button that stays
                # pressed. A chord outside the board releases it, and is not counted as a click.
                outside_cell = layout.grid.rows, layout.grid.cols
                yield from (
                    (event_code, ms, outside_cell) for event_code in _BOTH_BUTTONS_DOWN_AND_UP
                )


def _pack_event(event_code: int, delay_ms: int, delta_left: int, delta_top: int) -> bytes:
    return bytes([event_code]) + EVENT_DELTAS.pack(delay_ms, delta_left, delta_top)
