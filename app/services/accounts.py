"""Set a password, sign in and sign out. The web layer hashes and verifies passwords."""

from functools import partial
from typing import NamedTuple

from app.clock import now_ms
from app.services.errors import AccountNeedsNameError, NoCredentialsError
from app.services.games import Preconditions, check_autosave_confirmed
from app.services.players import sign_out_sessions, switch_player
from app.services.saves import build_autosave_writes
from app.storage import Connection, sessions
from app.storage.accounts import credentials, players
from app.storage.sessions import SessionContext, SessionUpdate, SignIn


class Credential(NamedTuple):
    """A password hash that the request has verified. It is None if the player has no password."""

    player_id: str
    password_hash: str | None


def set_password(
    context: SessionContext, credential: Credential, new_hash: str, device_token: str
) -> SessionUpdate:
    """Replace the hash in `credential`, and sign out and forget the player's other devices."""
    now = now_ms()

    def write_password(connection: Connection) -> None:
        credentials.check_password_unchanged(connection, *credential)
        if players.get_player(connection, context.player_id).name is None:
            raise AccountNeedsNameError
        credentials.set_password_hash(connection, context.player_id, new_hash)
        credentials.delete_known_devices(connection, context.player_id)
        credentials.add_known_device(connection, context.player_id, device_token, now)
        sign_out_sessions(connection, context.player_id, kept_session_id=context.session_id)

    return SessionUpdate(
        context.state, [write_password], sign_in=SignIn(now, by_recovery_link=False)
    )


def sign_in(
    context: SessionContext, credential: Credential, device_token: str, *, merge: bool
) -> SessionUpdate:
    now = now_ms()

    def write_sign_in(connection: Connection) -> None:
        credentials.check_password_unchanged(connection, *credential)
        credentials.add_known_device(connection, credential.player_id, device_token, now)

    update = switch_player(context, credential.player_id, merge=merge)
    return update._replace(
        writes=[write_sign_in, *update.writes], sign_in=SignIn(now, by_recovery_link=False)
    )


def sign_out(context: SessionContext, preconditions: Preconditions) -> SessionUpdate:
    """Delete the session. Its game in progress is saved for later, which unranks it."""
    with context.database.read() as connection:
        if not players.get_player(connection, context.player_id).can_return:
            raise NoCredentialsError
    check_autosave_confirmed(preconditions, context.state)
    delete_session = partial(sessions.delete_session, session_id=context.session_id)
    return SessionUpdate(None, [*build_autosave_writes(context), delete_session])
