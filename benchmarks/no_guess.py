"""No-guess generation compared with Tatham's Mines and ms_toollib: CPU time and clumping."""

import os
import random
import shutil
import subprocess
from functools import partial
from itertools import product
from statistics import mean, median

from app.engine import PRESETS, Setup
from app.engine.layout import generate_random_layout
from app.engine.setup import Level
from app.formats.tatham import read_game_id
from app.solver.no_guess import no_guess_layout
from benchmarks.common import run_in_subprocess, time_call

TATHAM_PATH = shutil.which("sgt-mines", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
BOARD_COUNTS = {
    Setup(9, 9, 10): 2000,
    Setup(16, 16, 40): 1000,
    Setup(16, 30, 99): 400,
    Setup(16, 30, 162): 100,
    Setup(50, 50, 500): 30,
    Setup(100, 100, 2000): 9,
}
HARDEST_BOARD_COUNTS = {Setup(100, 100, 3399): 30, Setup(39, 255, 3380): 15, Setup(3, 255, 259): 30}
CLUMPING_BOARD_COUNTS = {Setup(9, 9, 26): 300, Setup(16, 30, 99): 300, Setup(16, 30, 162): 100}
BOARDS_PER_LEVEL = 1000


def main() -> None:
    print("### No-guess boards: median CPU ms\n")
    print("| Board | Ours | Tatham's | ms_toollib | Times as fast as the faster |")
    print("|---|---|---|---|---|")
    for setup, board_count in BOARD_COUNTS.items():
        ours = median(time_ours(setup, board_count))
        tatham, toollib = (
            time_tatham(setup, board_count),
            run_in_subprocess(time_toollib, setup, board_count),
        )
        ratio = min(peer for peer in (tatham, toollib) if peer) / ours
        print(format_row(setup, ours, tatham, toollib, ratio))

    print("\n### The hardest no-guess boards: CPU ms\n\n| Board | Median | Worst |\n|---|---|---|")
    for setup, board_count in HARDEST_BOARD_COUNTS.items():
        times = time_ours(setup, board_count)
        print(format_row(setup, median(times), max(times)))

    print_levels()

    print("\n### Clumping: mines next to each mine\n")
    print("| Board | Ours | Tatham's | Ordinary board |\n|---|---|---|---|")
    rng = random.Random()
    for setup, board_count in CLUMPING_BOARD_COUNTS.items():
        first_digs = sample_first_digs(setup, board_count)
        ours = compute_clumping(no_guess_layout(setup, first_dig, rng) for first_dig in first_digs)
        tatham = TATHAM_PATH and compute_clumping(generate_tatham_layouts(setup, board_count))
        ordinary = compute_clumping(
            generate_random_layout(setup, rng, first_dig) for first_dig in first_digs
        )
        print(format_row(setup, ours, tatham, ordinary))


def print_levels():
    print("\n### Levels: CPU ms\n\n| Board | Level | Median | Worst |\n|---|---|---|---|")
    for (name, setup), level in product(PRESETS.items(), Level):
        times = time_ours(setup, BOARDS_PER_LEVEL, level)
        print(f"| {name.title()} | {level.title()} | {median(times):.2g} | {max(times):.1f} |")


def format_row(setup, *values):
    cells = (f"{value:.3g}" if value else "not installed" for value in values)
    return f"| {setup.rows}x{setup.cols}/{setup.mines} | {' | '.join(cells)} |"


def sample_first_digs(setup, board_count):
    """Choose uniformly random first digs, as Tatham's generator does."""
    return [
        (random.randrange(setup.rows), random.randrange(setup.cols)) for _ in range(board_count)
    ]


def time_ours(setup, board_count, level=None):
    rng = random.Random()
    first_digs = sample_first_digs(setup, board_count)
    return [time_call(no_guess_layout, setup, first_dig, rng, level)[0] for first_dig in first_digs]


def time_toollib(setup, board_count):
    """Time the faster of ms_toollib's two generators, counting only solvable results."""
    import ms_toollib

    generators = [ms_toollib.laymine_solvable_adjust]
    if setup.mines < 100:  # beyond Expert its rejection sampling takes seconds, or fails
        generators.append(ms_toollib.laymine_solvable)
    medians = []
    for generator in generators:
        generate = partial(generator, setup.rows, setup.cols, setup.mines)
        attempts = [
            time_call(generate, *first_dig) for first_dig in sample_first_digs(setup, board_count)
        ]
        medians.append(median(ms for ms, (_, solvable) in attempts if solvable))
    return min(medians)


def run_tatham(setup, board_count, *options):
    size = f"{setup.cols}x{setup.rows}n{setup.mines}"
    command = [TATHAM_PATH, "--generate", str(board_count), *options, size]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def time_tatham(setup, board_count):
    if TATHAM_PATH is None:
        return None
    lines = run_tatham(setup, board_count, "--time-generation")
    return median(float(line.split()[-1]) for line in lines) * 1000


def generate_tatham_layouts(setup, board_count):
    return (read_game_id(line).layout for line in run_tatham(setup, board_count))


def compute_clumping(layouts):
    return mean(
        sum((plane & layout.mines).bit_count() << bit for bit, plane in enumerate(layout.counts))
        / layout.mines.bit_count()
        for layout in layouts
    )
