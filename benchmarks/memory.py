"""A server's startup time, and its worker's memory use over 100,000 moves."""

import time

import psutil

from benchmarks.common import create_temporary_database, print_table, rng
from tests.servers import HttpClient, start_gunicorn
from tests.solver.positions import generate_scattered_position

GAME_COUNT, MOVES_PER_GAME = 500, 200


def get_resident_mb(server):
    (worker,) = psutil.Process(server.process.pid).children()
    return worker.memory_info().rss / 2**20


def play_game(client):
    max_side = rng.choice((20, 40, 100, 255))
    rows, cols = rng.randint(9, max_side), rng.randint(9, max_side)
    client.send_ok("POST", "/new", rows=rows, cols=cols, mines=rows * cols // 6)
    for _ in range(MOVES_PER_GAME - 1):
        client.send_ok("POST", f"/flag/{rng.randrange(1, rows)}/{rng.randrange(cols)}")
    client.send_ok("POST", "/dig/0/0", accept="text/html")
    client.send("POST", "/hint", step=3)


def measure_memory(server):
    client = HttpClient(server.port)
    for game_number in range(1, GAME_COUNT + 1):
        play_game(client)
        if game_number % (GAME_COUNT // 5) == 0:
            yield f"{game_number * MOVES_PER_GAME:,} moves", get_resident_mb(server)
    for constraint_count in (3000, 7000, 15_000):
        position = "\n".join(
            generate_scattered_position(255, 255, 13_000, constraint_count, rng).to_lines()
        )
        client.send("POST", "/analyze", position=position, mines=13_000)
    yield "and 255x255 positions that use up the solver's budget", get_resident_mb(server)


def main():
    with create_temporary_database() as url:
        start = time.perf_counter()
        with start_gunicorn(url, workers=1, RATELIMIT_ENABLED="false") as server:
            print(f"First page, on an empty database: {time.perf_counter() - start:.2f} s\n")
            print_table(("After", "Worker, MB"), measure_memory(server))
