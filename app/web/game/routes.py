"""Routes of the game page: moves (dig, flag, chord) and controls (pause, restart, save, quit).

A move takes three steps, all in `_play_moves`: `services.games` applies it to the game state,
`update_session` stores the new state, and `responses.render_game` builds the response.
"""

from functools import cache, partial

from flask import Blueprint
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine import Action, Move, UnrankedReason
from app.engine.errors import DomainError
from app.engine.game_state import MAX_MOVE_LIMIT
from app.services import game_factory, games, move_batches, saves
from app.services.races import daily
from app.web.core import request_params
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, rate_limited
from app.web.core.request_context import (
    is_api_client,
    require_game_state,
    update_session,
    wants_json,
)
from app.web.game import mine_hits, speed_figures
from app.web.game.messages import describe_moves
from app.web.game.params import (
    parse_further_moves,
    parse_move_ages,
    parse_preconditions,
    parse_typed_move,
)
from app.web.game.presenters import StatusMessage
from app.web.game.responses import (
    handle_game_error,
    render_game,
    respond_with_left_game,
    respond_with_started_game,
)
from app.web.game.schemas import GameFields, GameJson, MoveFields
from app.web.races.messages import format_penalty

routes = Blueprint("game", __name__)
routes.register_error_handler(DomainError, handle_game_error)
routes.record_once(lambda setup: setup.app.jinja_env.globals.update(MAX_MOVE_LIMIT=MAX_MOVE_LIMIT))
routes.add_app_template_global(daily.is_daily_game)
routes.add_app_template_global(speed_figures.shows_speed_figures)
routes.add_app_template_filter(speed_figures.format_game_time, "game_time")


@routes.get("/game")
@api("game_show", GameJson)
def show_game() -> ResponseReturnValue:
    """Show the current game."""
    state, page = require_game_state(), request_params.get_page_number()
    # A refresh by the JS client must not reopen an explanation that the player has closed.
    hint_view = None if wants_json() else mine_hits.explain_last_move(state, page)
    return render_game(hint_view=hint_view, focus=state.latest_cell, proof_page=page)


@routes.post("/dig/<x>/<y>")
@api("game_dig", GameJson, request_type=MoveFields)
def dig_cell(x: str, y: str) -> ResponseReturnValue:
    """Dig a cell."""
    # Without JavaScript, every covered cell posts here and the Dig/Flag switch selects the action.
    return _play_moves(request_params.parse_move(request_params.get_input_mode(), x, y))


@routes.post("/flag/<x>/<y>")
@api("game_flag", GameJson, request_type=MoveFields)
def toggle_flag(x: str, y: str) -> ResponseReturnValue:
    """Set or remove a flag."""
    return _play_moves(request_params.parse_move(Action.FLAG, x, y))


@routes.post("/chord/<x>/<y>")
@api("game_chord", GameJson, request_type=MoveFields)
def chord_cell(x: str, y: str) -> ResponseReturnValue:
    """Dig around a number that has as many flags as it shows."""
    return _play_moves(request_params.parse_move(Action.CHORD, x, y))


@routes.post("/move")
def play_typed_move() -> ResponseReturnValue:
    return _play_moves(parse_typed_move(require_game_state().game.grid))


@routes.post("/pause")
@api("controls_pause", GameJson, request_type=GameFields)
def pause_game() -> ResponseReturnValue:
    """Stop the clock, and hide the board."""
    previous_state = update_session(
        lambda context: games.pause_game(context, parse_preconditions())
    )
    return render_game(StatusMessage(_("Paused.")), previous_state=previous_state)


@routes.post("/resume")
@api("controls_resume", GameJson, request_type=GameFields)
def resume_game() -> ResponseReturnValue:
    """Start the clock again."""
    previous_state = update_session(
        lambda context: games.resume_game(context, parse_preconditions())
    )
    return render_game(StatusMessage(_("Resumed.")), previous_state=previous_state)


@routes.post("/restart")
@api("controls_restart", GameJson, request_type=GameFields)
@rate_limited(NEW_GAMES)
def restart_game() -> ResponseReturnValue:
    """Start a game with the same settings, or on the same imported board."""
    previous_state = update_session(
        lambda context: games.restart_game(context, parse_preconditions())
    )
    return respond_with_started_game(_("New game."), previous_state)


@routes.post("/save")
@api("controls_save", GameJson, request_type=GameFields)
def save_game() -> ResponseReturnValue:
    """Put the game with the saved ones."""
    previous_state = update_session(lambda context: saves.save_game(context, parse_preconditions()))
    saved_state = previous_state and previous_state.pause(now_ms(), UnrankedReason.SAVE)
    return respond_with_left_game(previous_state, saved_state, _("Saved for later."))


@routes.post("/quit")
@api("controls_quit_game", GameJson, request_type=GameFields)
def quit_game() -> ResponseReturnValue:
    """Abandon the game."""
    previous_state = update_session(lambda context: games.quit_game(context, parse_preconditions()))
    final_state = previous_state and previous_state.advance_clock(now_ms())
    return respond_with_left_game(previous_state, final_state, _("You left the game."))


def _play_moves(first_move: Move) -> ResponseReturnValue:
    """Apply `first_move` and the moves in the `then` field, store the game, and render it."""
    moves = [first_move, *parse_further_moves()]
    ages_ms, preconditions = parse_move_ages(len(moves)), parse_preconditions()
    # Only the JS client sends ages. It may also resend moves that are already stored.
    play = partial(move_batches.play_batch, ages_ms=ages_ms) if ages_ms else games.play_moves
    # Cached, so that a retry after a write conflict reuses the layout.
    generate_layout = cache(game_factory.generate_layout)
    previous_state = update_session(
        lambda context: play(context, preconditions, moves, generate_layout)
    )
    assert previous_state is not None
    state = require_game_state()
    if state.moves == previous_state.moves:
        return render_game(previous_state=previous_state)
    base_count = preconditions.move_count
    played_count = state.moves - (previous_state.moves if base_count is None else base_count)
    last_move, hint_view = moves[played_count - 1], None
    has_survived_hit = state.mines_hit > previous_state.mines_hit and not state.game.over
    if has_survived_hit and state.penalty_ms:
        message = StatusMessage(format_penalty(previous_state, state), important=True)
    elif has_survived_hit:
        new_moves = moves[:played_count][previous_state.moves - state.moves :]
        hint_view = mine_hits.explain_new_hits(previous_state, state, new_moves)
        message = StatusMessage(hint_view.text)
    else:
        text = describe_moves(
            last_move, previous_state.game, state.game, is_single_move=len(moves) == 1
        )
        message = StatusMessage(text)
    return render_game(
        message,
        previous_state=previous_state,
        hint_view=None if is_api_client() else hint_view,  # The JSON has it as `message`.
        focus=(last_move.x, last_move.y),
    )
