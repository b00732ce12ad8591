"""Simulated players that send the JS client's requests, at three moves a second each.

Within a game, moves are made on a schedule that ignores the responses. A request's latency runs
from when it was due until it is acknowledged, retries included, which avoids coordinated omission.
"""

import asyncio
import gzip
import json
from bisect import bisect
from collections import deque
from contextlib import closing
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import accumulate, filterfalse, islice
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlencode

from app.engine import PRESETS, Action, Game, Move
from benchmarks.common import compute_percentile, rng
from tests.game_client import MAX_MOVES_PER_REQUEST
from tests.solver.positions import generate_won_game

MOVE_INTERVAL_SECONDS = 1 / 3
PLAYERS_PER_ADDRESS = 40
_MAX_EVENT_BYTES = 2**20


class Protocol(NamedTuple):
    """What a release's JS client sends."""

    has_prefetch: bool
    batch_seconds: float  # how long a move that the client has resolved may wait for others


SOLO_PROTOCOL = Protocol(has_prefetch=True, batch_seconds=1)
UNBATCHED_PROTOCOL = Protocol(has_prefetch=False, batch_seconds=0)


class RecordedMove(NamedTuple):
    path: str  # such as "dig/3/4"
    cells: frozenset  # that it opens or explodes


class RecordedGame(NamedTuple):
    board: str
    moves: list[RecordedMove]


@dataclass
class LoadResult:
    latencies_ms: list[float] = field(default_factory=list)  # one for each acknowledged request
    move_count: int = 0
    shed_count: int = 0
    error_count: int = 0

    def compute_latency_ms(self, percent):
        return compute_percentile(self.latencies_ms, percent)


class RequestShedError(ConnectionError):
    def __init__(self, retry_after_seconds):
        super().__init__(f"503 with Retry-After: {retry_after_seconds}")
        self.retry_after_seconds = retry_after_seconds


def record_moves(game, moves):
    """Play `moves` on `game`, and return those that change it."""
    recorded_moves = []
    for move in moves:
        if not game.over and (next_game := game.play(move)) is not game:
            cells = game.grid.list_cells(next_game.opened ^ game.opened | next_game.exploded)
            recorded_moves.append(RecordedMove("{}/{}/{}".format(*move), frozenset(cells)))
            game = next_game
    return recorded_moves


def record_games():
    """Return classic boards of every preset with their digs. Half are won, and half lost midway."""
    games = []
    for setup in PRESETS.values():
        for _ in range(10):
            layout, moves = generate_won_game(setup, rng, dig_all_safe=True)
            game = Game.from_layout(layout)
            winning_moves = record_moves(game, moves)
            mine = layout.grid.list_cells(layout.mines)[-1]
            losing_moves = winning_moves[: rng.randrange(1, len(winning_moves))]
            losing_moves += record_moves(game, [Move(Action.DIG, *mine)])
            games += [RecordedGame(str(layout), moves) for moves in (winning_moves, losing_moves)]
    return games


def sample_pause():
    return MOVE_INTERVAL_SECONDS * rng.uniform(0.5, 1.5)


class HttpConnection:
    """A minimal HTTP client, so that the load generator takes little CPU from the server."""

    cookie = ""

    async def connect(self, port, address="127.0.0.1"):
        self.port, self.address = port, address
        streams = await asyncio.open_connection("127.0.0.1", port, local_addr=(address, 0))
        self.reader, self.writer = streams

    async def send_request(
        self, method, path, fields=(), accept="application/json", extra_headers=""
    ):
        if self.reader.at_eof():  # The server has closed it after its keep-alive timeout.
            self.writer.close()
            await self.connect(self.port, self.address)
        body = urlencode(fields)
        self.writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAccept: {accept}\r\n"
            f"Accept-Encoding: gzip\r\nAccept-Language: en-GB,en;q=0.9\r\n"
            f"Sec-Fetch-Site: same-origin\r\nCookie: {self.cookie}\r\n{extra_headers}"
            f"Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        status_line, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().splitlines()[:-1]
        status, headers = int(status_line.split()[1]), dict(line.split(": ", 1) for line in lines)
        response_body = await self.reader.readexactly(int(headers.get("Content-Length", 0)))
        if status == HTTPStatus.SERVICE_UNAVAILABLE and "Retry-After" in headers:
            raise RequestShedError(int(headers["Retry-After"]))
        if status >= HTTPStatus.BAD_REQUEST:
            raise ConnectionError(f"{method} {path}: {status_line}")
        self.cookie = headers.get("Set-Cookie", self.cookie).partition(";")[0]
        return gzip.decompress(response_body) if "Content-Encoding" in headers else response_body

    async def read_events(self, path):
        """Yield each state of an event stream, and reconnect when it ends, as EventSource does."""
        retry_seconds = 1
        while True:
            reader, writer = await asyncio.open_connection(
                "127.0.0.1", self.port, local_addr=(self.address, 0), limit=_MAX_EVENT_BYTES
            )
            with closing(writer):
                # A response to HTTP/1.0 is not chunked.
                request = f"GET {path} HTTP/1.0\r\nHost: localhost\r\nCookie: {self.cookie}\r\n\r\n"
                writer.write(request.encode())
                status_line = await reader.readline()
                if int(status_line.split()[1]) not in (
                    HTTPStatus.OK,
                    HTTPStatus.SERVICE_UNAVAILABLE,
                ):
                    raise ConnectionError(f"GET {path}: {status_line}")
                async for line in reader:
                    if line.startswith(b"data: "):
                        yield json.loads(line.removeprefix(b"data: "))
                    elif line.startswith(b"retry: "):
                        retry_seconds = int(line.removeprefix(b"retry: ")) / 1000
            await asyncio.sleep(retry_seconds)


class SimulatedClient(HttpConnection):
    """The JS client's outbox: one request at a time, with every move that is unacknowledged."""

    def __init__(self, protocol):
        self.protocol, self.result = protocol, LoadResult()
        self.state = {"seen": ""}
        self.moves = deque()  # the rest of the game, from the first unacknowledged move
        self.move_times = deque()  # when the player makes each of `moves`
        self.prefetched_cells = set()  # that no acknowledged move has opened
        self.unresolved_moves = set()  # that were made before their cells were prefetched
        self.refill_threshold = 0  # With fewer `prefetched_cells`, a batch asks for more.

    def schedule_moves(self, start, pauses):
        self.move_times = deque(islice(accumulate(pauses, initial=start), 1, len(self.moves) + 1))

    def is_resolved(self, move):
        return move.cells <= self.prefetched_cells and move not in self.unresolved_moves

    def count_made_moves(self):
        return bisect(self.move_times, perf_counter())

    def get_batch_due_time(self):
        """Return when the oldest move has waited long enough, or any move needs a response."""
        due = self.move_times[0] + self.protocol.batch_seconds
        for move, made_at in zip(self.moves, self.move_times, strict=True):
            if made_at >= due:
                break
            if not self.is_resolved(move) or move is self.moves[-1]:
                return made_at
        return due

    async def send_due_moves(self):
        # A timer may fire early, by up to the resolution of the clock.
        batch_size = min(max(self.count_made_moves(), 1), MAX_MOVES_PER_REQUEST)
        batch, now = list(islice(self.moves, batch_size)), perf_counter()
        cells = frozenset().union(*(move.cells for move in batch))
        needs_prefetch = (
            not all(map(self.is_resolved, batch))
            or len(self.prefetched_cells) - len(cells) < self.refill_threshold
        )
        fields = {"then": " ".join(move.path for move in batch[1:])} | self.get_preconditions()
        if self.protocol.has_prefetch:
            ages = (max(now - made_at, 0) for made_at in islice(self.move_times, batch_size))
            fields["ages"] = " ".join(f"{age * 1000:.0f}" for age in ages)
        await self.request_patch("POST", f"/{batch[0].path}", fields, needs_prefetch)
        assert self.state["moves"] == fields["move"] + len(batch), "a move was not stored"
        self.prefetched_cells -= cells
        self.result.move_count += len(batch)
        for _ in batch:
            self.moves.popleft()
            self.move_times.popleft()

    def get_preconditions(self):
        return {"game": self.state["game"], "move": self.state["moves"]}

    async def request_patch(self, method, path, fields=(), needs_prefetch=True):
        headers = f"X-Seen: {self.state['seen']}\r\nX-Change: {rng.random()}\r\n"
        if needs_prefetch and self.protocol.has_prefetch:
            headers += "X-Prefetch: 1\r\n"
        patch = json.loads(await self.send_request(method, path, fields, extra_headers=headers))
        self.state = patch["state"]
        if needs_prefetch:
            self.store_prefetch(patch.get("prefetch") or {"runs": [], "isComplete": True})

    def store_prefetch(self, prefetch):
        made_moves = islice(self.moves, self.count_made_moves())
        self.unresolved_moves = set(filterfalse(self.is_resolved, made_moves))
        self.prefetched_cells = {
            (x, y)
            for x, first_y, numbers in prefetch["runs"]
            for y, number in enumerate(numbers, first_y)
            if number != "."
        }
        self.refill_threshold = 0 if prefetch["isComplete"] else len(self.prefetched_cells) / 2

    async def send_when_due(self, due, send):
        """Call `send` at time `due`, and again after each 503. Record the latency."""
        await asyncio.sleep(due - perf_counter())
        while True:
            try:
                await send()
            except RequestShedError as error:
                self.result.shed_count += 1
                await asyncio.sleep(error.retry_after_seconds * rng.uniform(1, 1.5))
            else:
                self.result.latencies_ms.append((perf_counter() - due) * 1000)
                return


class SimulatedPlayer(SimulatedClient):
    """Plays one recorded game after another."""

    def __init__(self, protocol, games):
        super().__init__(protocol)
        self.games = games

    async def join_game(self):
        """Start at a move that is uniformly random among all games, as in the steady state."""
        [game] = rng.choices(self.games, [len(game.moves) for game in self.games])
        await self.start_game(game)
        remaining_count = rng.randint(1, len(game.moves))
        self.move_times = deque(
            perf_counter() if index < len(game.moves) - remaining_count else float("inf")
            for index in range(len(game.moves))
        )
        while len(self.moves) > remaining_count:
            await self.send_due_moves()

    async def start_game(self, game=None):
        game = game or rng.choice(self.games)
        await self.request_patch("POST", "/import", {"board": game.board})
        self.moves = deque(game.moves)

    async def play_games(self, seconds):
        """Play for `seconds`, counted from when the first batch can be due."""
        pauses = iter(sample_pause, None)
        end = perf_counter() + self.protocol.batch_seconds + seconds
        self.schedule_moves(perf_counter() + rng.random(), pauses)  # not in lockstep
        while True:
            has_game = bool(self.moves)
            due = self.get_batch_due_time() if has_game else perf_counter() + next(pauses)
            if max(due, perf_counter()) > end:
                return
            await self.send_when_due(due, self.send_due_moves if has_game else self.start_game)
            if not has_game:
                self.schedule_moves(perf_counter(), pauses)


class Crowd:
    """The players of one server. They keep their games from one run to the next."""

    def __init__(self, port, games, protocol=SOLO_PROTOCOL):
        self.port, self.games, self.protocol = port, games, protocol
        self.players = []

    async def connect_players(self, player_count):
        new_players = [
            SimulatedPlayer(self.protocol, self.games)
            for _ in range(player_count - len(self.players))
        ]
        self.players += new_players
        for player in new_players:
            await self._connect_player(player)
            await player.join_game()
            player.writer.close()  # It could time out while the others join.
        for player in self.players:
            await self._connect_player(player)

    async def _connect_player(self, player):
        host_number = 1 + self.players.index(player) // PLAYERS_PER_ADDRESS
        await player.connect(self.port, f"127.0.0.{host_number}")

    async def run_players(self, seconds):
        result = LoadResult()
        for player in self.players:
            player.result = result
        coroutines = (player.play_games(seconds) for player in self.players)
        errors = await asyncio.gather(*coroutines, return_exceptions=True)
        for player, error in zip(list(self.players), errors, strict=True):
            player.writer.close()
            if isinstance(error, OSError | EOFError):
                result.error_count += 1
                self.players.remove(player)
            elif error:
                raise error
        return result
