"""Puzzle rush runs. A function that writes needs its caller to hold the player's lock."""

from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, delete, insert, select, update

from app.engine import Cell
from app.solver.puzzles.bank import GradedPuzzle
from app.storage import write_accounting
from app.storage.errors import WriteConflictError
from app.storage.tables.puzzle_results import rush_runs

MAX_STORED_RUNS = 20
_NEWEST_FIRST = (rush_runs.c.started_at.desc(), rush_runs.c.ends_at.desc(), rush_runs.c.id)


class RushRound(NamedTuple):
    puzzle: GradedPuzzle
    answer: Cell | None = None
    is_correct: bool | None = None


class RushRun(NamedTuple):
    id: str
    player_id: str
    started_at: int
    ends_at: int  # the deadline, or the time of an earlier end
    previous_best: int  # the player's best score at the start
    rounds: tuple[RushRound, ...]  # Only the last can be unanswered.

    @property
    def score(self) -> int:
        return sum(entry.is_correct is True for entry in self.rounds)

    @property
    def strike_count(self) -> int:
        return sum(entry.is_correct is False for entry in self.rounds)

    def is_active(self, now: int) -> bool:
        return now < self.ends_at and self.rounds[-1].answer is None


_rounds_decoder = msgspec.msgpack.Decoder(tuple[RushRound, ...])


def find_run(connection: Connection, player_id: str | None, run_id: str) -> RushRun | None:
    row = connection.execute(select(rush_runs).filter_by(id=run_id, player_id=player_id)).first()
    return _decode_row(row) if row else None


def list_runs(connection: Connection, player_id: str | None) -> list[RushRun]:
    """List the player's runs, newest first."""
    query = select(rush_runs).filter_by(player_id=player_id).order_by(*_NEWEST_FIRST)
    return list(map(_decode_row, connection.execute(query)))


def find_active_run(connection: Connection, player_id: str | None, now: int) -> RushRun | None:
    query = select(rush_runs).filter_by(player_id=player_id).where(rush_runs.c.ends_at > now)
    runs = map(_decode_row, connection.execute(query.order_by(*_NEWEST_FIRST)))
    return next((run for run in runs if run.is_active(now)), None)


def add_run(connection: Connection, run: RushRun) -> None:
    _delete_old_runs(connection, run.player_id, MAX_STORED_RUNS - 1)
    row = run._asdict() | {"rounds": msgspec.msgpack.encode(run.rounds)}
    connection.execute(insert(rush_runs), row)


def update_run(connection: Connection, old_run: RushRun, new_run: RushRun) -> None:
    """Raise `WriteConflictError` if the stored run is no longer `old_run`."""
    old_rounds, new_rounds = (msgspec.msgpack.encode(run.rounds) for run in (old_run, new_run))
    write_accounting.report_growth(len(new_rounds) - len(old_rounds))
    statement = update(rush_runs).filter_by(
        id=old_run.id, player_id=old_run.player_id, ends_at=old_run.ends_at, rounds=old_rounds
    )
    if not connection.execute(
        statement.values(ends_at=new_run.ends_at, rounds=new_rounds)
    ).rowcount:
        raise WriteConflictError


def merge_runs(connection: Connection, source_id: str, target_id: str) -> None:
    connection.execute(update(rush_runs).filter_by(player_id=source_id).values(player_id=target_id))
    _delete_old_runs(connection, target_id, MAX_STORED_RUNS)


def _delete_old_runs(connection: Connection, player_id: str, kept_count: int) -> None:
    query = select(rush_runs.c.id).filter_by(player_id=player_id).order_by(*_NEWEST_FIRST)
    connection.execute(delete(rush_runs).where(rush_runs.c.id.in_(query.offset(kept_count))))


def _decode_row(row: Row[*tuple[Any, ...]]) -> RushRun:
    return RushRun(*row)._replace(rounds=_rounds_decoder.decode(row.rounds))
