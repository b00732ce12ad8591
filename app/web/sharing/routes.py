"""The pictures of link previews, and wins that are sent as a time to beat."""

from flask import Blueprint, Response, redirect, render_template
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from app.engine import Game
from app.services import replays, shared_wins
from app.services.races import attempts
from app.services.rooms.access import load_room
from app.web.core import quotas
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, RateLimit, rate_limited
from app.web.core.request_context import get_database, wants_json
from app.web.game.schemas import GameJson
from app.web.races.ghost_responses import respond_with_ghost_race
from app.web.replays.responses import REVIEWS
from app.web.sharing import messages, presenters
from app.web.sharing.schemas import InvitationJson, SharedWinJson, build_shared_win_json

routes = Blueprint("sharing", __name__)

_PICTURES = RateLimit("pictures", per_player=120, per_address=1_200)
# No shared cache may store a picture, since the site may be private or become so.
_PICTURE_CACHE_CONTROL = "private, max-age=300"


@routes.record_once
def _add_template_globals(setup: BlueprintSetupState) -> None:
    setup.app.jinja_env.globals.update(
        PICTURE_SIZE=presenters.PICTURE_SIZE,
        build_game_links=presenters.build_game_links,
        build_ghost_result=presenters.build_ghost_result,
        sharing_messages=messages,
    )


@routes.get("/games/<id:game_id>/beat")
@api("sharing_get_invitation", InvitationJson)
@rate_limited(REVIEWS)
def get_invitation(game_id: str) -> ResponseReturnValue:
    """Get the link that sends a win as a time to beat. A win in an open race has that race's."""
    links = presenters.build_game_links(game_id)
    if links.invitation_url is None:
        raise shared_wins.SharedWinNotFoundError
    if wants_json():
        return InvitationJson(url=links.invitation_url, text=links.invitation_text)
    return redirect(links.invitation_url)


@routes.get("/beat/<id:code>")
@api("sharing_show_win", SharedWinJson)
@rate_limited(REVIEWS)
def show_shared_win(code: str) -> ResponseReturnValue:
    """Show a time to beat, without its board."""
    finished = shared_wins.get_shared_win(get_database(), code)
    if wants_json():
        return build_shared_win_json(finished)
    return render_template("sharing/shared_win.html", finished=finished, code=code)


@routes.post("/beat/<id:code>")
@api("sharing_race_win", GameJson)
@rate_limited(NEW_GAMES)
def race_shared_win(code: str) -> ResponseReturnValue:
    """Start an unranked game on the board of a time to beat, against its ghost."""
    return respond_with_ghost_race(shared_wins.get_shared_win(get_database(), code).state)


@routes.get("/preview.png")
@rate_limited(_PICTURES)
def render_site_picture() -> Response:
    """Render the picture of every page that has none of its own."""
    return _build_picture_response(None)


@routes.get("/games/<id:game_id>.png")
@rate_limited(_PICTURES)
def render_game_picture(game_id: str) -> Response:
    """Render a game's final position, only if it is public, even when its own player asks."""
    state = replays.get_visible_game(get_database(), game_id, viewer_id=None).state
    return _build_picture_response(state.game, state.elapsed_ms)


@routes.get("/c/<id:code>.png")
@rate_limited(_PICTURES)
def render_race_picture(code: str) -> Response:
    """Render a covered board. It stays covered after the close, for the daily archive's sake."""
    game = attempts.get_challenge(get_database(), code).opening.game
    return _build_picture_response(Game(game.grid, game.mines))


@routes.get("/rooms/<id:code>.png")
@rate_limited(_PICTURES)
def render_room_picture(code: str) -> Response:
    """Render a room's board as it stands, which anyone with the link can see."""
    return _build_picture_response(load_room(get_database(), code).board.state.game)


@routes.get("/beat/<id:code>.png")
@rate_limited(_PICTURES)
def render_shared_win_picture(code: str) -> Response:
    """Render a covered board and the time to beat."""
    state = shared_wins.get_shared_win(get_database(), code).state
    return _build_picture_response(Game(state.game.grid, state.game.mines), state.elapsed_ms)


def _build_picture_response(game: Game | None, elapsed_ms: int | None = None) -> Response:
    """Draw `game`, or a sample game if it is None."""
    quotas.acquire_cpu_slot()
    # Imported here, since NumPy and Pillow would slow the start of every worker.
    from app.web.sharing import pictures

    return Response(
        pictures.render_picture(game or pictures.create_sample_game(), elapsed_ms),
        mimetype="image/png",
        headers={"Cache-Control": _PICTURE_CACHE_CONTROL},
    )
