"""The route that starts a race against the ghost of a finished game."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from app.services import replays
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, rate_limited
from app.web.core.request_context import get_database, session
from app.web.game.schemas import GameJson
from app.web.races.ghost_responses import respond_with_ghost_race

routes = Blueprint("ghosts", __name__)


@routes.post("/games/<id:game_id>/ghost")
@api("ghosts_race", GameJson)
@rate_limited(NEW_GAMES)
def start_ghost_race(game_id: str) -> ResponseReturnValue:
    """Start an unranked game on a finished one's board, against the pace of that game."""
    finished = replays.get_visible_game(get_database(), game_id, session.player_id)
    return respond_with_ghost_race(finished.state)
