"""Queries for a player's completed lessons and puzzle statistics."""

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, select, update

from app.storage.database import build_upsert
from app.storage.tables import completions, games, practice

_MAX_SOLVING_MS = 5 * 60 * 1000  # A longer time means that the player was away.


class PuzzleStats(Struct, frozen=True):
    """A player's puzzles of one topic. Only the first answer to each counts."""

    tried: int = 0
    solved: int = 0
    streak: int = 0
    best_streak: int = 0
    solving_ms: int = 0  # the total for the solved puzzles

    @property
    def average_ms(self) -> int | None:
        return self.solving_ms // self.solved if self.solved else None

    def combine_with(self, later: "PuzzleStats") -> "PuzzleStats":
        streak = later.streak + (self.streak if later.solved == later.tried else 0)
        return PuzzleStats(
            self.tried + later.tried,
            self.solved + later.solved,
            streak,
            max(self.best_streak, later.best_streak, streak),
            self.solving_ms + later.solving_ms,
        )


_STATS_COLUMNS = [practice.c[name] for name in PuzzleStats.__struct_fields__]


def get_completed_items(connection: Connection, player_id: str | None) -> set[str]:
    return set(connection.scalars(select(completions.c.item).filter_by(player_id=player_id)))


def mark_completed(connection: Connection, player_id: str, item: str) -> None:
    row = {"player_id": player_id, "item": item}
    connection.execute(build_upsert(connection, completions).on_conflict_do_nothing(), row)


def get_puzzle_stats(connection: Connection, player_id: str | None) -> dict[str, PuzzleStats]:
    query = select(practice.c.topic, *_STATS_COLUMNS).filter_by(player_id=player_id)
    return {topic: PuzzleStats(*values) for topic, *values in connection.execute(query)}


def set_open_puzzle(
    connection: Connection, player_id: str, topic: str, puzzle_id: str, now: int
) -> None:
    _upsert_practice_row(connection, player_id, topic, {"open_puzzle": puzzle_id, "opened_at": now})


def record_answer(
    connection: Connection, player_id: str, puzzle_id: str, is_correct: bool, now: int
) -> None:
    """Update the statistics if `puzzle_id` is the player's open puzzle, and close it.

    So only the first answer to the most recently served puzzle counts.
    """
    is_open = (practice.c.player_id == player_id) & (practice.c.open_puzzle == puzzle_id)
    query = select(practice.c.opened_at, *_STATS_COLUMNS).where(is_open)
    if row := connection.execute(query).first():
        opened_at, *values = row
        solving_ms = min(max(now - opened_at, 0), _MAX_SOLVING_MS)
        stats = PuzzleStats(*values).combine_with(
            PuzzleStats(1, 1, 1, 1, solving_ms) if is_correct else PuzzleStats(1)
        )
        connection.execute(
            update(practice).where(is_open).values(open_puzzle=None, **asdict(stats))
        )


def merge_progress(connection: Connection, source_id: str, target_id: str) -> None:
    """Add the completions and puzzle statistics of `source_id` to those of `target_id`."""
    for item in get_completed_items(connection, source_id):
        mark_completed(connection, target_id, item)
    target_stats = get_puzzle_stats(connection, target_id)
    for topic, stats in get_puzzle_stats(connection, source_id).items():
        combined = target_stats.get(topic, PuzzleStats()).combine_with(stats)
        _upsert_practice_row(connection, target_id, topic, asdict(combined))


def list_mistake_candidates(
    connection: Connection, player_id: str | None, max_cells: int, limit: int
) -> list[str]:
    """List the ids of finished games whose mistake count is positive or unknown, newest first."""
    query = (
        select(games.c.id)
        .where(games.c.player_id == player_id, games.c.outcome != "abandoned")
        .where(games.c.mistakes.is_distinct_from(0), games.c.rows * games.c.cols <= max_cells)
        .order_by(games.c.finished_at.desc())
    )
    return list(connection.scalars(query.limit(limit)))


def _upsert_practice_row(
    connection: Connection, player_id: str, topic: str, values: dict[str, object]
) -> None:
    row = asdict(PuzzleStats()) | {"player_id": player_id, "topic": topic} | values
    statement = build_upsert(connection, practice).values(row)
    connection.execute(
        statement.on_conflict_do_update(index_elements=practice.primary_key, set_=values)
    )
