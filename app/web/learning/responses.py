"""The Learn page, which both the lesson routes and the puzzle routes render."""

from flask import render_template

from app.services.learning import course
from app.web.core.request_context import get_database, session
from app.web.learning.presenters import Progress


def render_overview_page(error: str = "") -> str:
    progress = Progress(get_database(), session.player_id)
    return render_template(
        "learning/overview.html", course=course.COURSE, progress=progress, error=error
    )
