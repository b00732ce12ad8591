"""The CPU time of a guess on Expert: python -m benchmarks.guess [--games N] [--corner]"""

import argparse
from random import randrange
from statistics import median

from app.bench.boards import BoardSeries, choose_default_first_dig
from app.bench.play import play_game
from app.bench.solvers import choose_cells
from app.bench.tally import estimate_win_rate
from app.engine import PRESETS, GameOptions, Mode
from benchmarks.common import compute_percentile, print_table, time_call


def main(games=500, corner=False, seed=None):
    setup, options = PRESETS["expert"], GameOptions(Mode.TOURNAMENT if corner else Mode.CLASSIC)
    seed = randrange(10**9) if seed is None else seed
    series = BoardSeries(setup, options, choose_default_first_dig(setup, options), seed)
    guess_times = []

    def choose_and_time_cells(position):
        ms, answer = time_call(choose_cells, position)
        if isinstance(answer, tuple):  # Safe cells are returned as a list.
            guess_times.append(ms)
        return answer

    win_count = sum(
        play_game(series, number, series.generate_layout(number), choose_and_time_cells).won
        for number in range(1, games + 1)
    )
    times = guess_times or [0.0]
    columns = {
        "Games": games,
        "Seed": seed,
        "Wins": estimate_win_rate(win_count, games),
        "CPU ms a guess: median": median(times),
        "p95": compute_percentile(times, 95),
        "worst": max(times),
    }
    print_table(list(columns), [columns.values()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.guess")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument(
        "--corner",
        action="store_true",
        help="start in a corner that is only safe, not with an opening at (3, 3)",
    )
    parser.add_argument("--seed", type=int, help="play the boards of `minesweeper bench --seed`")
    main(**vars(parser.parse_args()))
