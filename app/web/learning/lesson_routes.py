"""The Learn page and its lessons. A lesson's board is in its URL, so a reload keeps it."""

from flask import Blueprint, redirect, render_template, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from markupsafe import escape

from app.engine import Action, Game, Move
from app.services.learning import course, progress
from app.services.learning.lessons import Goal, Lesson
from app.web.board import cell_display
from app.web.board.cell_references import Mark
from app.web.board.hint_presenter import HintView
from app.web.board.proof_pages import HintText
from app.web.board.renderer import BoardRenderer
from app.web.core import formatting, request_params
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.core.request_params import read_fields
from app.web.learning import presenters
from app.web.learning.lesson_messages import get_lesson_text
from app.web.learning.messages import format_seconds, format_topic
from app.web.learning.presenters import Progress
from app.web.learning.responses import render_overview_page
from app.web.learning.schemas import LearningJson, LessonFields

routes = Blueprint("lessons", __name__)
routes.add_app_template_global(get_lesson_text)
routes.add_app_template_global(format_topic)
routes.add_app_template_filter(format_seconds, "seconds")

LESSON_LIMIT = RateLimit("lessons", per_player=600, per_address=12_000)
MOVE_LIMIT = LESSON_LIMIT._replace(creates_players=True)


@routes.record_once
def _add_course_global(setup: BlueprintSetupState) -> None:
    setup.app.jinja_env.globals["lesson_course"] = course


@routes.get("/learn")
@api("lessons_overview", LearningJson)
def show_overview() -> ResponseReturnValue:
    """Show the player's progress through the lessons and puzzles."""
    return (
        Progress(get_database(), session.player_id).to_json()
        if wants_json()
        else render_overview_page()
    )


@routes.get("/learn/<name>")
@rate_limited(LESSON_LIMIT)
def show_lesson(name: str) -> ResponseReturnValue:
    lesson = course.get_lesson(name)
    game = _restore_game(lesson)
    is_finished = lesson.is_finished(game)
    feedback = _mark_undecided_cells(lesson, game) if is_finished else _build_feedback(lesson, game)
    shows_odds = lesson.goal is Goal.GUESS and not is_finished
    rows = (
        cell_display.build_odds_rows(game.position)[0]
        if shows_odds
        else cell_display.build_plain_rows(game.to_lines())
    )
    return render_template(
        "learning/lesson.html",
        lesson=lesson,
        course=course,
        game=game,
        finished=is_finished,
        feedback=feedback,
        hint_view=feedback.hint_view,
        grid=game.grid,
        board=BoardRenderer(rows, playable=True, prefix="/learn"),
        tool=request_params.get_input_mode(),
    )


@routes.post("/learn/dig/<x>/<y>")
@rate_limited(MOVE_LIMIT)
def dig_or_flag(x: str, y: str) -> ResponseReturnValue:
    action = (
        Action.FLAG
        if request_params.get_text("gesture") == "flag"
        else request_params.get_input_mode()
    )
    return _play_move(request_params.parse_move(action, x, y))


@routes.post("/learn/chord/<x>/<y>")
@rate_limited(MOVE_LIMIT)
def chord_cell(x: str, y: str) -> ResponseReturnValue:
    return _play_move(request_params.parse_move(Action.CHORD, x, y))


def _play_move(move: Move) -> ResponseReturnValue:
    lesson = course.get_lesson(request_params.get_text("lesson"))
    game, rejected_move = _restore_game(lesson), {}
    if not lesson.is_finished(game):
        if lesson.find_rejection(game, move):
            rejected_move = move._asdict()
        else:
            game = game.play(move)
    if lesson.is_finished(game):
        update_session(lambda context: progress.finish_lesson(context, lesson))
    query = {
        "opened": game.opened,
        "flags": game.flags,
        "tool": request_params.get_input_mode(),
        **rejected_move,
    }
    return redirect(url_for(".show_lesson", name=lesson.name, **query), 303)


def _restore_game(lesson: Lesson) -> Game:
    fields = read_fields(LessonFields, max_value=lesson.start.grid.all_cells)
    opened, flags = fields.get("opened"), fields.get("flags", 0)
    return lesson.start if opened is None else lesson.restore_game(opened, flags)


def _mark_undecided_cells(lesson: Lesson, game: Game) -> presenters.Feedback:
    """Mark the cells that a finished lesson leaves undecided, which its takeaway refers to."""
    if not (cells := lesson.list_undecided_cells(game)):
        return presenters.Feedback()
    text = formatting.format_cells(cells)
    hint_view = HintView(1, HintText(text, escape(text)), {}, {Mark.GUESS: cells})
    return presenters.Feedback(hint_view=hint_view)


def _build_feedback(lesson: Lesson, game: Game) -> presenters.Feedback:
    """Explain the rejected move in the query, or else return the hint that applies, if any."""
    fields = read_fields(LessonFields)
    x, y = fields.get("x"), fields.get("y")
    if x is not None and y is not None:
        action = fields.get("action", Action.DIG)
        return presenters.build_move_feedback(lesson, game, Move(action, x, y))
    if fields.get("help"):
        return presenters.Feedback(hint_view=presenters.build_next_move_hint(lesson, game))
    if game.opened == lesson.start.opened:
        return presenters.Feedback(hint_view=presenters.build_start_hint(lesson))
    return presenters.Feedback()
