"""A lesson is a small board that accepts only moves which the position justifies."""

from dataclasses import dataclass
from enum import Enum, auto
from math import isclose

from msgspec.structs import replace

from app.engine import Action, Cell, CellMask, Game, Grid, Layout, Move
from app.engine.cached_property import cached_property
from app.solver import probabilities
from app.solver.puzzles import Technique


class Goal(Enum):
    DIG = auto()  # every cell that is certainly safe
    FLAG = auto()  # every mine
    CHORD = auto()  # until the board is clear
    GUESS = auto()  # once, where the risk is lowest


class MoveRejection(Enum):
    """Why a lesson rejects a move."""

    UNPROVEN = auto()  # A dig that is not certainly safe, or a flag that is not certainly right.
    FLAGS_MISSING = auto()
    WRONG_ACTION = auto()


@dataclass(frozen=True)
class Lesson:
    name: str
    # Space-separated rows: a digit is open, . is covered and safe, * is a mine, F a flagged mine.
    diagram: str
    goal: Goal = Goal.DIG
    practice: Technique | None = None

    @cached_property
    def start(self) -> Game:
        rows = self.diagram.split()
        grid = Grid.from_size(len(rows), len(rows[0]))
        game = Game.from_layout(Layout(grid, grid.parse_mask(rows, "*F")))
        return replace(
            game, opened=grid.parse_mask(rows, "012345678"), flags=grid.parse_mask(rows, "F")
        )

    def restore_game(self, opened: CellMask, flags: CellMask) -> Game:
        """Return the game with `opened` and `flags` applied, ignoring cells that contradict it."""
        layout = self.start.required_layout
        opened = self.start.opened | (opened & layout.safe)
        return replace(self.start, opened=opened, flags=flags & layout.mines)

    def is_finished(self, game: Game) -> bool:
        match self.goal:
            case Goal.FLAG:
                return game.position.flags == game.required_layout.mines
            case Goal.GUESS:
                return game.opened != self.start.opened
        return not probabilities(game.position).safe

    def list_undecided_cells(self, game: Game) -> list[Cell]:
        """List the cells that stay uncertain in a finished lesson whose goal is `Goal.DIG`."""
        if self.goal is not Goal.DIG or game.won:
            return []
        return [cell for cell, risk in probabilities(game.position).items() if 0 < risk < 1]

    def find_rejection(self, game: Game, move: Move) -> MoveRejection | None:
        """Return why `move` is rejected, or None. A move that changes nothing is accepted."""
        cell, odds = game.grid.get_mask(move.x, move.y), probabilities(game.position)
        if move.action is Action.CHORD:
            unflagged_neighbours = game.grid.dilate_mask(cell) & game.position.covered & ~game.flags
            if cell & game.opened and unflagged_neighbours and not game.is_fully_flagged(move):
                return MoveRejection.FLAGS_MISSING
            return None
        if cell & (game.opened | game.flags):
            return None
        if move.action is Action.FLAG:
            return None if cell & odds.mines else MoveRejection.UNPROVEN
        min_risk = min(risk for _, risk in odds.items())
        if not isclose(odds[move.x, move.y] or 0, min_risk):
            return MoveRejection.UNPROVEN
        return MoveRejection.WRONG_ACTION if self.goal in (Goal.FLAG, Goal.CHORD) else None
