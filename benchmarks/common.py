"""Boards, timers and table output that the benchmarks share."""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random

from app.engine import PRESETS, Game, Setup
from app.storage.database import build_default_url
from tests.solver.positions import generate_won_game

BOARDS = {
    "Beginner": PRESETS["beginner"],
    "Expert": PRESETS["expert"],
    "100x100": Setup(100, 100, 2000),
    "255x255": Setup(255, 255, 13_000),
}
rng = Random()


@contextmanager
def create_temporary_database():
    with tempfile.TemporaryDirectory() as directory:
        yield build_default_url(Path(directory))


def time_call(function, *arguments, clock=time.process_time):
    """Return the duration of a call in ms by `clock`, and the call's result."""
    start = clock()
    result = function(*arguments)
    return (clock() - start) * 1000, result


def measure_wall_ms(function, *arguments):
    return time_call(function, *arguments, clock=time.perf_counter)[0]


def run_in_subprocess(function, *arguments):
    """Call `function` in a subprocess, because ms_toollib can abort its process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(function, *arguments).result()


def compute_percentile(samples, percent):
    return sorted(samples)[min(len(samples) - 1, len(samples) * percent // 100)]


def sample_single_digs(game, count):
    """Pick covered safe cells that each open only themselves, and together do not win."""
    cells = game.grid.list_cells(
        game.required_layout.safe & ~game.required_layout.zeros & ~game.opened
    )
    return rng.sample(cells, min(count, len(cells) - 1))


def record_game(setup):
    """Return a layout as text, and the moves that win it by deduction and lucky guesses."""
    layout, moves = generate_won_game(setup, rng, dig_all_safe=True)
    game, effective_moves = Game.from_layout(layout), []
    for move in moves:
        if game.get_dug_cells(move):
            game = game.play(move)
            effective_moves.append("{}/{}/{}".format(*move))
    return str(layout), effective_moves


def print_table(header, rows):
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(format_cell, row)), "|", flush=True)
    print()


def format_cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return str(value)
