"""A player's public profile."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.services.errors import PlayerNotFoundError
from app.storage.accounts import players
from app.storage.records import leaderboard_overview, profiles
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, wants_json
from app.web.matches.presenters import load_profile_ratings
from app.web.profiles.schemas import ProfileJson

routes = Blueprint("profiles", __name__)


@routes.get("/players/<nickname:name>")
@api("players_show", ProfileJson)
@rate_limited(RateLimit("profiles", per_player=600, per_address=6_000))
def show_profile(name: str) -> ResponseReturnValue:
    """Show a player's ratings and listed best times and, if they have chosen so, their games."""
    with get_database().read() as connection:
        player_id = players.find_name_owner(connection, name)
        player = players.get_player(connection, player_id)
        is_own = player_id == session.player_id
        is_admin = players.get_player(connection, session.player_id).is_admin
        if not (player_id and player.name) or (player.unlisted and not (is_own or is_admin)):
            raise PlayerNotFoundError
        profile = ProfileJson(
            name=player.name,
            bot=player.is_bot,
            you=is_own,
            best_times=leaderboard_overview.list_best_times(connection, player_id),
            ratings={},
            totals=None,
            games=None,
        )
        if player.shows_games:
            profile["totals"] = profiles.count_public_games(connection, player_id)
            profile["games"] = profiles.list_latest_public_games(connection, player_id)
    profile["ratings"] = load_profile_ratings(player_id, with_history=is_own or player.shows_games)
    if wants_json():
        return profile
    return render_template("profiles/profile.html", is_hidden=player.unlisted, **profile)
