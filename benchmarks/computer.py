"""The computer opponent's speed, slips and strength: python -m benchmarks.computer [GAMES]

GAMES is a JSON Lines file of people's games, each with `layout` (rows, "*" for a mine) and `moves`
([action, row, column, ms]). With it, the constants of `solver/computer/timing.py` are fitted.
"""

import json
import sys
from collections import defaultdict
from math import dist, exp, log
from pathlib import Path
from random import Random
from statistics import linear_regression, mean, median, stdev

from app.engine import PRESETS, Action, Game, Grid, Layout, Move
from app.engine.metrics import compute_metrics, compute_opened_fraction
from app.services.matches.creation import plan_match
from app.solver.computer.difficulty import deduce_safe_cells
from app.solver.computer.play import play_game
from app.solver.constraints.propagation import NO_KNOWN_CELLS
from benchmarks.common import print_table, time_call

RATINGS = (600, 1000, 1500, 2000, 2500, 2800)
RATING_LEAD = 200
MIN_INTERVALS_PER_GAME = 5


def main(game_count=100):
    rng, rows = Random(1), []
    for preset in PRESETS:
        openings = [plan_match(preset).opening for _ in range(game_count)]
        rows += [[preset, rating, *measure_games(openings, rating, rng)] for rating in RATINGS]
    columns = ["Preset", "Rating", "Median s", "3BV/s", "Slips", f"Score against -{RATING_LEAD}"]
    print_table([*columns, "CPU ms"], rows)


def measure_games(openings, rating, rng):
    cpu_times, games = zip(
        *(time_call(play_game, opening, rating, rng) for opening in openings), strict=True
    )
    wins = [game for game in games if game.game.won]
    scores = [
        get_sort_key(game, opening)
        > get_sort_key(play_game(opening, rating - RATING_LEAD, rng), opening)
        for game, opening in zip(games, openings, strict=True)
    ]
    return (
        median(game.elapsed_ms for game in wins) / 1000,
        median(compute_metrics(game).speed for game in wins),
        f"{1 - len(wins) / len(games):.0%}",
        f"{mean(scores):.0%}",
        median(cpu_times),
    )


def get_sort_key(state, opening):
    return compute_opened_fraction(state.game, opening.game), -state.elapsed_ms


def list_intervals(record):
    """List (distance, ms, kind of deduction) from each move that opened cells to the next."""
    grid = Grid.from_size(len(record["layout"]), len(record["layout"][0]))
    game = Game.from_layout(Layout(grid, grid.parse_mask(record["layout"], "*")))
    intervals, previous = [], None
    for action, x, y, ms in record["moves"]:
        move = Move(Action(action), x, y)
        before, game = game, game.play(move)
        if game.opened == before.opened:
            continue
        if previous:
            known, difficulty = deduce_safe_cells(before.position, NO_KNOWN_CELLS)
            kind = difficulty if known.safe else "guess"
            if difficulty == "single" and not known.safe & before.get_dug_cells(move):
                kind = "harder than needed"
            intervals.append((dist((x, y), previous[0]), max(ms - previous[1], 1), kind))
        previous = (x, y), ms
    return intervals


def fit_timing(path):
    samples = []
    for line in path.read_text("utf-8").splitlines():
        if len(intervals := list_intervals(json.loads(line))) >= MIN_INTERVALS_PER_GAME:
            pace_ms = median(ms for _distance, ms, _kind in intervals)
            samples += [(log(1 + cells), log(ms / pace_ms), kind) for cells, ms, kind in intervals]
    simple = [sample[:2] for sample in samples if sample[2] == "single"]
    exponent, log_scale = linear_regression(*zip(*simple, strict=True))
    print(f"interval = pace * {exp(log_scale):.2f} * (1 + distance) ** {exponent:.2f}\n")
    residuals = defaultdict(list)
    for log_distance, log_interval, kind in samples:
        residuals[kind].append(log_interval - log_scale - exponent * log_distance)
    print_table(
        ["Deduction", "Intervals", "Factor", "Sigma"],
        [(kind, len(logs), exp(mean(logs)), stdev(logs)) for kind, logs in residuals.items()],
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        fit_timing(Path(sys.argv[1]))
    else:
        main()
