"""Convert a played game to a `GameState`, and save it as a replay file."""

from pathlib import Path

from app.bench.boards import BoardSeries
from app.clock import now_ms
from app.engine import Action, Cell, Game, GameState, Move
from app.formats.evf_writer import write_evf

_DIG_INTERVAL_MS = 250  # A replay at the solver's own speed would be too fast to watch.


def build_game_state(series: BoardSeries, game_number: int, digs: list[Cell]) -> GameState:
    """Replay `digs` through the engine, omitting those that have no effect."""
    game = Game.from_layout(series.generate_layout(game_number))
    state = GameState(f"seed-{series.seed}-game-{game_number}", series.options, game)
    for cell in digs:
        move = Move(Action.DIG, *cell)
        if not state.game.over and state.game.get_dug_cells(move):
            state = state.play(move, now=state.moves * _DIG_INTERVAL_MS)
    return state


def save_replay(state: GameState, player_name: str, output_directory: Path) -> None:
    (output_directory / f"{state.id}.evf").write_bytes(write_evf(state, player_name, now_ms()))
