"""Routes for hints and the odds overlay. Using either makes the game unranked."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from app.engine import GameState
from app.engine.errors import DomainError
from app.services import game_factory, games
from app.solver.coach import hint as find_hint
from app.solver.errors import TooTangled
from app.web.board import hint_presenter
from app.web.core import error_handlers, request_params
from app.web.core.formatting import format_percent
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import is_api_client, require_game_state, update_session
from app.web.core.request_params import read_fields
from app.web.game.params import parse_preconditions
from app.web.game.presenters import StatusMessage
from app.web.game.responses import handle_game_error, render_game
from app.web.game.schemas import HintedGameJson, HintFields, OddsFields

routes = Blueprint("hints", __name__)
routes.register_error_handler(DomainError, handle_game_error)

HINT_RATE_LIMIT = RateLimit("hints", per_player=1_200, per_address=30_000)


@routes.post("/hint")
@api("coach_hint", HintedGameJson, request_type=HintFields)
@rate_limited(HINT_RATE_LIMIT)
def show_hint() -> ResponseReturnValue:
    """Give a hint, which makes the game unranked."""
    step, page = read_fields(HintFields).get("step", 1), request_params.get_page_number()
    previous_state = update_session(lambda context: games.use_hint(context, parse_preconditions()))
    state = require_game_state()
    try:
        return render_game(
            previous_state=previous_state, hint_view=_build_hint_view(state, step, page)
        )
    except TooTangled as error:
        grid, status = state.game.grid, error_handlers.get_error_status(error)
        if is_api_client():
            return hint_presenter.build_over_budget_json(grid, error), status
        return render_game(
            previous_state=previous_state,
            hint_view=hint_presenter.build_over_budget_view(grid, error),
            status=status,
        )


@routes.post("/odds")
@rate_limited(HINT_RATE_LIMIT)
def toggle_odds() -> ResponseReturnValue:
    show_odds = read_fields(OddsFields).get("odds") != "off"
    previous_state = update_session(
        lambda context: games.show_odds(context, parse_preconditions(), show_odds)
    )
    state = require_game_state()
    message = StatusMessage(
        _format_odds_status(state, show_odds), important=show_odds and not state.shows_odds
    )
    return render_game(message, previous_state=previous_state)


def _format_odds_status(state: GameState, show_odds: bool) -> str:
    if not show_odds:
        return _("The odds are hidden.")
    if state.shows_odds:
        return _("Covered cells show their chance of a mine.")
    if state.options.has_safe_start:
        return _("There are no odds yet: the first dig is always safe.")
    risk = format_percent(state.game.mines / state.game.grid.size)
    return _("Before the first dig, every cell has the same chance of a mine: %(risk)s.", risk=risk)


def _build_hint_view(state: GameState, step: int, page: int) -> hint_presenter.HintView:
    if state.game.layout is None:
        cell = game_factory.choose_first_dig(game_factory.get_setup(state.game), state.options)
        is_flagged = bool(state.game.grid.get_mask(*cell) & state.game.flags)
        return hint_presenter.build_first_dig_view(cell, step, is_flagged=is_flagged)
    return hint_presenter.build_hint_view(find_hint(state.game.position), step, page)
