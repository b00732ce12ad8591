"""Play games in worker processes, which isolate the solver's output, state and crashes.

`ProcessPoolExecutor` is not used, since it cannot tell which task killed a process, and cannot stop
a running task.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import Synchronized
from typing import NamedTuple

from app.bench.boards import BoardSeries
from app.bench.errors import BenchError, GameError
from app.bench.play import play_game
from app.bench.solvers import Solver, choose_cells, import_solver
from app.engine import Cell
from app.engine.errors import DomainError

_BATCH_SECONDS = 0.1
_EXIT_TIMEOUT_SECONDS = 5  # for a finished worker to flush the solver's files
_NO_GAME = 0
_context = multiprocessing.get_context("spawn")  # the only start method on every platform


@dataclass(frozen=True)
class Job:
    series: BoardSeries
    game_numbers: range
    solver_name: str | None  # "module:function", or None for the built-in solver
    compares: bool = False  # whether the built-in solver also plays each board
    records_digs: bool = False


class GameResult(NamedTuple):
    game_number: int
    won: bool
    builtin_won: bool  # False unless `Job.compares`
    digs: list[Cell]  # empty unless `Job.records_digs`


class _Worker:
    """A process that sends lists of results, and then None or, on a failure, its message."""

    def __init__(self, job: Job, next_game: "Synchronized[int]") -> None:
        self.current_game = _context.Value("q", _NO_GAME, lock=False)
        self.receiver, sender = _context.Pipe(duplex=False)
        self.process = _context.Process(
            target=_run_worker, args=(job, next_game, self.current_game, sender)
        )
        # The process inherits the ignored SIGINT, so Ctrl-C interrupts only its parent.
        previous_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, previous_handler)
        sender.close()

    def receive_results(self, job: Job) -> list[GameResult] | None:
        try:
            message: list[GameResult] | str | None = self.receiver.recv()
        except EOFError:
            raise self._build_exit_error(job) from None
        if isinstance(message, str):
            raise BenchError(message)
        return message

    def _build_exit_error(self, job: Job) -> BenchError:
        self.process.join()
        code = self.process.exitcode or 0
        cause = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
        reason = f"the solver's process ended with {cause}."
        if self.current_game.value == _NO_GAME:
            return BenchError(f"Before its first game, {reason}")
        return GameError(job.series.seed, self.current_game.value, reason)


class WorkerPool:
    """A context manager, which kills the workers that are still running on exit."""

    def __init__(self, job: Job, process_count: int) -> None:
        self._job = job
        self._process_count = min(process_count, len(job.game_numbers))
        self._next_game = _context.Value("q", job.game_numbers.start)
        self._workers: list[_Worker] = []

    def __enter__(self) -> "WorkerPool":
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.process.kill()
        for worker in self._workers:
            worker.process.join()
            worker.receiver.close()

    def iter_batches(self) -> Iterator[list[GameResult]]:
        """Start the workers, and yield the results of all games in no particular order."""
        for _ in range(self._process_count):
            self._workers.append(_Worker(self._job, self._next_game))
        running = list(self._workers)
        while running:
            ready = wait([worker.receiver for worker in running])
            for worker in [worker for worker in running if worker.receiver in ready]:
                results = worker.receive_results(self._job)
                if results is None:
                    running.remove(worker)
                    worker.process.join(_EXIT_TIMEOUT_SECONDS)
                else:
                    yield results

    def list_current_games(self) -> list[int]:
        return sorted({worker.current_game.value for worker in self._workers} - {_NO_GAME})


def _run_worker(
    job: Job, next_game: "Synchronized[int]", current_game: "Synchronized[int]", sender: Connection
) -> None:
    _configure_worker_process(keeps_stdin=len(job.game_numbers) == 1)
    try:
        solver = import_solver(job.solver_name) if job.solver_name else choose_cells
        results, sent_at = [], time.monotonic()
        while (game_number := _claim_game(next_game)) in job.game_numbers:
            current_game.value = game_number
            results.append(_play_board(job, game_number, solver))
            if time.monotonic() - sent_at > _BATCH_SECONDS:
                sender.send(results)
                results, sent_at = [], time.monotonic()
    except BenchError as error:
        sender.send(str(error))
    else:
        current_game.value = _NO_GAME
        sender.send(results)
        sender.send(None)


def _configure_worker_process(*, keeps_stdin: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not inherit it.
    # The parent's stdout holds only the report, so all output of the solver goes to stderr.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    if keeps_stdin:  # `breakpoint()` needs it, and multiprocessing has replaced `sys.stdin`.
        sys.stdin = os.fdopen(0, closefd=False)
    faulthandler.enable()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """End this process if its parent is killed, even if the solver never returns."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _claim_game(next_game: "Synchronized[int]") -> int:
    with next_game.get_lock():
        next_game.value += 1
        return next_game.value - 1


def _play_board(job: Job, game_number: int, solver: Solver) -> GameResult:
    series = job.series
    try:
        layout = series.generate_layout(game_number)
    except DomainError as error:
        reason = f"no layout could be generated: {error}"
        raise GameError(series.seed, game_number, reason) from error
    won, digs = play_game(series, game_number, layout, solver)
    builtin_won = job.compares and play_game(series, game_number, layout, choose_cells).won
    return GameResult(game_number, won, builtin_won, digs if job.records_digs else [])
