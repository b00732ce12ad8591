"""Odds compared with ms_toollib, and the CPU time of hard positions, hints and reviews."""

from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from random import Random
from statistics import median, quantiles

from app.engine import PRESETS, Game, Position, Setup
from app.engine.layout import generate_random_layout
from app.solver.coach import hint
from app.solver.errors import TooTangled
from app.solver.no_guess.solvability import SolvabilityCheck
from app.solver.odds import probabilities
from app.solver.review import count_mistakes, review_moves
from benchmarks.common import run_in_subprocess, time_call
from tests.solver.positions import (
    build_position,
    generate_lattice_board,
    generate_scattered_position,
    generate_won_game,
    iter_winning_turns,
)

EXPERT = PRESETS["expert"]
COMPARED_POSITION_COUNTS = {EXPERT: 1000, Setup(50, 50, 500): 200, Setup(100, 100, 2000): 16}
COMPARISON_REPEAT_COUNT = 3
DENSE_SETUPS = [Setup(16, 30, 162), Setup(30, 30, 270), Setup(50, 50, 700)]
SCATTERED_POSITIONS = [(16, 30, 130, 110), (30, 30, 200, 180), (30, 30, 270, 250)]
TOOLLIB_COVERED = 10


def main() -> None:
    rng = Random()
    compare_odds(rng)
    print("\n### Tangled positions: CPU ms for the odds\n")
    print("| Positions | Tried | Refused | Median | Worst |\n|---|---|---|---|---|")
    for setup in DENSE_SETUPS:
        time_hard_positions(f"Played, {format_setup(setup)}", sample_positions(setup, 4, 10, rng))
    for rows, cols, mines, constraint_count in SCATTERED_POSITIONS:
        positions = [
            generate_scattered_position(rows, cols, mines, constraint_count, rng) for _ in range(20)
        ]
        time_hard_positions(
            f"{constraint_count} scattered numbers, {rows}x{cols}/{mines}", positions
        )
    positions = [
        generate_scattered_position(255, 255, 13_000, constraint_count, rng)
        for constraint_count in range(3000, 30_000, 4000)
    ]
    time_hard_positions("Scattered numbers, 255x255/13000", positions)
    positions = [
        generate_lattice_board(side, side**2 // 3, lambda x, y: x % 2 and y % 2, rng)[1]
        for side in (20, 100, 255)
    ]
    time_hard_positions("A lattice of numbers, up to 255x255", positions)
    time_expert_games(rng)


def format_setup(setup):
    return f"{setup.rows}x{setup.cols}/{setup.mines}"


def sample_positions(setup, game_count, positions_per_game, rng):
    """Sample positions from all stages of some games, with nothing cached on them."""
    positions = []
    for _ in range(game_count):
        game_positions = [
            position for position, _, _ in iter_winning_turns(setup, rng, dig_all_safe=True)
        ][1:]
        positions += rng.sample(game_positions, min(positions_per_game, len(game_positions)))
    return [replace(position) for position in positions]


def iter_stalled_positions(setup, rng):
    """Play from a random first dig, and yield each position where single numbers stall.

    The game continues with every provably safe cell, or else the safest, and may be lost.
    """
    first_dig = rng.randrange(setup.rows), rng.randrange(setup.cols)
    layout = generate_random_layout(setup, rng, first_dig)
    check = SolvabilityCheck(setup.grid, layout.mines, setup.grid.get_mask(*first_dig))
    while not check.solve(use_pairs=False):
        position = build_position(layout, check.opened)
        yield position
        odds = probabilities(position)
        dug = odds.safe or setup.grid.get_mask(*min(odds.items(), key=itemgetter(1))[0])
        if dug & layout.mines:
            return
        check.apply_decided(dug)


def sample_stalled_positions(setup, position_count, rng):
    """Sample one stalled position from each game, so that the positions are independent."""
    positions = []
    while len(positions) < position_count:
        if game_positions := list(iter_stalled_positions(setup, rng)):
            positions.append(rng.choice(game_positions))
    return positions


def compare_odds(rng):
    print("### From text to exact odds: total CPU ms\n")
    print("| Board | Positions | Ours | ms_toollib | Times as fast |\n|---|---|---|---|---|")
    for setup, position_count in COMPARED_POSITION_COUNTS.items():
        positions = sample_stalled_positions(setup, position_count, rng)
        diagrams = [position.to_lines() for position in positions]
        our_ms, toollib_ms = run_in_subprocess(time_both_solvers, diagrams, setup.mines)
        columns = f"{our_ms:.1f} | {toollib_ms:.1f} | {toollib_ms / our_ms:.1f}"
        print(f"| {format_setup(setup)} | {len(positions)} | {columns} |")


def time_both_solvers(diagrams, mines):
    """Return our total ms and ms_toollib's, each the lowest of several alternating runs."""
    runs = [
        (time_ours(diagrams, mines), time_toollib(diagrams, mines))
        for _ in range(COMPARISON_REPEAT_COUNT)
    ]
    return tuple(map(min, zip(*runs, strict=True)))


def time_ours(diagrams, mines):
    return sum(time_call(parse_and_compute_odds, "\n".join(lines), mines)[0] for lines in diagrams)


def parse_and_compute_odds(text, mines):
    return probabilities(Position.parse(text, mines))


def time_toollib(diagrams, mines):
    import ms_toollib

    boards = [
        [
            [int(symbol) if symbol.isdigit() else TOOLLIB_COVERED for symbol in line]
            for line in lines
        ]
        for lines in diagrams
    ]
    return sum(time_call(ms_toollib.cal_probability_onboard, board, mines)[0] for board in boards)


def time_hard_positions(label, positions):
    def try_compute_odds(position):
        with suppress(TooTangled):
            return probabilities(position)

    times, results = zip(
        *(time_call(try_compute_odds, position) for position in positions), strict=True
    )
    rejected_count = sum(result is None for result in results)
    columns = f"{rejected_count} | {median(times):.1f} | {max(times):.0f}"
    print(f"| {label} | {len(times)} | {columns} |")


def time_expert_games(rng):
    print("\n### Hints and reviews on Expert: CPU ms\n")
    print("| Work | Tried | Median | p95 | Worst |\n|---|---|---|---|---|")
    games = [generate_won_game(EXPERT, rng) for _ in range(40)]
    for label, times in {
        "A hint": [
            time_call(hint, position)[0] for position in sample_positions(EXPERT, 50, 20, rng)
        ],
        "Reviewing a won game": [
            time_call(review_moves, Game.from_layout(layout), moves)[0] for layout, moves in games
        ],
        "Counting its mistakes": [
            time_call(count_mistakes, Game.from_layout(layout), moves)[0] for layout, moves in games
        ],
    }.items():
        columns = f"{median(times):.1f} | {quantiles(times, n=20)[-1]:.1f} | {max(times):.1f}"
        print(f"| {label} | {len(times)} | {columns} |")
