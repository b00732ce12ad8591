"""The numbers that the JS client is sent in advance, so that it can draw safe digs at once."""

from typing import Any

from flask import current_app, request
from msgspec.structs import replace

from app.engine import GameState
from app.solver.safe_closure import compute_safe_closure
from app.web.board.renderer import BoardRenderer


def is_prefetch_requested() -> bool:
    """Return whether the request asks for a prefetch, and PREFETCH_ENABLED allows one."""
    return "X-Prefetch" in request.headers and current_app.config["PREFETCH_ENABLED"]


def build_prefetch(state: GameState, board: BoardRenderer) -> dict[str, Any] | None:
    """Return the numbers under the cells that safe digs can reach, if the request asks for them.

    Each run is a row, a first column, and the numbers from there, with "." for a cell not sent.
    """
    # Against a ghost the clock waits for the first move, which must therefore reach the server.
    if not (is_prefetch_requested() and state.is_clock_running):
        return None
    game = state.game
    closure = compute_safe_closure(game)
    lines = replace(game, opened=closure.cells, flags=0).position.to_lines()
    return {
        "runs": [
            [x, len(line) - len(line.lstrip(".")), numbers]
            for x, line in enumerate(lines)
            if (numbers := line.strip("."))
        ],
        "looks": board.render_looks("012345678"),
        "isComplete": closure.is_complete,
        "safeCount": game.grid.size - game.mines,
    }
