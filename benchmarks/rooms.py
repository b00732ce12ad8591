"""Rooms under load: 16 players on 50x50, and 50 rooms of four, on two workers.

Each player holds an event stream, and sends the page's requests: a flag or a safe dig each second
on average, the pointer before it, and a prefetch after each guess of a teammate. Moves follow a
schedule that ignores the responses, and are timed from when they were due. CPU is the server's.
"""

import asyncio
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from app.engine import Action, Move
from app.services.rooms.access import load_room
from app.storage.database import Database
from benchmarks.common import compute_percentile, create_temporary_database, print_table, rng
from benchmarks.load import get_process_tree_cpu_ms
from benchmarks.load_generator import HttpConnection, RequestShedError
from tests.servers import PostgresCluster, start_server_command

DURATION_SECONDS = int(os.environ.get("DURATION_SECONDS", "30"))
ROOM_COUNT = int(os.environ.get("ROOM_COUNT", "50"))
DRAIN_SECONDS = 10  # for the last moves to reach every stream
PAGE_HEADERS = "X-Seen: page\r\n"
PREFETCH_HEADERS = f"{PAGE_HEADERS}X-Prefetch: 1\r\n"
MAX_PREFETCH_DELAY_SECONDS = 1


class Scenario(NamedTuple):
    name: str
    room_count: int
    player_count: int
    board: dict


SCENARIOS = (
    Scenario("16 players on 50x50", 1, 16, {"rows": 50, "cols": 50, "mines": 500}),
    Scenario(
        f"{ROOM_COUNT} rooms of four", ROOM_COUNT, 4, {"preset": "expert", "mode": "no-guess"}
    ),
)


@dataclass
class Measurements:
    response_ms: list[float] = field(default_factory=list)
    teammate_ms: list[float] = field(default_factory=list)


def plan_moves(game):
    """Return moves that spread from the opening and each change a cell of their own, in any order.

    A dig on a zero would open other moves' cells, so they are left out, and the board never ends.
    """
    grid, layout, reached, moves = game.grid, game.required_layout, game.opened, []
    while ring := grid.dilate_mask(reached) ^ reached:
        reached |= ring
        moves += [Move(Action.FLAG, *cell) for cell in grid.list_cells(ring & layout.mines)]
        numbered = ring & layout.safe & ~layout.zeros
        moves += [Move(Action.DIG, *cell) for cell in grid.list_cells(numbered)]
    return moves[:-1]


class SimulatedMember(HttpConnection):
    def __init__(self, port, address, measurements):
        self.port, self.address, self.measurements = port, address, measurements
        self.unseen = {}  # the due time of each teammate's move that the stream has yet to show
        self.prefetched_cells = set()
        self.is_prefetch_due = asyncio.Event()
        self.connections = []

    async def open_connection(self):
        connection = HttpConnection()
        connection.cookie = self.cookie
        await connection.connect(self.port, self.address)
        self.connections.append(connection)
        return connection

    async def enter_room(self, path, **fields):
        connection = await self.open_connection()
        room = json.loads(await connection.send_request("POST", path, fields))
        self.cookie, self.path = connection.cookie, f"/rooms/{room['code']}"
        return room["code"]

    async def send_page_request(self, connection, method, path, fields=(), headers=PAGE_HEADERS):
        while True:
            try:
                body = await connection.send_request(method, path, fields, extra_headers=headers)
                break
            except RequestShedError as error:
                await asyncio.sleep(error.retry_after_seconds)
            except (asyncio.IncompleteReadError, ConnectionResetError):  # The connection was idle.
                connection.writer.close()
                await connection.connect(self.port, self.address)
        for x, first_y, numbers in (json.loads(body).get("prefetch") or {}).get("runs", ()):
            cells = ((x, y) for y, mark in enumerate(numbers, first_y) if mark != ".")
            self.prefetched_cells.update(cells)

    async def read_stream(self):
        connection = await self.open_connection()
        # HTTP/1.0 spares this client the chunked encoding.
        head = f"GET {self.path}/events HTTP/1.0\r\nHost: localhost\r\nCookie: {self.cookie}"
        connection.writer.write(f"{head}\r\n\r\n".encode())
        self.is_prefetch_due.set()
        async for line in connection.reader:
            if line.startswith(b"data: {") and (grid := json.loads(line[6:]).get("grid")):
                for move in [move for move in self.unseen if grid[move.x][move.y] != "."]:
                    elapsed_ms = 1000 * (perf_counter() - self.unseen.pop(move))
                    self.measurements.teammate_ms.append(elapsed_ms)
                    if self.is_guess(move):
                        self.is_prefetch_due.set()
        raise ConnectionError(f"the stream of {self.path} ended")

    def is_guess(self, move):
        return move.action is Action.DIG and (move.x, move.y) not in self.prefetched_cells

    async def renew_prefetch(self):
        connection = await self.open_connection()
        while await self.is_prefetch_due.wait():
            await asyncio.sleep(MAX_PREFETCH_DELAY_SECONDS * rng.random())
            self.is_prefetch_due.clear()
            await self.send_page_request(connection, "GET", self.path, (), PREFETCH_HEADERS)

    async def play(self, moves, teammates, ends_at):
        """Make moves from the room's iterator `moves` until `ends_at`, and return them."""
        connection, pointer_connection = await self.open_connection(), await self.open_connection()
        played, due_at = [], perf_counter() - rng.random()
        while (due_at := due_at + rng.uniform(0.5, 1.5)) < ends_at and (move := next(moves, None)):
            due_at = max(due_at, ends_at - DURATION_SECONDS)
            pointer_path = f"{self.path}/pointer?x={move.x}&y={move.y}"
            await self.send_page_request(pointer_connection, "POST", pointer_path)
            await asyncio.sleep(due_at - perf_counter())
            played.append(move)
            for teammate in teammates:
                teammate.unseen[move] = due_at
            fields = {"moves": "{}/{}/{}".format(*move), "client": "a", "sequence": len(played)}
            headers = PREFETCH_HEADERS if self.is_guess(move) else PAGE_HEADERS
            await self.send_page_request(connection, "POST", f"{self.path}/moves", fields, headers)
            self.measurements.response_ms.append(1000 * (perf_counter() - due_at))
        return played


async def play_room(database, code, members):
    """Return the number of moves that were made, and of those that are not on the stored board."""
    moves = iter(plan_moves(load_room(database, code).board.state.game))
    ends_at = perf_counter() + 1 + DURATION_SECONDS
    plays = (
        it.play(moves, [other for other in members if other is not it], ends_at) for it in members
    )
    played = [move for own_moves in await asyncio.gather(*plays) for move in own_moves]
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_SECONDS):
            while any(member.unseen for member in members):
                await asyncio.sleep(0.05)
    grid = load_room(database, code).board.state.to_lines()
    return len(played), sum(grid[move.x][move.y] == "." for move in played)


async def run_scenario(scenario, server, database):
    measurements, rooms = Measurements(), {}
    for index in range(scenario.room_count):
        address = f"127.0.0.{1 + index // 10}"
        members = [
            SimulatedMember(server.port, address, measurements)
            for _ in range(scenario.player_count)
        ]
        code = await members[0].enter_room("/rooms", **scenario.board)
        for guest in members[1:]:
            await guest.enter_room(f"/rooms/{code}/join")
        rooms[code] = members
    everyone = [member for members in rooms.values() for member in members]
    async with asyncio.TaskGroup() as group:
        listeners = [group.create_task(member.read_stream()) for member in everyone]
        listeners += [group.create_task(member.renew_prefetch()) for member in everyone]
        await asyncio.sleep(2)
        start_cpu_ms, started_at = get_process_tree_cpu_ms(server.process.pid), perf_counter()
        counts = await asyncio.gather(*(play_room(database, *room) for room in rooms.items()))
        cpu_ms = get_process_tree_cpu_ms(server.process.pid) - start_cpu_ms
        core_share = cpu_ms / 1000 / (perf_counter() - started_at)
        for listener in listeners:
            listener.cancel()
    for member in everyone:
        for connection in member.connections:
            connection.writer.close()
    move_count, lost_count = map(sum, zip(*counts, strict=True))
    percentiles = [
        compute_percentile(samples, percent)
        for samples in (measurements.response_ms, measurements.teammate_ms)
        for percent in (50, 95)
    ]
    unseen_count = sum(len(member.unseen) for member in everyone)
    cpu = cpu_ms / move_count, f"{core_share:.0%}"
    return move_count, *percentiles, *cpu, lost_count, unseen_count


def measure_database(name, create_database):
    for scenario in SCENARIOS:
        with create_database() as url, start_server_command(url, workers=2) as server:
            database = Database(url)
            yield name, scenario.name, *asyncio.run(run_scenario(scenario, server, database))
            database.close()


def measure_databases():
    yield from measure_database("SQLite", create_temporary_database)
    with PostgresCluster(durable=True) as cluster:
        yield from measure_database("PostgreSQL", cluster.create_database)


def main():
    times = ("Response, p50 ms", "p95", "Seen by a teammate, p50 ms", "p95")
    costs = ("CPU ms a move", "Of one core", "Lost moves", "Never seen")
    print_table(("Database", "Rooms", "Moves", *times, *costs), measure_databases())
