"""Races of 2, 30 and 200 players behind one address, compared with the same players playing solo.

Both groups play one no-guess Intermediate board with the same random pauses, concurrently, on
separate servers with the default limits. They send the pages' requests and hold the pages' event
streams, and an error stops the benchmark. CPU time is the servers', from the end of the
countdown to the last finish. A move's latency runs from when it is made, so it includes the page's
batching, until another racer's stream shows it.
"""

import asyncio
import html
import json
import os
import re
import time
from collections import deque
from contextlib import ExitStack, aclosing
from functools import partial
from itertools import cycle
from urllib.parse import urlencode

from app.engine import Action, Move
from app.engine.metrics import compute_opened_fraction
from app.services.races.attempts import get_challenge
from app.solver import probabilities
from app.storage.database import Database
from benchmarks.common import compute_percentile, create_temporary_database, print_table, rng
from benchmarks.load import get_process_tree_cpu_ms
from benchmarks.load_generator import SOLO_PROTOCOL, SimulatedClient, record_moves
from tests.servers import HttpClient, PostgresCluster, start_server_command

RACER_COUNTS = [int(count) for count in os.environ.get("RACER_COUNTS", "2 30 200").split()]
MOVES_PER_SECOND = float(os.environ.get("MOVES_PER_SECOND", 1))
MAX_MOVE_COUNT = int(os.environ.get("MAX_MOVE_COUNT", 1000))  # Lower it for a short run.
LOBBY_SECONDS = 6
SOLO_START_SECONDS_PER_PLAYER = 0.04


def parse_attribute(page, name):
    match = re.search(f"data-{name}=(['\"])(.*?)\\1", page)
    return match and html.unescape(match[2])


class SimulatedBrowser(SimulatedClient):
    async def open_page(self, path):
        """Load a page, and parse what its JS client would read."""
        page = (await self.send_request("GET", path, accept="text/html")).decode()
        self.state = json.loads(parse_attribute(page, "state"))
        self.events_path = parse_attribute(page, "events")
        starts_in = parse_attribute(page, "starts-in")
        self.starts_at = starts_in and time.perf_counter() + int(starts_in) / 1000
        if rivals := parse_attribute(page, "rivals"):
            batch_seconds = json.loads(rivals)["batchDelay"] / 1000
            self.protocol = self.protocol._replace(batch_seconds=batch_seconds)

    async def refresh_game(self):
        """Ask for the prefetch, as game.js does once its page has loaded."""
        await self.request_patch("GET", f"/game?{urlencode(self.get_preconditions())}")

    async def submit_form(self, path, **fields):
        await self.send_request("POST", path, fields, accept="text/html")

    async def retry_if_shed(self, send, *arguments):
        await self.send_when_due(time.perf_counter(), partial(send, *arguments))

    async def follow_page(self, path):
        """Follow the open page until its layout changes, and load it again, as race.js does."""
        async with aclosing(self.read_events(self.events_path)) as states:
            async for state in states:
                if state["layout"] != self.state["layout"]:
                    break
        await self.open_page(path)


def generate_safe_moves(start):
    """Yield the flags and digs of a player who never guesses, each with the progress after it."""
    game = start
    while not game.over:
        odds = probabilities(game.position)
        flags = [
            Move(Action.FLAG, *cell) for cell in game.grid.list_cells(odds.mines & ~game.flags)
        ]
        for move in flags + [Move(Action.DIG, *cell) for cell in game.grid.list_cells(odds.safe)]:
            if not game.over and (move.action is Action.FLAG or game.get_dug_cells(move)):
                game = game.play(move)
                yield move, round(compute_opened_fraction(game, start), 3)


class RaceScenario:
    def __init__(self, url, servers, solo_servers, racer_count, moves_per_second):
        self.servers, self.solo_servers = servers, solo_servers
        self.owner = HttpClient(servers[0].port)
        options = {"preset": "intermediate", "mode": "no-guess", "live": "yes"}
        code = self.owner.send_ok("POST", "/challenges", **options)["code"]
        database = Database(url)
        self.race_path, self.opening = f"/c/{code}", get_challenge(database, code).opening
        database.close()
        moves, self.progress = zip(*generate_safe_moves(self.opening.game), strict=True)
        self.moves = record_moves(self.opening.game, moves[:MAX_MOVE_COUNT])
        self.pauses = [
            [rng.expovariate(moves_per_second) for _ in self.moves] for _ in range(racer_count)
        ]
        # For each racer's name, the progress and time of each dig that no rival has been sent.
        self.unseen_digs = {f"Racer {index}": deque() for index in range(racer_count)}
        self.latencies_ms = []

    async def run(self):
        racers = await connect_browsers(self.servers, len(self.pauses))
        solo_players = await connect_browsers(self.solo_servers, len(self.pauses))
        await asyncio.gather(*map(self.join_race, racers, self.unseen_digs))
        self.owner.connection.close()  # The server may have closed it after its keep-alive timeout.
        asyncio.get_running_loop().call_later(
            1, self.owner.send_ok, "POST", f"{self.race_path}/start"
        )
        await asyncio.gather(*(racer.follow_page(self.race_path) for racer in racers))
        await asyncio.sleep(racers[0].starts_at - time.perf_counter())
        start_cpu = self.get_cpu_ms()
        streams, _ = await asyncio.gather(
            asyncio.gather(*map(self.play_race, racers, self.unseen_digs, self.pauses)),
            asyncio.gather(*map(self.play_solo, solo_players, self.pauses)),
        )
        race_cpu_ms, solo_cpu_ms = (
            end - start for start, end in zip(start_cpu, self.get_cpu_ms(), strict=True)
        )
        for stream in streams:
            if stream.done():
                stream.result()  # raises its error
            stream.cancel()
        for browser in (*racers, *solo_players):
            browser.writer.close()
        shed_count = sum(racer.result.shed_count for racer in racers)
        latencies_ms = [compute_percentile(self.latencies_ms, percent) for percent in (50, 95)]
        overhead = f"{race_cpu_ms / solo_cpu_ms - 1:+.0%}"
        return solo_cpu_ms, race_cpu_ms, overhead, *latencies_ms, shed_count

    def get_cpu_ms(self):
        return [get_servers_cpu_ms(self.servers), get_servers_cpu_ms(self.solo_servers)]

    async def join_race(self, racer, name):
        await asyncio.sleep(rng.random() * LOBBY_SECONDS)
        await racer.open_page(self.race_path)
        await racer.submit_form(f"{self.race_path}/join", name=name)
        await racer.open_page(self.race_path)

    async def play_race(self, racer, name, pauses):
        """Play, and return the task that reads the racer's stream. It outlasts their game."""
        await racer.retry_if_shed(racer.submit_form, self.race_path)
        await self.open_game(racer, pauses)
        for previous, progress, made_at in zip(
            (0, *self.progress), self.progress, racer.move_times, strict=False
        ):
            if progress > previous:
                self.unseen_digs[name].append((progress, made_at))
        stream = asyncio.create_task(self.watch_opponents(racer, name))
        await self.play_moves(racer)
        return stream

    async def play_solo(self, solo_player, pauses):
        # Their start must not take CPU time from the racers' start, which is simultaneous.
        await asyncio.sleep(len(self.pauses) * SOLO_START_SECONDS_PER_PLAYER * (1 + rng.random()))
        await solo_player.submit_form("/import", board=str(self.opening.game.required_layout))
        first_dig = "/{}/{}/{}".format(*self.opening.history[0])
        await solo_player.retry_if_shed(solo_player.request_patch, "POST", first_dig)
        await self.open_game(solo_player, pauses)
        await self.play_moves(solo_player)

    async def open_game(self, browser, pauses):
        await browser.retry_if_shed(browser.open_page, "/game")
        await browser.retry_if_shed(browser.refresh_game)
        browser.moves.extend(self.moves)
        browser.schedule_moves(time.perf_counter(), pauses)

    async def play_moves(self, browser):
        while browser.moves:
            await browser.send_when_due(browser.get_batch_due_time(), browser.send_due_moves)

    async def watch_opponents(self, racer, own_name):
        """Time each rival's digs until this stream shows them, unless another stream has."""
        async for rivals in racer.read_events(racer.events_path):
            for _key, _place, name, _state, progress, *_rest in rivals["lanes"]:
                digs = self.unseen_digs[name]
                while name != own_name and digs and digs[0][0] <= progress:
                    self.latencies_ms.append((time.perf_counter() - digs.popleft()[1]) * 1000)


def get_servers_cpu_ms(servers):
    return sum(get_process_tree_cpu_ms(server.process.pid) for server in servers)


async def connect_browsers(servers, count):
    browsers = [SimulatedBrowser(SOLO_PROTOCOL) for _ in range(count)]
    for browser, server in zip(browsers, cycle(servers)):
        await browser.connect(server.port)
    return browsers


def run_race_scenarios(name, create_database, server_count, worker_count):
    with ExitStack() as stack:
        urls = [stack.enter_context(create_database()) for _ in range(2)]
        sites = [
            [
                stack.enter_context(start_server_command(url, worker_count))
                for _ in range(server_count)
            ]
            for url in urls
        ]
        asyncio.run(RaceScenario(urls[0], *sites, 8, moves_per_second=50).run())  # warm-up
        for racer_count in RACER_COUNTS:
            scenario = RaceScenario(urls[0], *sites, racer_count, MOVES_PER_SECOND)
            yield name, racer_count, *asyncio.run(scenario.run())


def measure_sites():
    yield from run_race_scenarios(
        "SQLite, one server", create_temporary_database, server_count=1, worker_count=2
    )
    with PostgresCluster(durable=True) as cluster:
        yield from run_race_scenarios(
            "PostgreSQL, two servers", cluster.create_database, server_count=2, worker_count=1
        )


def main():
    header = ("Site", "Racers", "Alone, CPU ms", "Racing, CPU ms", "Extra")
    print_table((*header, "Median latency, ms", "p95", "Requests shed"), measure_sites())
