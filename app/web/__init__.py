"""The HTTP layer. Moves are handled in `game.routes`."""

from flask import Flask

from app.storage.database import Database
from app.storage.events.bus import EventBus
from app.web import jinja_setup
from app.web.account import preference_routes, sign_in_routes
from app.web.account import routes as account_routes
from app.web.admin import player_routes as console_player_routes
from app.web.admin import race_routes as console_race_routes
from app.web.admin import report_routes
from app.web.admin import room_routes as console_room_routes
from app.web.admin import routes as console_routes
from app.web.analyzer import routes as analyzer_routes
from app.web.campaign import routes as campaign_routes
from app.web.core import (
    assets,
    attempt_limits,
    background,
    error_handlers,
    event_streams,
    load_shedding,
    quotas,
    rate_limits,
    request_params,
    security,
)
from app.web.core.sessions import VersionedSessionInterface
from app.web.game import hint_routes
from app.web.game import routes as game_routes
from app.web.home import routes as home_routes
from app.web.imports import routes as import_routes
from app.web.learning import lesson_routes, puzzle_routes
from app.web.lobby import routes as lobby_routes
from app.web.matches import result_routes as match_result_routes
from app.web.matches import routes as match_routes
from app.web.offline import routes as offline_routes
from app.web.profiles import routes as profile_routes
from app.web.races import (
    admin_routes,
    creation_routes,
    daily_routes,
    ghost_routes,
    spectator_routes,
)
from app.web.races import routes as race_routes
from app.web.records import routes as record_routes
from app.web.replays import routes as replay_routes
from app.web.rooms import routes as room_routes
from app.web.rush import routes as rush_routes
from app.web.sharing import routes as sharing_routes
from app.web.site import routes as site_routes
from app.web.system import routes as system_routes


def init_app(app: Flask, database: Database) -> None:
    app.session_interface = VersionedSessionInterface(app, database)
    app.extensions["event_bus"] = EventBus(database)
    for extension in (
        quotas,
        assets,
        security,
        request_params,
        error_handlers,
        rate_limits,
        attempt_limits,
        event_streams,
        jinja_setup,
        background,
        load_shedding,
    ):
        extension.init_app(app)
    for route_module in (
        game_routes,
        hint_routes,
        home_routes,
        import_routes,
        analyzer_routes,
        lesson_routes,
        puzzle_routes,
        campaign_routes,
        rush_routes,
        replay_routes,
        record_routes,
        race_routes,
        creation_routes,
        admin_routes,
        spectator_routes,
        daily_routes,
        ghost_routes,
        lobby_routes,
        match_routes,
        match_result_routes,
        room_routes,
        account_routes,
        sign_in_routes,
        preference_routes,
        profile_routes,
        sharing_routes,
        console_routes,
        console_player_routes,
        console_race_routes,
        console_room_routes,
        report_routes,
        offline_routes,
        site_routes,
        system_routes,
    ):
        app.register_blueprint(route_module.routes)
