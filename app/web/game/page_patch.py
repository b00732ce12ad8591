"""Partial updates of a game page that the JS client has already rendered."""

from typing import Any

from flask import render_template

from app.engine import GameState
from app.web.game.prefetch import build_prefetch
from app.web.game.presenters import (
    GameView,
    build_display_rows,
    format_board_token,
    format_controls_token,
    format_lives_token,
)


def build_page_patch(
    view: GameView, client_token: str, previous_state: GameState, applied_count: int
) -> dict[str, Any]:
    """Return the changes from the page that `client_token` identifies to `view`.

    `previous_state` is the game state before this request. If its moves are rejected,
    `applied_count` is the number of them that an earlier request had stored.
    """
    client_board_token, _separator, other_tokens = client_token.partition("/")
    client_controls_token, _separator, client_lives_token = other_tokens.partition("/")
    is_in_sync = client_board_token == format_board_token(previous_state)
    regions = {}
    if client_controls_token != format_controls_token(view.state):
        regions["standing"] = render_template("game/standing.html", view=view)
        regions["tools"] = render_template("game/tools.html", view=view)
    if client_lives_token != format_lives_token(view.state):
        regions["lives"] = render_template("game/lives_gauge.html", view=view)
    if view.hint_view or view.result_banner:
        regions["news"] = render_template("game/result_panel.html", view=view)
        regions["marks"] = render_template(
            "board/marks.html", grid=view.state.game.grid, hint_view=view.hint_view
        )
    cells = _diff_cells(view, previous_state) if is_in_sync else view.board.diff_rows(None)
    return {
        "state": view.client_state,
        "message": view.status_message.text,
        "important": view.status_message.important,
        "made": view.status_message.is_accepted,
        "appliedCount": applied_count,
        "prefetch": build_prefetch(view.state, view.board),
        "cells": cells,
        "regions": regions,
    }


def _diff_cells(view: GameView, previous_state: GameState) -> dict[str, Any]:
    if format_board_token(previous_state) == format_board_token(view.state):
        # No cell changed, so avoid recomputing the odds for `previous_state`.
        return view.board.diff_rows(view.board.rows)
    is_same_size = previous_state.game.grid == view.state.game.grid
    return view.board.diff_rows(build_display_rows(previous_state)[0] if is_same_size else None)
