"""The puzzle rating of simulated players, and puzzle latency: python -m benchmarks.puzzles"""

import time
from functools import partial
from random import Random
from statistics import mean, stdev
from unittest import mock

from app import create_app
from app.engine.rating import Rating
from app.solver.puzzles import Technique
from benchmarks.common import compute_percentile, create_temporary_database, print_table, time_call
from tests.game_client import GameClient
from tests.solver.simulated_players import simulate_player
from tests.web.rush.test_rush import find_cell

DEPTHS = (1, 2, 3)
CHECKPOINTS = (10, 25, 50, 100, 200)
RATINGS = (600, 1000, 1400, 1800, 2200, 2600, 3000)


def main(player_count=10, request_count=200):
    print_table(
        ["Clues at once", *(f"After {count}" for count in CHECKPOINTS), "Final range"],
        (measure_ratings(depth, player_count) for depth in DEPTHS),
    )
    with create_temporary_database() as url:
        app = create_app({"DATABASE_URL": url, "RATELIMIT_ENABLED": False})
        print_table(
            ["Puzzle", "Ready, p95 CPU ms", "Ready, p95 wall ms", "Proof, p95 CPU ms"],
            iter_latency_rows(app, request_count),
        )


def measure_ratings(depth, player_count):
    rng = Random(depth)
    histories = [simulate_player(depth, CHECKPOINTS[-1], rng) for _ in range(player_count)]
    samples = [[ratings[count - 1] for ratings in histories] for count in CHECKPOINTS]
    summaries = [f"{mean(ratings):.0f} ± {stdev(ratings):.0f}" for ratings in samples]
    return depth, *summaries, f"{min(samples[-1]):.0f} to {max(samples[-1]):.0f}"


def iter_latency_rows(app, request_count):
    for points in RATINGS:
        player = GameClient(app)
        # The rating is pinned, so that all the puzzles of a row have about one difficulty.
        with mock.patch("app.storage.puzzles.rated.get_final_rating") as get_final_rating:
            samples = []
            for index in range(request_count):
                get_final_rating.return_value = Rating(points, match_count=index)
                samples.append(measure_puzzle(player, "rated"))
        yield summarize_samples(f"Rated, at {points}", samples)
    yield *summarize_samples("Rush", measure_rush(GameClient(app))), "–"
    for technique in Technique:
        samples = [measure_puzzle(player, technique) for _ in range(request_count)]
        yield summarize_samples(technique, samples)


def measure_puzzle(player, kind):
    """Return the CPU and wall ms to deal a puzzle and render it, and the CPU ms to prove it."""

    def open_page():
        return player.client.post("/puzzles", data={"kind": kind}, follow_redirects=True)

    wall_ms, (cpu_ms, response) = time_call(time_call, open_page, clock=time.perf_counter)
    return cpu_ms, wall_ms, time_call(player.post, f"{response.request.path}/solution")[0]


def measure_rush(player):
    """Return the samples of one perfect run. An answer's response has the next puzzle."""
    run, samples = player.post("/rush"), []
    while not run["finished"]:
        x, y = find_cell(run, is_safe=True)
        number = run["puzzle"]["number"]
        submit = partial(player.post, f"/rush/{run['id']}", number=number, x=x, y=y)
        wall_ms, (cpu_ms, run) = time_call(time_call, submit, clock=time.perf_counter)
        samples.append((cpu_ms, wall_ms))
    return samples


def summarize_samples(label, samples):
    return label, *(compute_percentile(values, 95) for values in zip(*samples, strict=True))


if __name__ == "__main__":
    main()
