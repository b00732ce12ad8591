"""The responses that the account's routes share."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.services.players import suggest_nickname
from app.storage.accounts import players
from app.storage.races import participants
from app.web.account import passwords
from app.web.account.schemas import PlayerJson
from app.web.core.request_context import get_database, session, wants_json


def load_player() -> players.Player:
    with get_database().read() as connection:
        return players.get_player(connection, session.player_id)


def render_account_page(error: str = "", link: str = "") -> str:
    with get_database().read() as connection:
        race_name = participants.find_latest_name(connection, session.player_id)
        suggested_name = suggest_nickname(connection, session.player_id)
    return render_template(
        "account/player.html",
        player=load_player(),
        race_name=race_name,
        suggested_name=suggested_name,
        passwords=passwords,
        error=error,
        link=link,
    )


def build_success_response(outcome: str) -> ResponseReturnValue:
    if wants_json():
        return PlayerJson(name=load_player().name)
    return redirect(url_for("account.show_profile", done=outcome), 303)
