"""The board and its three moves. A move returns a new `Game`, or the same one if it is a no-op."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from app.engine.errors import GameOverError
from app.engine.grid import Cell, CellMask, Grid
from app.engine.layout import Layout
from app.engine.position import Position


class Action(StrEnum):
    DIG = "dig"
    FLAG = "flag"
    CHORD = "chord"


class Move(NamedTuple):
    action: Action
    x: int  # row
    y: int  # column

    @property
    def original(self) -> "Move":
        """The move that the player submitted, which differs only for a `PenaltyMove`."""
        return self


class PenaltyMove(Move):
    """A flag that replaces a move which hit a mine, if that costs only time or a spare life."""

    _original: Move

    def __new__(cls, mine: Cell, original: Move) -> "PenaltyMove":
        move = super().__new__(cls, Action.FLAG, *mine)
        move._original = original
        return move

    @property
    def original(self) -> Move:
        return self._original


class Game(Struct, frozen=True):
    grid: Grid
    mines: int  # the total count
    layout: Layout | None = None  # None until the first dig, in most modes
    opened: CellMask = 0
    flags: CellMask = 0
    exploded: CellMask = 0
    revealed: CellMask = 0  # mines that a `PenaltyMove` disclosed
    locks_revealed: bool = False  # whether the flags on `revealed` cannot be removed
    auto_flag: bool = False  # whether `settled_mines` are flagged after each dig

    @staticmethod
    def from_layout(layout: Layout) -> "Game":
        return Game(layout.grid, layout.mines.bit_count(), layout)

    @property
    def started(self) -> bool:
        return bool(self.opened or self.exploded)

    @property
    def lost(self) -> bool:
        return bool(self.exploded)

    @property
    def won(self) -> bool:
        return self.layout is not None and self.opened == self.layout.safe and not self.exploded

    @property
    def over(self) -> bool:
        return bool(self.exploded) or (self.layout is not None and self.opened == self.layout.safe)

    @property
    def mines_left(self) -> int:
        return 0 if self.won else self.mines - self.flags.bit_count()

    @property
    def settled_mines(self) -> CellMask:
        """The covered neighbours of each open number that equals the count of those neighbours."""
        if self.layout is None:
            return 0
        # A number equals that count exactly if none of its covered neighbours is safe.
        settled_numbers = self.opened & ~self.grid.dilate_mask(self.layout.safe ^ self.opened)
        return self.grid.dilate_mask(settled_numbers) & self.layout.mines

    @property
    def locked_flags(self) -> CellMask:
        """The flags that the game has set on certain mines, which the player cannot remove."""
        revealed = self.revealed if self.locks_revealed else 0
        return revealed | self.settled_mines if self.auto_flag else revealed

    def play(self, move: Move) -> "Game":
        if self.over:
            raise GameOverError
        if move.action is Action.FLAG:
            cell = self.grid.get_mask(move.x, move.y)
            if isinstance(move, PenaltyMove):
                return replace(self, flags=self.flags | cell, revealed=self.revealed | cell)
            is_fixed = cell & self.opened or cell & self.locked_flags
            return self if is_fixed else replace(self, flags=self.flags ^ cell)
        dug = self.get_dug_cells(move)
        return self._open_cells(dug) if dug else self

    def get_dug_cells(self, move: Move) -> CellMask:
        """Return the cells that `move` digs directly, excluding the flood fill from zeros."""
        cell = self.grid.get_mask(move.x, move.y)
        if move.action is Action.DIG:
            return 0 if cell & self.opened or cell & self.flags else cell
        if move.action is Action.CHORD and cell & self.opened and self.is_fully_flagged(move):
            neighbours = self.grid.get_neighbours(move.x, move.y)
            return neighbours ^ (neighbours & (self.opened | self.flags))
        return 0

    def is_fully_flagged(self, move: Move) -> bool:
        """Return whether the cell of `move` has as many adjacent flags as adjacent mines."""
        flags = self.grid.get_neighbours(move.x, move.y) & self.flags
        return flags.bit_count() == self.required_layout.get_number(move.x, move.y)

    def _open_cells(self, dug: CellMask) -> "Game":
        layout = self.required_layout
        exploded = dug & layout.mines
        newly_opened = dug ^ exploded
        if newly_opened & layout.zeros:
            newly_opened = layout.compute_flood(
                newly_opened, closed=layout.safe & ~(self.opened | self.flags)
            )
        game = replace(self, opened=self.opened | newly_opened, exploded=exploded)
        if self.auto_flag and not exploded:
            return replace(game, flags=game.flags | game.settled_mines)
        return game

    @property
    def required_layout(self) -> Layout:
        """`layout`, for callers that know it has been generated."""
        if self.layout is None:
            raise ValueError("layout is None: the mines have not been generated")
        return self.layout

    @property
    def position(self) -> Position:
        opened = self.opened
        ones, twos, fours, eights = self.required_layout.counts if opened else (0, 0, 0, 0)
        numbers = (ones & opened, twos & opened, fours & opened, eights & opened)
        flags = self.required_layout.mines if self.won else self.flags
        return Position(self.grid, self.mines, opened, numbers, flags, self.revealed)

    def to_lines(self, *, shows_revealed: bool = False) -> list[str]:
        """Return the board as the player sees it, with one string per row.

        With `shows_revealed`, the mines in `revealed` are marked as exploded instead of flagged.
        """
        exploded = self.exploded | self.revealed if shows_revealed else self.exploded
        if not self.lost:
            return self.position.to_lines(exploded=exploded)
        mines = self.required_layout.mines
        return self.position.to_lines(mines & ~self.flags, exploded, self.flags & ~mines)
