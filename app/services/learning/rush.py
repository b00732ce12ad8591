"""Puzzle rush: puzzles of rising difficulty, until the deadline or the third wrong answer."""

from functools import partial
from random import SystemRandom

from app.clock import now_ms
from app.engine import Cell
from app.services.learning.errors import RushNotFoundError
from app.services.learning.puzzles import Puzzle, build_rush_puzzle
from app.solver.puzzles.bank import choose_puzzle
from app.storage import Connection
from app.storage.database import Database, WriteOperation
from app.storage.puzzles import rush_bests, rush_runs
from app.storage.puzzles.rush_bests import RushBest
from app.storage.puzzles.rush_runs import RushRound, RushRun
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import generate_id

DURATION_MS = 3 * 60 * 1000
MAX_STRIKES = 3
MAX_ROUNDS = 100  # It bounds the stored size of a program's run.
_FIRST_DIFFICULTY = 650
_DIFFICULTY_STEP = 45

rng = SystemRandom()


def start_run(context: SessionContext) -> SessionUpdate:
    """Start a run, unless the player has an active one."""

    def add_run(connection: Connection) -> None:
        player_id, now = context.player_id, now_ms()
        if rush_runs.find_active_run(connection, player_id, now):
            return
        previous_best = rush_bests.get_best(connection, player_id).score
        run = RushRun(
            generate_id(), player_id, now, now + DURATION_MS, previous_best, _append_round(())
        )
        rush_runs.add_run(connection, run)
        rush_bests.add_result(connection, player_id, RushBest(0, now, run_count=1), now)

    return SessionUpdate(context.state, [add_run])


def find_active_run(database: Database, player_id: str | None) -> RushRun | None:
    with database.read() as connection:
        return rush_runs.find_active_run(connection, player_id, now_ms())


def get_run(database: Database, player_id: str | None, run_id: str) -> RushRun:
    with database.read() as connection:
        run = rush_runs.find_run(connection, player_id, run_id)
    if run is None:
        raise RushNotFoundError
    return run


def answer_round(
    context: SessionContext, run_id: str, number: int, cell: Cell, now: int
) -> SessionUpdate:
    """Answer round `number`, counted from 1, with a request that arrived at `now`.

    Nothing changes if it is not the current round of an active run, so a retry is harmless.
    """
    run = get_run(context.database, context.player_id, run_id)
    if not run.is_active(now) or number != len(run.rounds):
        return SessionUpdate(context.state)
    is_correct = build_rush_puzzle(run, number).is_answered_by(cell)
    answered = RushRound(run.rounds[-1].puzzle, cell, is_correct)
    new_run = run._replace(rounds=(*run.rounds[:-1], answered))
    if new_run.strike_count == MAX_STRIKES or number == MAX_ROUNDS:
        new_run = new_run._replace(ends_at=now)
    else:
        new_run = new_run._replace(rounds=_append_round(new_run.rounds))
    writes: list[WriteOperation] = [
        partial(rush_runs.update_run, old_run=run, new_run=new_run),
        partial(
            rush_bests.add_result,
            player_id=context.player_id,
            result=RushBest(new_run.score, now),
            started_at=run.started_at,
        ),
    ]
    return SessionUpdate(context.state, writes)


def end_run(context: SessionContext, run_id: str) -> SessionUpdate:
    run, now = get_run(context.database, context.player_id, run_id), now_ms()
    if not run.is_active(now):
        return SessionUpdate(context.state)
    write = partial(rush_runs.update_run, old_run=run, new_run=run._replace(ends_at=now))
    return SessionUpdate(context.state, [write])


def list_misses(run: RushRun) -> list[tuple[int, Puzzle, Cell]]:
    """List the number, the puzzle and the answer of each round that was answered wrongly."""
    return [
        (number, build_rush_puzzle(run, number), entry.answer)
        for number, entry in enumerate(run.rounds, start=1)
        if entry.answer and not entry.is_correct
    ]


def _append_round(rounds: tuple[RushRound, ...]) -> tuple[RushRound, ...]:
    difficulty = _FIRST_DIFFICULTY + _DIFFICULTY_STEP * len(rounds)
    puzzle = choose_puzzle(difficulty, {entry.puzzle.rows for entry in rounds}, rng)
    return (*rounds, RushRound(puzzle))
