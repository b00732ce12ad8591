"""A full live race in rounds 1, 10 and 50: the delay from the common start to each racer's board.

The racers share one address, and send what their pages send from the lobby to the game page. The
rounds in between are written directly to the database, with a win for every racer.
"""

import asyncio
import time
from contextlib import ExitStack, closing

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import Action, Move
from app.engine.metrics import compute_metrics
from app.services.races.management import MAX_ROUNDS
from app.services.races.registration import MAX_RACERS
from app.storage.database import Database
from app.storage.games import results
from app.storage.races import challenges, standings
from app.storage.tokens import generate_id
from benchmarks.common import compute_percentile, create_temporary_database, print_table, rng
from benchmarks.race import connect_browsers, get_servers_cpu_ms
from tests.servers import HttpClient, PostgresCluster, start_server_command

MEASURED_ROUNDS = (1, 10, MAX_ROUNDS)


def store_wins(database, code):
    """Store a win with a random time for each participant of round `code` who has no attempt."""
    with database.write() as connection:
        won_state = challenges.find_challenge(connection, code).opening
        for cell in won_state.game.grid.list_cells(won_state.game.required_layout.safe):
            if not won_state.game.over and won_state.game.get_dug_cells(
                move := Move(Action.DIG, *cell)
            ):
                won_state = won_state.play(move, now=0)
        score = compute_metrics(won_state)
        for entry in standings.list_standing_rows(connection, code):
            if entry.game_id is None:
                state = replace(
                    won_state, id=generate_id(), elapsed_ms=rng.randrange(30_000, 300_000)
                )
                challenges.add_attempt(connection, entry.player_id, state)
                results.add_finished_game(
                    connection, entry.player_id, state, score, now_ms(), mistakes=0
                )


async def fetch_board(racer, race_path):
    """Follow the lobby and the countdown as race.js does. Return the game page's arrival time."""
    await racer.follow_page(race_path)
    await asyncio.sleep((racer.starts_at or 0) - time.perf_counter())
    await racer.submit_form(race_path)
    await racer.open_page("/game")
    arrived_at = time.time()
    await racer.refresh_game()
    return arrived_at


async def measure_round(servers, code, owner, cookies):
    race_path, racers = f"/c/{code}", await connect_browsers(servers, len(cookies))
    for racer, cookie in zip(racers, cookies, strict=True):
        racer.cookie = cookie
    await asyncio.gather(*(racer.open_page(race_path) for racer in racers))
    starts_at = owner.send_ok("POST", f"{race_path}/start")["starts_at"] / 1000
    boards = asyncio.gather(
        *(fetch_board(racer, race_path) for racer in racers), return_exceptions=True
    )
    await asyncio.sleep(starts_at - time.time())
    cpu_before_ms = get_servers_cpu_ms(servers)
    arrivals = await boards
    cpu_seconds = (get_servers_cpu_ms(servers) - cpu_before_ms) / 1000
    for racer in racers:
        racer.writer.close()
    delays = [arrival - starts_at for arrival in arrivals if isinstance(arrival, float)]
    return cpu_seconds, compute_percentile(delays, 50), max(delays), len(racers) - len(delays)


def measure_series(create_database, server_count, worker_count):
    with ExitStack() as stack:
        url = stack.enter_context(create_database())
        servers = [
            stack.enter_context(start_server_command(url, worker_count))
            for _ in range(server_count)
        ]
        database, owner = stack.enter_context(closing(Database(url))), HttpClient(servers[0].port)
        code = owner.send_ok("POST", "/challenges", preset="intermediate", live="yes")["code"]
        cookies = []
        for index in range(MAX_RACERS):
            participant = HttpClient(servers[0].port)
            participant.send_ok("POST", f"/c/{code}/join", name=f"Racer {index}")
            for method, path in (("POST", "/new"), ("GET", "/game")):  # Compile the templates.
                participant.send(method, path, accept="text/html", preset="beginner")
            cookies.append(participant.cookie)
        for round_number in range(1, MAX_ROUNDS + 1):
            owner.connection.close()  # The server may have closed it after its keep-alive timeout.
            if round_number > 1:
                code = owner.send_ok("POST", f"/c/{code}/rematch")["code"]
            if round_number in MEASURED_ROUNDS:
                owner.connection.close()
                yield round_number, *asyncio.run(measure_round(servers, code, owner, cookies))
            store_wins(database, code)


def measure_sites():
    for row in measure_series(create_temporary_database, server_count=1, worker_count=2):
        yield "SQLite, one server", *row
    with PostgresCluster(durable=True) as cluster:
        for row in measure_series(cluster.create_database, server_count=2, worker_count=1):
            yield "PostgreSQL, two servers", *row


def main():
    header = ("Site", "Round", "CPU s", "Median delay, s", "Longest delay, s", "Errors")
    print_table(header, measure_sites())
