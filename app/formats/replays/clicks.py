"""Convert clicks to moves, so that a game has one move for each click that ms_toollib counts."""

from app.engine import Action, CellMask, Game, Grid, Move
from app.formats.replays.mouse import Click

_FLAG = Action.FLAG  # An enum lookup is slow, and this one is made for every click.


class ClickConverter:
    def __init__(self, question_marks: bool, left_click_chords: bool) -> None:
        self._left_click_chords = left_click_chords
        self._question_marks = question_marks
        self._questioned: CellMask = 0

    def convert_click(self, click: Click, game: Game) -> Move | None:
        """Return the move for `click` in `game`, or None if `click` is not counted."""
        action, x, y = click.action, click.x, click.y
        if not is_on_board(click, game.grid):
            is_counted = action is not Action.CHORD and not click.begins_chord
            return _create_no_op_move(click, game) if is_counted else None
        if action is not _FLAG:
            if self._left_click_chords and game.opened & game.grid.get_mask(x, y):
                return Move(Action.CHORD, x, y)
            return Move(action, x, y)
        cell = game.grid.get_mask(x, y)
        if game.opened & cell:
            return None if click.begins_chord else Move(action, x, y)
        # A cell with a question mark plays like one with no mark, so removing it changes nothing.
        if self._questioned & cell:
            self._questioned ^= cell
            return _create_no_op_move(click, game)
        if self._question_marks != click.inverts_question_marks:
            self._questioned |= game.flags & cell
        return Move(action, x, y)


def is_on_board(click: Click, grid: Grid) -> bool:
    return 0 <= click.x < grid.rows and 0 <= click.y < grid.cols


def _create_no_op_move(click: Click, game: Game) -> Move:
    """Return a move that leaves `game` unchanged, on the cell nearest to `click`."""
    x = min(max(click.x, 0), game.grid.rows - 1)
    y = min(max(click.y, 0), game.grid.cols - 1)
    is_open = game.opened & game.grid.get_mask(x, y)
    return Move(click.action if is_open else Action.CHORD, x, y)
