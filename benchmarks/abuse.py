"""Move latency for other players while one client, at its own address, sends costly requests."""

import asyncio
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from threading import Event
from urllib.parse import urlencode

import psutil
from sqlalchemy import make_url

from benchmarks import load_generator
from benchmarks.common import create_temporary_database, print_table
from tests.hosting import expensive_requests
from tests.servers import HttpClient, start_server_command

CONNECTION_COUNT = 20
PLAYER_COUNT = 20
DURATION_SECONDS = 8
LONG_GAME_MOVE_COUNT = 140_000


def prepare_game_with_odds(post, method, path):
    expensive_requests.start_over_budget_game(post)
    return method, path


def prepare_lost_game(post, path):
    return "GET", path.format(post(f"/{expensive_requests.start_over_budget_game(post)}")["id"])


def prepare_long_game(post, path):
    return "GET", path.format(expensive_requests.lose_long_game(post, LONG_GAME_MOVE_COUNT))


def prepare_largest_board(post, method, path):
    post("/new", rows=255, cols=255, mines=13_000)
    return method, path


# Each prepares a client's session, and returns the request to repeat.
SCENARIOS = {
    "Reloading a tangle with the odds on": partial(
        prepare_game_with_odds, method="GET", path="/game"
    ),
    "Flags with the odds on": partial(prepare_game_with_odds, method="POST", path="/flag/0/0"),
    "Hints": partial(prepare_game_with_odds, method="POST", path="/hint?step=3"),
    "Analyses": lambda _post: ("POST", "/analyze", expensive_requests.build_over_budget_analysis()),
    "The page after a loss": partial(prepare_lost_game, path="/game"),
    "Reviews": partial(prepare_lost_game, path="/games/{}"),
    "Exports of a long game": partial(prepare_long_game, path="/games/{}.evf"),
    "The front page": lambda _post: ("GET", "/"),
    "Downloads": partial(prepare_long_game, path="/player/data"),
    "Reloading the largest board": partial(prepare_largest_board, method="GET", path="/game"),
    "Flags on it, as pages": partial(prepare_largest_board, method="POST", path="/flag/0/0"),
}


def repeat_request(port, cookie, stop_event, method, path, fields=None):
    client, statuses = HttpClient(port, cookie), Counter()
    while not stop_event.is_set():
        with suppress(OSError, HTTPException):  # The server stops with requests pending.
            statuses[client.send(method, path, accept="text/html", **fields or {})[0]] += 1
    return statuses


def get_peak_memory_mb(server):
    statuses = (
        Path(f"/proc/{worker.pid}/status")
        for worker in psutil.Process(server.process.pid).children()
    )
    return max(int(path.read_text().split("VmHWM:")[1].split()[0]) for path in statuses) / 1024


async def measure_other_players(server, games, start_load, seconds=DURATION_SECONDS):
    crowd = load_generator.Crowd(server.port, games)
    await crowd.connect_players(PLAYER_COUNT)
    start_load()
    return await crowd.run_players(seconds)


def measure_scenario(name, games):
    stop_event, futures = Event(), []
    with (
        ThreadPoolExecutor(CONNECTION_COUNT) as pool,
        create_temporary_database() as url,
        start_server_command(url) as server,
    ):
        heavy_client = HttpClient(server.port)
        request = SCENARIOS[name](partial(heavy_client.send_ok, "POST"))

        def start_load():
            for _ in range(CONNECTION_COUNT):
                futures.append(
                    pool.submit(
                        repeat_request, server.port, heavy_client.cookie, stop_event, *request
                    )
                )

        try:
            result, peak_mb = (
                asyncio.run(measure_other_players(server, games, start_load)),
                get_peak_memory_mb(server),
            )
        finally:
            stop_event.set()
    status_counts = sum((future.result() for future in futures), Counter())
    return (
        name,
        result.error_count,
        result.compute_latency_ms(95),
        peak_mb,
        urlencode(sorted(status_counts.items())),
    )


def measure_storage_and_deletion(games):
    """Store games for 15 s and delete the player, first with rate limits and then without."""
    for limits_enabled in ("true", "false"):
        with (
            create_temporary_database() as url,
            start_server_command(url, RATELIMIT_ENABLED=limits_enabled) as server,
        ):
            heavy_client = HttpClient(server.port)
            game_id = expensive_requests.lose_long_game(
                partial(heavy_client.send_ok, "POST"), LONG_GAME_MOVE_COUNT
            )
            deadline = time.monotonic() + 15
            while time.monotonic() < deadline:
                heavy_client.send("POST", f"/games/{game_id}/retry", at=LONG_GAME_MOVE_COUNT - 1)
                heavy_client.send("POST", "/dig/0/0")
            stored_mb = Path(make_url(url).database).stat().st_size / 1e6
            with ThreadPoolExecutor(1) as pool:
                delete = partial(
                    pool.submit, heavy_client.send_ok, "POST", "/player/delete", confirm="yes"
                )
                result = asyncio.run(measure_other_players(server, games, delete))
            yield limits_enabled, stored_mb, result.error_count, result.compute_latency_ms(95)


def main():
    games = load_generator.record_games()
    header = ("On 20 connections", "Others' errors", "Their p95 ms", "Worker's peak MB", "Answers")
    print_table(header, (measure_scenario(name, games) for name in SCENARIOS))
    header = ("Limits on", "MB stored", "Others' errors while deleting", "Their p95 ms")
    print_table(header, measure_storage_and_deletion(games))
