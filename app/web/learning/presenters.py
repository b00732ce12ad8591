"""A player's progress through the lessons and puzzles, for pages and for JSON."""

from contextlib import suppress
from typing import NamedTuple

from app.engine import Action, Cell, Game, Move
from app.services.learning.course import COURSE
from app.services.learning.lessons import Goal, Lesson, MoveRejection
from app.services.learning.progress import get_weakest_technique
from app.services.learning.puzzles import TOPICS, Puzzle
from app.solver.coach import hint, prove_cell
from app.solver.errors import TooTangled
from app.solver.odds import Odds, probabilities
from app.solver.puzzles.rating import INITIAL_RATING
from app.storage import learning
from app.storage.database import Database
from app.storage.puzzles import rated, rush_bests
from app.web.board.cell_references import Mark
from app.web.board.hint_presenter import HintView, build_cell_proof_view, build_hint_view
from app.web.core import request_params
from app.web.core.i18n import _
from app.web.learning import messages
from app.web.learning.schemas import LearningJson


class Progress:
    def __init__(self, database: Database, player_id: str | None) -> None:
        self._completed: set[str] = set()
        records: dict[str, learning.PuzzleStats] = {}
        self.rating, self.rush_best = INITIAL_RATING, rush_bests.RushBest()
        if player_id:
            with database.read() as connection:
                self._completed = learning.get_completed_items(connection, player_id)
                records = learning.get_puzzle_stats(connection, player_id)
                self.rating = rated.get_rating(connection, player_id)
                self.rush_best = rush_bests.get_best(connection, player_id)
        self.lessons = {lesson.name: lesson.name in self._completed for lesson in COURSE}
        self.next_lesson = next((name for name, done in self.lessons.items() if not done), None)
        self.records = {topic: records.get(topic, learning.PuzzleStats()) for topic in TOPICS}
        self.weakest = get_weakest_technique(records)

    def to_json(self) -> LearningJson:
        return {
            "lessons": self.lessons,
            "puzzles": self.records,
            "mistakes_put_right": sorted(self._completed - self.lessons.keys()),
            "weakest": self.weakest,
            "puzzle_rating": self.rating.points,
        }


class Feedback(NamedTuple):
    text: str = ""
    hint_view: HintView | None = None
    is_correct: bool = False


def build_answer_feedback(puzzle: Puzzle, cell: Cell) -> Feedback:
    if puzzle.is_answered_by(cell):
        return Feedback(_("Right!"), _build_proof_view(puzzle.odds, cell), is_correct=True)
    return _build_unproven_feedback(puzzle.odds, Move(Action.DIG, *cell))


def build_solution_feedback(puzzle: Puzzle) -> Feedback:
    """Prove the easiest safe cell."""
    page = request_params.get_page_number()
    hint_view = build_hint_view(hint(puzzle.position, puzzle.odds), page=page)
    return Feedback(_("This is the simplest solution."), hint_view)


def build_move_feedback(lesson: Lesson, game: Game, move: Move) -> Feedback:
    match lesson.find_rejection(game, move):
        case MoveRejection.UNPROVEN:
            odds = probabilities(game.position)
            feedback = _build_unproven_feedback(odds, move)
            if lesson.goal is Goal.FLAG and odds[move.x, move.y] == 1:
                return feedback._replace(text=messages.format_flag_instead())
            return feedback
        case MoveRejection.FLAGS_MISSING:
            return Feedback(messages.format_flags_missing())
        case MoveRejection.WRONG_ACTION:
            return Feedback(messages.format_wrong_action(lesson.goal))
    return Feedback()


def build_start_hint(lesson: Lesson) -> HintView | None:
    """Outline the numbers that the lesson's text refers to."""
    first_hint = hint(lesson.start.position)
    return (
        build_hint_view(first_hint, step=2)
        if first_hint.steps and lesson.goal is not Goal.FLAG
        else None
    )


def build_next_move_hint(lesson: Lesson, game: Game) -> HintView | None:
    """Show the lesson's next move with its proof."""
    odds = probabilities(game.position)
    if lesson.goal is Goal.FLAG:
        unflagged = game.grid.list_cells(odds.mines & ~game.flags)
        return _build_proof_view(odds, unflagged[0]) if unflagged else None
    return build_hint_view(hint(game.position, odds), page=request_params.get_page_number())


def _build_unproven_feedback(odds: Odds, move: Move) -> Feedback:
    cell = move.x, move.y
    risk = odds[cell] or 0
    text = messages.format_unproven_move(move.action, risk, safe_exists=bool(odds.safe))
    if move.action is Action.FLAG and risk:
        return Feedback(text)
    return Feedback(text, _build_proof_view(odds, cell))


def _build_proof_view(odds: Odds, cell: Cell) -> HintView | None:
    """Prove this cell or, if it is uncertain, cross it out and show a better one."""
    with suppress(TooTangled):
        if proof := prove_cell(odds.position, cell, odds):
            return build_cell_proof_view(proof, request_params.get_page_number())
        hint_view = build_hint_view(
            hint(odds.position, odds), page=request_params.get_page_number()
        )
        # If no cell is safe, `cell` may already be marked as an alternative guess.
        return (
            hint_view._replace(marks=hint_view.marks | {Mark.WRONG: [cell]})
            if odds.safe
            else hint_view
        )
    return None
