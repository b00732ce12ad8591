"""Record a player's lesson and puzzle progress, and find their weakest technique."""

from collections.abc import Mapping
from functools import partial

from app.clock import now_ms
from app.services.learning.lessons import Lesson
from app.services.learning.puzzles import MISTAKES, Puzzle
from app.solver.puzzles import Technique
from app.storage import learning
from app.storage.database import WriteOperation
from app.storage.learning import PuzzleStats
from app.storage.puzzles import rated
from app.storage.sessions import SessionContext, SessionUpdate


def finish_lesson(context: SessionContext, lesson: Lesson) -> SessionUpdate:
    return SessionUpdate(
        context.state,
        [partial(learning.mark_completed, player_id=context.player_id, item=lesson.name)],
    )


def open_puzzle(context: SessionContext, puzzle: Puzzle) -> SessionUpdate:
    write = partial(
        learning.set_open_puzzle,
        player_id=context.player_id,
        topic=puzzle.topic,
        puzzle_id=puzzle.id,
        now=now_ms(),
    )
    return SessionUpdate(context.state, [write])


def answer_puzzle(context: SessionContext, puzzle: Puzzle, is_correct: bool) -> SessionUpdate:
    count_answer = partial(
        learning.record_answer,
        player_id=context.player_id,
        puzzle_id=puzzle.id,
        is_correct=is_correct,
        now=now_ms(),
    )
    writes: list[WriteOperation] = [count_answer]
    if puzzle.rated:
        writes.append(
            partial(
                rated.record_answer,
                player_id=context.player_id,
                puzzle_id=puzzle.id,
                is_correct=is_correct,
            )
        )
    if is_correct and puzzle.topic == MISTAKES:
        writes.append(partial(learning.mark_completed, player_id=context.player_id, item=puzzle.id))
    return SessionUpdate(context.state, writes)


def get_weakest_technique(stats_by_topic: Mapping[str, PuzzleStats]) -> Technique:
    """Return the technique with the lowest success rate, and among ties the slowest.

    Rates use Laplace smoothing: each starts with one correct and one wrong answer. An untried
    technique is thus weaker than those above 50%, and stronger than those below.
    """

    def compute_strength(technique: Technique) -> tuple[float, float]:
        stats = stats_by_topic.get(technique, PuzzleStats())
        return (stats.solved + 1) / (stats.tried + 2), -(stats.average_ms or 0)

    return min(Technique, key=compute_strength)
