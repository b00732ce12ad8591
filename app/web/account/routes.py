"""The player's own page: nickname, recovery link, and their data."""

from flask import Blueprint, Response, make_response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.services import players
from app.services.matches.settlement import settle_player_matches
from app.storage.accounts import player_deletion
from app.storage.accounts import players as stored
from app.storage.form_tokens import issue_secret
from app.storage.sessions import SessionContext, SessionUpdate
from app.web.account import browser_cookies, passwords
from app.web.account.data_export import stream_player_data
from app.web.account.export_schemas import DataJson
from app.web.account.responses import (
    build_success_response,
    load_player,
    render_account_page,
)
from app.web.account.schemas import (
    AccountJson,
    BotFields,
    DeletionFields,
    IdentityFields,
    LinkJson,
    MergeFields,
    NameFields,
    PlayerJson,
    RecoveryFields,
    VisibilityFields,
)
from app.web.core import quotas, request_params
from app.web.core.error_handlers import show_errors_on
from app.web.core.errors import BotNotConfirmedError, NotConfirmedError
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import (
    get_database,
    get_session_interface,
    session,
    update_session,
    wants_json,
)
from app.web.core.request_params import read_fields
from app.web.matches.presenters import load_ratings
from app.web.matches.schemas import build_rating_json

routes = Blueprint("account", __name__)

PROFILE_LIMIT = RateLimit("names", per_player=60, per_address=1_200, creates_players=True)
RECOVERY_LIMIT = RateLimit("recovery", per_player=60, per_address=600, creates_players=True)


@routes.get("/player")
@api("player_show", AccountJson)
def show_profile() -> ResponseReturnValue:
    """Show the player's nickname, and what they have chosen about their account."""
    if not wants_json():
        return render_account_page()
    player = load_player()
    return AccountJson(
        name=player.name,
        has_password=player.has_password,
        bot=player.is_bot,
        show_games=player.shows_games,
        ratings={
            preset: build_rating_json(rating)
            for preset, rating in load_ratings(session.player_id).items()
        },
    )


@routes.post("/player")
@api("player_rename", PlayerJson, request_type=NameFields)
@rate_limited(PROFILE_LIMIT)
@show_errors_on(render_account_page)
def rename_player() -> ResponseReturnValue:
    """Set or remove the nickname. One that another player has is 409."""
    is_anonymous = read_fields(NameFields).get("anonymous")
    name = None if is_anonymous else request_params.read_nickname()
    passwords.confirm_identity()  # The nickname is also the username.
    update_session(lambda context: players.rename_player(context, name))
    if request_params.get_text("from") == "game" and not wants_json():
        return redirect(url_for("game.show_game"), 303)
    return build_success_response("named")


@routes.post("/player/visibility")
@api("player_set_visibility", PlayerJson, request_type=VisibilityFields)
@rate_limited(PROFILE_LIMIT)
def set_visibility() -> ResponseReturnValue:
    """Choose whether the public profile shows the player's totals and latest games."""
    shows_games = read_fields(VisibilityFields).get("show_games", False)
    update_session(lambda context: players.set_shows_games(context, shows_games))
    return build_success_response("named")


@routes.post("/player/bot")
@api("player_label_bot", PlayerJson, request_type=BotFields)
@rate_limited(PROFILE_LIMIT)
@show_errors_on(render_account_page)
def label_as_bot() -> ResponseReturnValue:
    """Label the player as a bot, for good. Bots are listed apart, and take no person's place."""
    if request_params.get_text("confirm") != "yes":
        raise BotNotConfirmedError
    passwords.confirm_identity()
    update_session(players.label_as_bot)
    return build_success_response("named")


@routes.post("/player/recovery")
@api("player_make_link", LinkJson, request_type=IdentityFields)
@rate_limited(RECOVERY_LIMIT)
@show_errors_on(render_account_page)
def create_recovery_link() -> ResponseReturnValue:
    """Make a recovery link, which replaces any earlier one."""
    passwords.confirm_identity()
    key = ""

    def replace_key(context: SessionContext) -> SessionUpdate:
        nonlocal key
        key, writes = issue_secret(
            context.database,
            f"recovery {context.session_id}",
            request_params.get_form_token(),
            _is_own_key,
        )
        replacement = players.replace_recovery_key(context, key)
        return replacement._replace(writes=[*writes, *replacement.writes])

    update_session(replace_key)
    link = url_for(".confirm_recovery", key=key, _external=True)
    return LinkJson(link=link) if wants_json() else render_account_page(link=link), {
        "Cache-Control": "no-store"
    }


@routes.get("/recover")
@rate_limited(RECOVERY_LIMIT._replace(creates_players=False))
def confirm_recovery() -> ResponseReturnValue:
    owner_id = players.get_key_owner_id(get_database(), request_params.get_text("key"))
    with get_database().read() as connection:
        owner = stored.get_player(connection, owner_id)
    page = render_template(
        "account/recover.html",
        owner=owner,
        current_player=load_player(),
        is_same_player=owner_id == session.player_id,
    )
    response = make_response(PlayerJson(name=owner.name) if wants_json() else page)
    response.headers["Referrer-Policy"] = "strict-origin"  # This keeps the key out of Referer.
    return response


@routes.post("/recover")
@api("player_recover", PlayerJson, request_type=RecoveryFields)
@rate_limited(RECOVERY_LIMIT)
def recover_player() -> ResponseReturnValue:
    """Sign in with a recovery link, and merge this session's player into the link's."""
    merge, old_player = read_fields(MergeFields).get("merge", True), load_player()
    update_session(
        lambda context: players.recover_player(context, request_params.get_text("key"), merge=merge)
    )
    get_session_interface().reload_session(session)
    browser_cookies.invalidate_loaded_pages()
    is_merged = players.should_merge(old_player, merge=merge)
    is_renamed = is_merged and old_player.name not in (None, load_player().name)
    return build_success_response("renamed" if is_renamed else "recovered")


@routes.get("/player/data")
@api("player_download", DataJson)
@rate_limited(RateLimit("downloads", per_player=10, per_address=300))
def download_data() -> ResponseReturnValue:
    """Download everything of the player's, except the mines of unfinished games."""
    settle_player_matches(get_database(), session.player_id)
    quotas.acquire_cpu_slot()
    return Response(
        stream_player_data(get_database(), session.player_id or "", session.state),
        mimetype="application/json",
        headers={"Content-Disposition": 'attachment; filename="minesweeper-data.json"'},
    )


@routes.post("/player/delete")
@api("player_delete", PlayerJson, request_type=DeletionFields)
@show_errors_on(render_account_page)
def delete_player() -> ResponseReturnValue:
    """Delete everything of the player's."""
    if request_params.get_text("confirm") != "yes":
        raise NotConfirmedError
    passwords.confirm_identity()
    if session.player_id:
        settle_player_matches(get_database(), session.player_id)  # for the opponents' sake
        update_session(players.mark_player_deleted)
        player_deletion.purge_player(get_database(), session.player_id)
        session.clear()
    browser_cookies.invalidate_loaded_pages()
    return build_success_response("deleted")


def _is_own_key(key: str) -> bool:
    with get_database().read() as connection:
        owner_id = stored.find_key_owner(connection, key)
    return owner_id is not None and owner_id == session.player_id
