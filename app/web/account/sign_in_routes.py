"""Passwords, signing in and signing out."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.services import accounts
from app.services.accounts import Credential
from app.services.errors import NoCredentialsError
from app.storage.form_tokens import DOUBLE_CLICK_MS
from app.storage.sessions import SessionContext, SessionUpdate
from app.web.account import browser_cookies, passwords
from app.web.account.responses import (
    build_success_response,
    load_player,
    render_account_page,
)
from app.web.account.schemas import PasswordFields, PlayerJson, SignInFields
from app.web.core import quotas, request_params
from app.web.core.error_handlers import show_errors_on
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import (
    get_session_interface,
    session,
    update_session,
    wants_json,
)
from app.web.game.params import parse_preconditions

routes = Blueprint("sign_in", __name__)

PASSWORD_LIMIT = RateLimit("passwords", per_player=60, per_address=600)


def _render_sign_in_page(error: str = "") -> str:
    return render_template("account/sign_in.html", current_player=load_player(), error=error)


@routes.get("/login")
def show_sign_in_form() -> ResponseReturnValue:
    return PlayerJson(name=load_player().name) if wants_json() else _render_sign_in_page()


@routes.post("/login")
@api("player_sign_in", PlayerJson, request_type=SignInFields)
@rate_limited(PASSWORD_LIMIT)
@show_errors_on(_render_sign_in_page)
def sign_in() -> ResponseReturnValue:
    """Sign in with a nickname and a password. The session gets a new cookie."""
    merge = request_params.read_fields(SignInFields).get("merge", True)
    device_token = browser_cookies.get_device_token()
    update_session(
        lambda context: accounts.sign_in(
            context, passwords.verify_sign_in(), device_token, merge=merge
        )
    )
    get_session_interface().reload_session(session)
    browser_cookies.store_device_token()
    browser_cookies.invalidate_loaded_pages()
    return build_success_response("signed-in")


@routes.post("/logout")
@api("player_sign_out", PlayerJson)
@show_errors_on(render_account_page)
def sign_out() -> ResponseReturnValue:
    """Make this browser a new visitor. A game in progress is saved for later."""
    if session.player_id:
        try:
            update_session(lambda context: accounts.sign_out(context, parse_preconditions()))
        except NoCredentialsError:
            if session.player_id:  # Otherwise a concurrent request has just signed out.
                raise
        session.clear()
    browser_cookies.invalidate_loaded_pages()
    if wants_json():
        return PlayerJson(name=None)
    return redirect(url_for(".show_sign_in_form", done="signed-out"), 303)


@routes.post("/player/password")
@api("player_set_password", PlayerJson, request_type=PasswordFields)
@rate_limited(PASSWORD_LIMIT)
@show_errors_on(render_account_page)
def set_password() -> ResponseReturnValue:
    """Set or change the password of a player with a nickname, and sign out their other devices."""
    password = passwords.read_new_password()
    quotas.acquire_cpu_slot()
    get_session_interface().reload_session(session)  # A double click's first request may be done.

    def build_update(context: SessionContext) -> SessionUpdate:
        credential = passwords.load_credential(context.player_id)
        if _is_repeated_submit(credential, password):
            return SessionUpdate(context.state)
        if credential.password_hash and not passwords.can_reset_password():
            passwords.verify_current_password(credential)
        new_hash, device_token = (
            passwords.hash_password(password),
            browser_cookies.get_device_token(),
        )
        return accounts.set_password(context, credential, new_hash, device_token)

    update_session(build_update)
    browser_cookies.store_device_token()
    return build_success_response("password")


@routes.get("/.well-known/change-password")
def redirect_to_password_form() -> ResponseReturnValue:
    """Password managers open this address, which the W3C reserves for that purpose."""
    return redirect(url_for("account.show_profile", _anchor="account"))


def _is_repeated_submit(credential: Credential, password: str) -> bool:
    return (
        bool(request_params.get_form_token())
        and passwords.has_recent_sign_in(DOUBLE_CLICK_MS)
        and not passwords.can_reset_password()
        and passwords.is_password_correct(credential.password_hash, password)
    )
