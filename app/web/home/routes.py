"""Routes of the home page: starting a game, and managing saved games."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from app.engine.errors import DomainError
from app.services import game_factory, games, saves
from app.services.errors import UnreadableSessionError
from app.storage.games import saved_games
from app.web.core.error_messages import format_error
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.game.params import parse_assists, parse_game_options, parse_preconditions, parse_setup
from app.web.game.responses import respond_with_started_game
from app.web.game.schemas import GameJson, SetupFields, build_game_json
from app.web.home.responses import handle_home_error, render_home_page
from app.web.home.schemas import HomeJson

routes = Blueprint("home", __name__)
routes.register_error_handler(DomainError, handle_home_error)


@routes.get("/")
@api("home_show", HomeJson)
def show_home() -> ResponseReturnValue:
    """Show the current game and the saved ones."""
    if not wants_json():
        return render_home_page(
            format_error(UnreadableSessionError()) if session.is_unreadable else ""
        )
    with get_database().read() as connection:
        saved = saved_games.list_saved_games(connection, session.player_id)
    return HomeJson(game=build_game_json(session.state) if session.state else None, saved=saved)


@routes.post("/new")
@api("home_new", GameJson, request_type=SetupFields)
@rate_limited(NEW_GAMES)
def start_game() -> ResponseReturnValue:
    """Start a game, abandoning the one in progress."""
    setup, assists = parse_setup(), parse_assists()
    options = replace(parse_game_options(), auto_flag=assists.auto_flag)
    state = game_factory.create_game(setup, options).with_lives(assists.lives)
    previous_state = update_session(
        lambda context: games.start_game(context, parse_preconditions(), state)
    )
    return respond_with_started_game(_("New game."), previous_state)


@routes.post("/games/<id:game_id>/resume")
@api("home_resume_saved", GameJson)
def resume_saved_game(game_id: str) -> ResponseReturnValue:
    """Bring back a saved game, saving the one in progress."""
    previous_state = update_session(
        lambda context: saves.resume_saved_game(context, parse_preconditions(), game_id)
    )
    return respond_with_started_game(_("Resumed."), previous_state)


@routes.post("/games/<id:game_id>/delete")
@api("home_delete_saved", HomeJson)
def delete_saved_game(game_id: str) -> ResponseReturnValue:
    """Delete a saved game."""
    update_session(lambda context: saves.delete_saved_game(context, parse_preconditions(), game_id))
    return _respond_with_saved_games()


@routes.post("/games/<id:game_id>/restore")
@api("home_restore_saved", HomeJson)
@rate_limited(RateLimit("restores", per_player=60, per_address=1_200))
def restore_saved_game(game_id: str) -> ResponseReturnValue:
    """Bring a deleted game back to the saved ones, within a day."""
    update_session(lambda context: saves.restore_saved_game(context, game_id))
    return _respond_with_saved_games()


def _respond_with_saved_games() -> ResponseReturnValue:
    return show_home() if wants_json() else redirect(url_for(".show_home", _anchor="saved"), 303)
