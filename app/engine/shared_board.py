"""One game that several players play at once, and what each of them has done.

Players act on views of the board that may be out of date. So a request states its intended result,
and is skipped if that has been reached or a teammate has since changed what it relied on.
"""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from app.engine.game import Action, Move
from app.engine.game_state import GameState
from app.engine.grid import Cell, CellMask
from app.engine.move_log import MoveLog

NO_PLAYER = 0  # the author of the first dig


class MoveRequest(NamedTuple):
    move: Move
    sets_flag: bool | None = True  # for a flag; None inverts the flag that the player saw
    seen_move_count: int | None = None  # of the board that the player saw, if it is known


class Outcome(StrEnum):
    MADE = "made"
    UNCHANGED = "unchanged"  # The move has no effect, as when a teammate has just made it.
    CELL_FLAGGED = "cell-flagged"  # a dig on a flag that the player had not seen
    FLAGS_CHANGED = "flags-changed"  # a chord beside a flag change that the player had not seen
    BOARD_ENDED = "board-ended"


class Contribution(NamedTuple):
    moves: int = 0
    opened: int = 0  # cells
    flags: int = 0  # set, including those that were removed later


class MineHit(NamedTuple):
    player: int
    cell: Cell
    move_index: int


class SharedBoard(Struct, frozen=True):
    """A player is identified by a number from 1."""

    state: GameState  # Its log may hold only the latest moves.
    authors: tuple[int, ...]  # the player of each move in `state.log`
    contributions: dict[int, Contribution] = {}
    hits: tuple[MineHit, ...] = ()

    @staticmethod
    def from_opening(opening: GameState, lives: int) -> "SharedBoard":
        state = replace(opening.with_lives(lives), given_moves=opening.moves)
        return SharedBoard(state, (NO_PLAYER,) * opening.moves)

    @property
    def has_player_moves(self) -> bool:
        """Whether anyone has moved. The clock waits for that."""
        return self.state.moves > self.state.given_moves

    def play(self, player: int, request: MoveRequest, now: int) -> tuple["SharedBoard", Outcome]:
        outcome = self._judge_request(player, request)
        if outcome is not Outcome.MADE:
            return self, outcome
        previous = self.state if self.has_player_moves else replace(self.state, read_at=now)
        state = previous.play(request.move, now)
        before, after = previous.game, state.game
        hit_mines = after.exploded | (after.revealed ^ before.revealed)
        hits = [MineHit(player, cell, previous.moves) for cell in after.grid.list_cells(hit_mines)]
        moves, opened, flags = self.contributions.get(player, Contribution())
        contribution = Contribution(
            moves + 1,
            opened + (after.opened ^ before.opened).bit_count(),
            flags + (after.flags & ~before.flags & ~hit_mines).bit_count(),
        )
        contributions = self.contributions | {player: contribution}
        # A chord may explode several mines, and costs one life.
        hits = [*self.hits, *hits[:1]]
        return SharedBoard(state, (*self.authors, player), contributions, tuple(hits)), outcome

    def slice_log(self, moves: slice) -> "SharedBoard":
        """Return this board with only the given `moves` of its log."""
        state = replace(self.state, log=MoveLog(self.state.log)[moves].packed)
        return replace(self, state=state, authors=self.authors[moves])

    def _judge_request(self, player: int, request: MoveRequest) -> Outcome:
        game, move = self.state.game, request.move
        cell = game.grid.get_mask(move.x, move.y)
        if move.action is Action.CHORD:
            unseen_flags = self._find_toggled_flags(request.seen_move_count, ignored_player=player)
            neighbours = game.grid.get_neighbours(move.x, move.y)
            if not game.over and neighbours & ~game.opened & unseen_flags:
                return Outcome.FLAGS_CHANGED
            dug = game.get_dug_cells(move)
            has_effect = bool(dug) and not dug & game.exploded
        elif cell & (game.opened | game.revealed | game.exploded):
            has_effect = False
        elif move.action is Action.FLAG and request.sets_flag is None:
            has_effect = not cell & self._find_toggled_flags(request.seen_move_count)
        elif move.action is Action.FLAG:
            has_effect = request.sets_flag != bool(cell & game.flags or game.won)
        elif cell & game.flags:
            unseen_flags = self._find_toggled_flags(request.seen_move_count, ignored_player=player)
            return Outcome.CELL_FLAGGED if cell & unseen_flags else Outcome.UNCHANGED
        else:
            has_effect = True
        if not has_effect:
            return Outcome.UNCHANGED
        return Outcome.BOARD_ENDED if game.over else Outcome.MADE

    def _find_toggled_flags(
        self, move_count: int | None, ignored_player: int = NO_PLAYER
    ) -> CellMask:
        """Return the cells whose flag differs from that after `move_count` moves.

        If the log no longer reaches back that far, any flag may differ.
        """
        unseen_count = 0 if move_count is None else self.state.moves - move_count
        grid, toggled = self.state.game.grid, 0
        if unseen_count > len(self.authors):
            return grid.all_cells
        start = len(self.authors) - unseen_count
        for move, author in zip(MoveLog(self.state.log)[start:], self.authors[start:], strict=True):
            if move.action is Action.FLAG and author != ignored_player:
                toggled ^= grid.get_mask(move.x, move.y)
        return toggled
