"""A puzzle rush run, for pages and for JSON."""

from flask import url_for

from app.engine import Action
from app.services.learning import rush
from app.services.learning.puzzles import Puzzle, format_rush_id
from app.storage.puzzles.player_data import build_puzzle_record
from app.storage.puzzles.rush_runs import RushRun
from app.web.learning.messages import format_unproven_move
from app.web.rush.schemas import RushMissJson, RushPuzzleJson, RushRunJson, RushSummaryJson


def build_summary_json(run: RushRun, now: int) -> RushSummaryJson:
    return RushSummaryJson(
        id=run.id,
        started_at=run.started_at,
        finished=not run.is_active(now),
        score=run.score,
        strikes=run.strike_count,
    )


def build_run_json(run: RushRun, now: int) -> RushRunJson:
    is_active = run.is_active(now)
    puzzle = RushPuzzleJson(**build_puzzle_record(run.rounds[-1].puzzle), number=len(run.rounds))
    return RushRunJson(
        **build_summary_json(run, now),
        remaining_ms=run.ends_at - now if is_active else 0,
        answers=[entry.is_correct for entry in run.rounds if entry.is_correct is not None],
        puzzle=puzzle if is_active else None,
        misses=[] if is_active else _list_misses(run),
    )


def build_result_values(run: RushRun) -> dict[str, object]:
    """Return what the result page shows besides the run's JSON."""
    is_timed_out = run.ends_at == run.started_at + rush.DURATION_MS
    is_unanswered = run.rounds[-1].answer is None
    return {
        "previous_best": run.previous_best,
        "is_timed_out": is_timed_out,
        "unanswered_id": format_rush_id(run, len(run.rounds)) if is_unanswered else None,
    }


def find_next_miss_url(puzzle: Puzzle) -> str | None:
    """Return the URL that explains the first miss after `puzzle` in its run."""
    assert puzzle.run is not None
    is_later = False
    for number, (_, answer, is_correct) in enumerate(puzzle.run.rounds, start=1):
        puzzle_id = format_rush_id(puzzle.run, number)
        if is_later and answer and not is_correct:
            return url_for("puzzles.show_puzzle", puzzle_id=puzzle_id, x=answer[0], y=answer[1])
        is_later |= puzzle_id == puzzle.id
    return None


def _list_misses(run: RushRun) -> list[RushMissJson]:
    return [
        RushMissJson(
            number=number,
            puzzle_id=puzzle.id,
            grid=puzzle.position.to_lines(),
            answer=answer,
            safe=puzzle.position.grid.list_cells(puzzle.odds.safe),
            text=format_unproven_move(Action.DIG, puzzle.odds[answer] or 0, safe_exists=True),
        )
        for number, puzzle, answer in rush.list_misses(run)
    ]
