"""Responses that render the home page, whose forms also post to the import route."""

from flask import render_template
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.web.core import error_handlers
from app.web.home.presenters import HomeView


def render_home_page(error: str) -> str:
    return render_template("home/home.html", home=HomeView(), error=error)


def handle_home_error(error: DomainError) -> ResponseReturnValue:
    return error_handlers.build_error_response(error, render_home_page)
