"""Server CPU time per move, the number of players that two workers sustain, and overload."""

import asyncio
import gc
import os
from contextlib import ExitStack, contextmanager
from itertools import count

import psutil

from app.server.connections import raise_descriptor_limit
from benchmarks.common import create_temporary_database, print_table
from benchmarks.load_generator import SOLO_PROTOCOL, UNBATCHED_PROTOCOL, Crowd, record_games
from benchmarks.releases import CURRENT_RELEASE, list_releases, start_release
from tests.servers import PostgresCluster

STEP_SECONDS = int(os.environ.get("STEP_SECONDS", "10"))
OVERLOAD_PLAYER_COUNT = int(os.environ.get("OVERLOAD_PLAYER_COUNT", "600"))
CPU_PLAYER_COUNT = 30
MAX_P99_MS = 50
RESULT_HEADER = ("Players", "Moves", "Requests", "Shed", "Errors", "Median ms", "p99", "Longest")


class Site:
    """A release's server on a database of its own, and its players."""

    def __init__(self, name, crowd, pids):
        self.name, self.crowd, self.pids = name, crowd, pids

    def get_cpu_ms(self):
        return sum(map(get_process_tree_cpu_ms, self.pids))

    async def run_step(self, player_count, seconds):
        await self.crowd.connect_players(player_count)
        gc.freeze()  # A full collection in the load generator would count as latency.
        return await self.crowd.run_players(seconds)


@contextmanager
def start_site(release, database, games, is_batched=True):
    with ExitStack() as stack:
        if database == "PostgreSQL":
            cluster = stack.enter_context(PostgresCluster(durable=True))
            url, pids = stack.enter_context(cluster.create_database()), [cluster.read_pid()]
        else:
            url, pids = stack.enter_context(create_temporary_database()), []
        server = stack.enter_context(start_release(release, url))
        protocol = SOLO_PROTOCOL if is_batched and release.has_prefetch else UNBATCHED_PROTOCOL
        yield Site(release.name, Crowd(server.port, games, protocol), [server.process.pid, *pids])


def get_process_tree_cpu_ms(pid):
    """Return the CPU time of process `pid` and its children, including those that have exited."""
    root = psutil.Process(pid)
    all_times = [process.cpu_times() for process in (root, *root.children())]
    return 1000 * sum(
        times.user + times.system + times.children_user + times.children_system
        for times in all_times
    )


async def measure_move_cpu(sites):
    """Load all `sites` concurrently, so that background noise affects them equally."""
    for seconds in (STEP_SECONDS, 4 * STEP_SECONDS):  # The first round warms the workers up.
        for site in sites:
            await site.crowd.connect_players(CPU_PLAYER_COUNT)
        start_cpu_ms = [site.get_cpu_ms() for site in sites]
        results = await asyncio.gather(*(site.crowd.run_players(seconds) for site in sites))
    await asyncio.sleep(0.5)  # The mistakes of the last games are counted in the background.
    return [
        (
            site.name,
            result.move_count / len(result.latencies_ms),
            (site.get_cpu_ms() - start_ms) / result.move_count,
            result.compute_latency_ms(50),
        )
        for site, start_ms, result in zip(sites, start_cpu_ms, results, strict=True)
    ]


def format_result(result):
    counts = result.move_count, len(result.latencies_ms), result.shed_count, result.error_count
    return *counts, *map(result.compute_latency_ms, (50, 99, 100))


def ramp_up_load(sites):
    """Load each site in turn with 19% more players, until each fails two consecutive steps."""
    failure_counts = dict.fromkeys(sites, 0)
    for step in count():
        player_count = round(100 * 2 ** (step / 4))
        active_sites = [site for site in sites if failure_counts[site] < 2]
        if not active_sites:
            return
        for site in active_sites:
            result = asyncio.run(site.run_step(player_count, STEP_SECONDS))
            has_passed = not result.error_count and result.compute_latency_ms(99) < MAX_P99_MS
            failure_counts[site] = 0 if has_passed else failure_counts[site] + 1
            yield site.name, player_count, *format_result(result)


def measure_overload(sites):
    for site in sites:
        result = asyncio.run(site.run_step(OVERLOAD_PLAYER_COUNT, 4 * STEP_SECONDS))
        yield site.name, OVERLOAD_PLAYER_COUNT, *format_result(result)


def main():
    raise_descriptor_limit()
    games = record_games()
    unbatched_release = CURRENT_RELEASE._replace(name="This one, unbatched")
    for database in ("SQLite", "PostgreSQL"):
        with ExitStack() as stack:
            sites = [
                stack.enter_context(start_site(release, database, games))
                for release in list_releases()
            ]
            with start_site(unbatched_release, database, games, is_batched=False) as unbatched:
                header = (database, "Moves a request", "CPU ms a move", "Median ms")
                print_table(header, asyncio.run(measure_move_cpu([*sites, unbatched])))
            print_table((database, *RESULT_HEADER), ramp_up_load(sites))
            if database == "SQLite":
                print_table(("Overload", *RESULT_HEADER), measure_overload(sites))
