"""Puzzle topic labels, and feedback messages for a move in a lesson or a puzzle."""

from app.engine import Action
from app.services.learning.lessons import Goal
from app.services.learning.puzzles import MISTAKES, RUSH
from app.solver.puzzles import Technique
from app.storage.puzzles.rated import RATED
from app.web.core.formatting import format_percent
from app.web.core.i18n import _


def format_topic(topic: str) -> str:
    labels: dict[str, str] = {
        Technique.ONE_NUMBER: _("One number"),
        Technique.TWO_NUMBERS: _("Two numbers"),
        Technique.SEVERAL_NUMBERS: _("Several numbers"),
        Technique.MINE_COUNT: _("Count the mines"),
        MISTAKES: _("Your own mistakes"),
        RATED: _("Rated puzzles"),
        RUSH: _("Puzzle rush"),
    }
    return labels.get(topic) or _("The %(pattern)s pattern", pattern=topic)


def format_unproven_move(action: Action, risk: float, *, safe_exists: bool) -> str:
    """Explain why `action` is wrong on a cell whose mine probability is `risk`."""
    if action is Action.FLAG:
        if risk == 0:
            return _("That cell is safe, so it needs no flag.")
        return _(
            "Nothing proves that this is a mine. The chance is %(risk)s.", risk=format_percent(risk)
        )
    if risk == 1:
        return _("That cell is a mine.")
    if safe_exists:
        return _(
            "That is a guess, with a risk of %(risk)s. Another cell is certainly safe.",
            risk=format_percent(risk),
        )
    return _("That has a risk of %(risk)s. Another cell is safer.", risk=format_percent(risk))


def format_flags_missing() -> str:
    return _("Pressing a number digs around it only when all its mines are flagged.")


def format_flag_instead() -> str:
    return _("That cell is a mine, so flag it instead of digging it.")


def format_wrong_action(goal: Goal) -> str:
    if goal is Goal.FLAG:
        return _("That cell is safe, but this lesson is about flagging the mines.")
    return _("That cell is safe, but try pressing the number beside it instead.")


def format_seconds(ms: int | None) -> str:
    return "–" if ms is None else _("%(seconds).1f s", seconds=ms / 1000)
