"""The console's routes for players and their results.

In a path, `name` is a nickname or a player's id. The console's own pages use ids, so that a stale
form cannot act on whoever has taken the nickname since.
"""

from flask import Response, url_for
from flask.typing import ResponseReturnValue

from app.engine.errors import DomainError
from app.services.errors import NicknameTakenError
from app.services.moderation import flags, lookup, player_actions
from app.services.moderation.errors import UnknownPlayerError
from app.storage.moderation import action_log, search
from app.storage.races import participants
from app.web.admin import presenters, responses
from app.web.admin.access import get_moderator
from app.web.admin.responses import PAGE_SIZE, build_action_response
from app.web.admin.schemas import (
    AdminDeletionFields,
    AdminNameFields,
    IssuedLinkJson,
    ManagedPlayerJson,
    ModerationJson,
    PlayerSearchFields,
    PlayerSearchJson,
)
from app.web.core import error_handlers, quotas, request_params
from app.web.core.errors import InvalidNameError, NotConfirmedError
from app.web.core.openapi import PageFields, api
from app.web.core.request_context import get_database, wants_json
from app.web.core.request_params import read_fields
from app.web.sharing.qr_codes import render_inline_qr_code

routes = responses.create_blueprint("admin_players", __name__)

_MAX_QUERY_LENGTH = 500


@routes.get("/players")
@api("admin_search_players", PlayerSearchJson, request_type=PlayerSearchFields)
def search_players() -> ResponseReturnValue:
    """Find players by a part of a name, or a result or a race by its link."""
    fields = read_fields(PlayerSearchFields)
    # PostgreSQL rejects NUL in a query.
    text, group = fields.get("q", "")[:_MAX_QUERY_LENGTH].replace("\0", ""), fields.get("group")
    quotas.acquire_cpu_slot()
    with get_database().read() as connection:
        players, has_more = responses.fetch_page(
            lambda limit, offset: search.search_players(connection, text, group, limit, offset)
        )
        result = lookup.find_linked_result(connection, text)
        if result and (owner := search.find_player(connection, result["player_id"])):
            players = [owner, *(player for player in players if player != owner)]
        race = search.find_race(connection, lookup.parse_link_id(text) or "")
    matches = PlayerSearchJson(players=players, more=has_more, result=result, race=race)
    return responses.build_page_response("admin/players.html", matches, query=text, group=group)


@routes.get("/players/<nickname:name>")
@api("admin_show_player", ManagedPlayerJson, request_type=PageFields)
def show_player(name: str) -> ResponseReturnValue:
    """Show a player with their names, races, results and log entries."""
    return responses.build_page_response("admin/player.html", _load_player(name))


@routes.post("/players/<nickname:name>/rename")
@api("admin_rename_player", ModerationJson, request_type=AdminNameFields)
def rename_player(name: str) -> ResponseReturnValue:
    """Rename a player everywhere."""
    player_id = _resolve_player(name)
    try:
        new_name = request_params.read_nickname()
        entry_id = player_actions.rename_player(get_moderator(), player_id, new_name)
    except (InvalidNameError, NicknameTakenError) as error:
        return _build_form_error_response(error, player_id)
    return build_action_response(entry_id)


@routes.post("/players/<nickname:name>/erase-race-name")
@api("admin_erase_race_name", ModerationJson, request_type=AdminNameFields)
def erase_race_name(name: str) -> ResponseReturnValue:
    """Remove a name that the player gave in races."""
    player_id, race_name = _resolve_player(name), request_params.get_text("name")
    return build_action_response(
        player_actions.erase_race_name(get_moderator(), player_id, race_name)
    )


@routes.post("/players/<nickname:name>/hide")
@api("admin_hide_player", ModerationJson)
def hide_player(name: str) -> ResponseReturnValue:
    """Hide a player, with their results and replays, from all other players."""
    player_id = _resolve_player(name)
    return build_action_response(flags.set_player_hidden(get_moderator(), player_id, True))


@routes.post("/players/<nickname:name>/unhide")
@api("admin_unhide_player", ModerationJson)
def unhide_player(name: str) -> ResponseReturnValue:
    """Show a hidden player again."""
    player_id = _resolve_player(name)
    return build_action_response(flags.set_player_hidden(get_moderator(), player_id, False))


@routes.post("/players/<nickname:name>/bot")
@api("admin_label_bot", ModerationJson)
def label_bot(name: str) -> ResponseReturnValue:
    """Label a player as a bot."""
    player_id = _resolve_player(name)
    return build_action_response(flags.set_bot_label(get_moderator(), player_id, True))


@routes.post("/players/<nickname:name>/unbot")
@api("admin_unlabel_bot", ModerationJson)
def unlabel_bot(name: str) -> ResponseReturnValue:
    """Remove a player's bot label."""
    player_id = _resolve_player(name)
    return build_action_response(flags.set_bot_label(get_moderator(), player_id, False))


@routes.post("/players/<nickname:name>/recovery")
@api("admin_create_recovery_link", IssuedLinkJson)
def create_recovery_link(name: str) -> ResponseReturnValue:
    """Replace a player's recovery link, and sign out their devices."""
    player_id, form_token = _resolve_player(name), request_params.get_form_token()
    key = player_actions.create_recovery_key(get_moderator(), player_id, form_token)
    issued = IssuedLinkJson(link=url_for("account.confirm_recovery", key=key, _external=True))
    if wants_json():
        return issued
    context = {
        **_load_player(player_id),
        **issued,
        "qr_code": render_inline_qr_code(issued["link"]),
    }
    page = responses.render_page("admin/player.html", context)
    return page, {"Cache-Control": "no-store"}


@routes.post("/players/<nickname:name>/delete")
@api("admin_delete_player", ModerationJson, request_type=AdminDeletionFields)
def delete_player(name: str) -> ResponseReturnValue:
    """Delete a player with all their data."""
    try:
        player_id = _resolve_player(name)
        if request_params.get_text("confirm") != "yes":
            return _build_form_error_response(NotConfirmedError(), player_id)
        return build_action_response(player_actions.delete_player(get_moderator(), player_id))
    except UnknownPlayerError:
        if request_params.get_text("next"):  # The second request of a double click in the console.
            return build_action_response(None)
        raise


@routes.post("/games/<id:game_id>/hide")
@api("admin_hide_result", ModerationJson)
def hide_result(game_id: str) -> ResponseReturnValue:
    """Hide a result and its replay from all other players."""
    return build_action_response(flags.set_result_hidden(get_moderator(), game_id, True))


@routes.post("/games/<id:game_id>/unhide")
@api("admin_unhide_result", ModerationJson)
def unhide_result(game_id: str) -> ResponseReturnValue:
    """Show a hidden result again."""
    return build_action_response(flags.set_result_hidden(get_moderator(), game_id, False))


def _resolve_player(reference: str) -> str:
    with get_database().read() as connection:
        return lookup.resolve_id_or_nickname(connection, reference)


def _load_player(reference: str) -> ManagedPlayerJson:
    player_id = _resolve_player(reference)
    with get_database().read() as connection:
        player = search.find_player(connection, player_id)
        if player is None:
            raise UnknownPlayerError
        results, has_more = responses.fetch_page(
            lambda limit, offset: search.list_results(connection, player_id, limit, offset)
        )
        race_names = set(participants.get_race_names(connection, player_id).values())
        entries = action_log.list_entries(connection, player_id, PAGE_SIZE)
        return ManagedPlayerJson(
            player=player,
            race_names=sorted(name for name in race_names if name != player["name"]),
            races=search.list_owned_races(connection, player_id, PAGE_SIZE),
            results=results,
            more=has_more,
            entries=[presenters.build_entry_json(connection, entry) for entry in entries],
        )


def _build_form_error_response(error: DomainError, player_id: str) -> Response:
    return error_handlers.build_error_response(
        error,
        lambda message: responses.render_page(
            "admin/player.html", {**_load_player(player_id), "error": message}
        ),
    )
