"""What merging and exporting a player do to puzzles. Deletion cascades from `players`."""

from typing import TypedDict

from sqlalchemy import Connection

from app.engine import Cell
from app.solver.puzzles.bank import GradedPuzzle
from app.storage.puzzles import rated, rush_bests, rush_runs


class GradedPuzzleRecord(TypedDict):
    grid: list[str]
    mines: int
    difficulty: int


class RatedPuzzleRecord(GradedPuzzleRecord):
    id: str
    served_at: int
    right: bool | None
    rating_before: int
    rating_after: int


class RushRoundRecord(GradedPuzzleRecord):
    answer: Cell | None
    right: bool | None


class RushRunRecord(TypedDict):
    id: str
    started_at: int
    ends_at: int
    score: int
    puzzles: list[RushRoundRecord]


class RushBestRecord(TypedDict):
    """`since` is the start of a week, or 0 for all time."""

    since: int
    score: int
    achieved_at: int
    runs: int


class PuzzlesRecord(TypedDict):
    rated: list[RatedPuzzleRecord]
    rush_runs: list[RushRunRecord]
    rush_bests: list[RushBestRecord]


def merge_players(connection: Connection, source_id: str, target_id: str) -> None:
    rated.merge_puzzles(connection, source_id, target_id)
    rush_runs.merge_runs(connection, source_id, target_id)
    rush_bests.merge_bests(connection, source_id, target_id)


def export_player(connection: Connection, player_id: str) -> PuzzlesRecord:
    return PuzzlesRecord(
        rated=list(map(_build_rated_record, rated.list_puzzles(connection, player_id))),
        rush_runs=list(map(_build_run_record, rush_runs.list_runs(connection, player_id))),
        rush_bests=[
            RushBestRecord(since=since, score=score, achieved_at=achieved_at, runs=run_count)
            for since, (score, achieved_at, run_count) in sorted(
                rush_bests.get_bests(connection, player_id).items()
            )
        ],
    )


def build_puzzle_record(puzzle: GradedPuzzle) -> GradedPuzzleRecord:
    return {"grid": puzzle.to_lines(), "mines": puzzle.mines, "difficulty": puzzle.difficulty}


def _build_rated_record(entry: rated.RatedPuzzle) -> RatedPuzzleRecord:
    return RatedPuzzleRecord(
        **build_puzzle_record(entry.puzzle),
        id=entry.id,
        served_at=entry.served_at,
        right=entry.is_correct,
        rating_before=entry.rating_before.points,
        rating_after=entry.rating_after.points,
    )


def _build_run_record(run: rush_runs.RushRun) -> RushRunRecord:
    puzzles = [
        RushRoundRecord(**build_puzzle_record(puzzle), answer=answer, right=is_correct)
        for puzzle, answer, is_correct in run.rounds
    ]
    return RushRunRecord(
        id=run.id, started_at=run.started_at, ends_at=run.ends_at, score=run.score, puzzles=puzzles
    )
