"""The campaign's chapter titles, and why a game missed a star."""

from app.engine import GameState, Level
from app.services.campaign.scoring import Stars
from app.services.campaign.stages import Chapter
from app.web.core.formatting import format_level
from app.web.core.i18n import _
from app.web.learning.lesson_messages import get_lesson_text


def format_chapter(chapter: Chapter) -> str:
    if chapter.level is Level.EASY:
        return _("First steps")
    if chapter.technique is None:
        return _("%(level)s boards", level=format_level(chapter.level))
    return get_lesson_text(chapter.name).title


def explain_missing_stars(state: GameState, stars: Stars) -> str:
    """Explain the missing stars of a won game, unless its time and the par already do."""
    if state.options.is_retry:
        return _("This board’s mines had been shown, so it earns no stars. Win a new board.")
    if state.options.is_assisted:
        return _("With help, a win earns one star.")
    if not stars.is_mistake_free:
        return _("You dug a cell that was not certainly safe. The review shows where.")
    if state.options.forfeit:
        return _("The clock was stopped, so the time earns no star.")
    return ""
