"""Puzzles: find a cell that is certainly safe."""

from typing import Any

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.engine import Action, Cell
from app.services.learning import progress, puzzles, rated_puzzles
from app.services.learning.errors import NoMistakesToPractiseError, PuzzleNotFoundError
from app.services.learning.puzzles import Puzzle
from app.storage.puzzles.rated import RATED
from app.web.board import cell_display
from app.web.board.renderer import BoardRenderer
from app.web.core import error_handlers, request_params
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.core.request_params import read_fields
from app.web.learning import presenters
from app.web.learning.presenters import Progress
from app.web.learning.responses import render_overview_page
from app.web.learning.schemas import (
    AnswerJson,
    CellFields,
    LastMoveFields,
    PuzzleFields,
    PuzzleJson,
    SolutionFields,
)

routes = Blueprint("puzzles", __name__)

PUZZLE_LIMIT = RateLimit("puzzles", per_player=1_200, per_address=12_000)


@routes.post("/puzzles")
@api("puzzles_new", PuzzleJson, request_type=PuzzleFields)
@rate_limited(PUZZLE_LIMIT._replace(creates_players=True))
def create_puzzle() -> ResponseReturnValue:
    """Deal a puzzle, by default of the player's weakest kind.

    An unanswered rated puzzle is dealt again, so it cannot be skipped.
    """
    topic = (
        read_fields(PuzzleFields).get("kind") or Progress(get_database(), session.player_id).weakest
    )
    try:
        puzzle = _serve_rated_puzzle() if topic == RATED else _serve_practice_puzzle(topic)
    except NoMistakesToPractiseError as error:
        return error_handlers.build_error_response(error, render_overview_page)
    return _build_puzzle_json(puzzle) if wants_json() else _redirect_to_puzzle(puzzle)


@routes.get("/puzzles/<puzzle_id>")
@api("puzzles_show", PuzzleJson)
@rate_limited(PUZZLE_LIMIT)
def show_puzzle(puzzle_id: str) -> ResponseReturnValue:
    """Show a puzzle again."""
    puzzle = puzzles.get_puzzle(get_database(), session.player_id, puzzle_id)
    if wants_json():
        return _build_puzzle_json(puzzle)
    feedback = _build_page_feedback(puzzle)
    return render_template(
        "learning/puzzle.html",
        puzzle=puzzle,
        feedback=feedback,
        hint_view=feedback.hint_view,
        grid=puzzle.position.grid,
        board=BoardRenderer(
            cell_display.build_plain_rows(puzzle.position.to_lines()),
            playable=True,
            prefix="/puzzles",
        ),
        progress=Progress(get_database(), session.player_id),
    )


@routes.post("/puzzles/<puzzle_id>")
@api("puzzles_answer", AnswerJson, request_type=CellFields)
@rate_limited(PUZZLE_LIMIT)
def answer_puzzle(puzzle_id: str) -> ResponseReturnValue:
    """Name a cell. It is right only if it is provably safe."""
    puzzle = puzzles.get_puzzle(get_database(), session.player_id, puzzle_id)
    _, x, y = request_params.parse_move(
        Action.DIG, request_params.get_text("x"), request_params.get_text("y")
    )
    return _record_answer(puzzle, (x, y))


@routes.post("/puzzles/<puzzle_id>/solution")
@api("puzzles_solution", AnswerJson)
@rate_limited(PUZZLE_LIMIT)
def reveal_solution(puzzle_id: str) -> ResponseReturnValue:
    """Show the solution. For an unanswered puzzle, that counts as a wrong answer."""
    puzzle = puzzles.get_puzzle(get_database(), session.player_id, puzzle_id)
    _store_result(puzzle, is_correct=False)
    if not wants_json():
        return _redirect_to_puzzle(puzzle, help="yes")
    return _build_answer_json(puzzle, presenters.build_solution_feedback(puzzle), risk=None)


@routes.post("/puzzles/dig/<x>/<y>")
@routes.post("/puzzles/chord/<x>/<y>")
@rate_limited(PUZZLE_LIMIT)
def click_cell(x: str, y: str) -> ResponseReturnValue:
    """Handle a click on the board. A click on a number or a flag is ignored as accidental."""
    puzzle = puzzles.get_puzzle(
        get_database(), session.player_id, request_params.get_text("puzzle")
    )
    _, row, column = request_params.parse_move(Action.DIG, x, y)
    position = puzzle.position
    if position.grid.get_mask(row, column) & (position.opened | position.flags):
        return "", 204
    return _record_answer(puzzle, (row, column))


def _serve_practice_puzzle(topic: str) -> Puzzle:
    puzzle = puzzles.create_puzzle(
        get_database(), session.player_id, topic, previous_id=request_params.get_text("puzzle")
    )
    update_session(lambda context: progress.open_puzzle(context, puzzle))
    return puzzle


def _serve_rated_puzzle() -> Puzzle:
    update_session(rated_puzzles.serve_puzzle)
    entry = rated_puzzles.find_latest_puzzle(get_database(), session.player_id)
    if entry is None:  # The player was merged or deleted meanwhile.
        raise PuzzleNotFoundError
    return puzzles.build_rated_puzzle(entry)


def _build_page_feedback(puzzle: Puzzle) -> presenters.Feedback:
    """Explain the cell in the query or the solution, unless that would disclose a rated answer."""
    if puzzle.is_open_rated:
        return presenters.Feedback()
    fields = read_fields(LastMoveFields)
    x, y = fields.get("x"), fields.get("y")
    if x is not None and y is not None:
        return presenters.build_answer_feedback(puzzle, (x, y))
    if read_fields(SolutionFields).get("help"):
        return presenters.build_solution_feedback(puzzle)
    return presenters.Feedback()


def _store_result(puzzle: Puzzle, is_correct: bool) -> None:
    if session.player_id:
        update_session(lambda context: progress.answer_puzzle(context, puzzle, is_correct))


def _record_answer(puzzle: Puzzle, cell: Cell) -> ResponseReturnValue:
    _store_result(puzzle, puzzle.is_answered_by(cell))
    if not wants_json():
        return _redirect_to_puzzle(puzzle, x=cell[0], y=cell[1])
    feedback = presenters.build_answer_feedback(puzzle, cell)
    return _build_answer_json(puzzle, feedback, puzzle.odds[cell])


def _build_answer_json(
    puzzle: Puzzle, feedback: presenters.Feedback, risk: float | None
) -> AnswerJson:
    proof = feedback.hint_view.json if feedback.hint_view else None
    answer = AnswerJson(right=feedback.is_correct, risk=risk, text=feedback.text, proof=proof)
    if puzzle.rated:
        # The row is read again, since a concurrent request may have answered first.
        entry = rated_puzzles.find_visible_puzzle(get_database(), session.player_id, puzzle.id)
        if entry and entry.player_id == session.player_id:
            before, after = entry.rating_before.points, entry.rating_after.points
            answer["rating"] = {"before": before, "after": after}
    return answer


def _build_puzzle_json(puzzle: Puzzle) -> PuzzleJson:
    position = puzzle.position
    puzzle_json = PuzzleJson(
        id=puzzle.id, kind=puzzle.topic, grid=position.to_lines(), mines=position.mines
    )
    if puzzle.rated:
        puzzle_json["difficulty"] = puzzle.rated.puzzle.difficulty
    return puzzle_json


def _redirect_to_puzzle(puzzle: Puzzle, **answer: Any) -> ResponseReturnValue:
    return redirect(url_for(".show_puzzle", puzzle_id=puzzle.id, **answer), 303)
