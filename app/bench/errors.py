"""The failures that end a run."""

import traceback


class BenchError(Exception):
    """A failure whose message is for the solver's author."""


class GameError(BenchError):
    def __init__(self, seed: int, game_number: int, reason: str) -> None:
        super().__init__(
            f"In game {game_number} of seed {seed}, {reason}\n"
            f"To play only this game, add: --seed {seed} --game {game_number}"
        )


def format_solver_traceback(error: BaseException) -> str:
    """Format `error` without the frame of the harness that caught it."""
    solver_frames = error.__traceback__.tb_next if error.__traceback__ else None
    return "".join(traceback.format_exception(type(error), error, solver_frames)).rstrip()
