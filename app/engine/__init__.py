"""The rules of Minesweeper, as immutable values with no I/O.

Read the modules in this order: `grid` (sets of cells as bitmasks), `layout` (where the mines are),
`game` (dig, flag and chord) and `game_state` (a game with its clock and move log).
"""

from app.engine.game import Action, Game, Move
from app.engine.game_options import BoardSource, GameOptions, HistoryCategory, UnrankedReason
from app.engine.game_state import GameState, Status
from app.engine.grid import Cell, CellMask, Grid
from app.engine.layout import Layout
from app.engine.position import Position
from app.engine.setup import PRESETS, Level, Mode, Setup

__all__ = [
    "PRESETS",
    "Action",
    "BoardSource",
    "Cell",
    "CellMask",
    "Game",
    "GameOptions",
    "GameState",
    "Grid",
    "HistoryCategory",
    "Layout",
    "Level",
    "Mode",
    "Move",
    "Position",
    "Setup",
    "Status",
    "UnrankedReason",
]
