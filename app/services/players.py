"""Rename, recover and delete a player."""

import re
from functools import partial

from app.clock import now_ms
from app.engine import UnrankedReason
from app.services.errors import (
    AccountNeedsNameError,
    NicknameTakenError,
    RecoveryLinkNotFoundError,
)
from app.services.merging import merge_players
from app.services.saves import build_autosave_writes
from app.storage import Connection, move_log_chunks, sessions
from app.storage.accounts import player_deletion, players
from app.storage.database import Database
from app.storage.games import saved_games
from app.storage.moderation import reports
from app.storage.moderation.reports import ReportKind
from app.storage.races import participants
from app.storage.sessions import SessionContext, SessionUpdate, SignIn

_GENERATED_RACE_NAME = re.compile(r"#\d+")


def rename_player(context: SessionContext, name: str | None) -> SessionUpdate:
    return SessionUpdate(
        context.state, [partial(set_nickname, player_id=context.player_id, name=name)]
    )


def set_nickname(connection: Connection, player_id: str, name: str | None) -> None:
    """Set or remove the nickname in the transaction of `connection`, or raise a `DomainError`."""
    if name is None:
        if players.get_player(connection, player_id).has_password:
            raise AccountNeedsNameError
    elif players.find_name_owner(connection, name) not in (None, player_id):
        raise NicknameTakenError(name)
    players.rename_player(connection, player_id, name)
    if name:
        reports.respell_reported_name(connection, ReportKind.NICKNAME, player_id, name)


def set_shows_games(context: SessionContext, shows_games: bool) -> SessionUpdate:
    write = partial(players.set_shows_games, player_id=context.player_id, shows_games=shows_games)
    return SessionUpdate(context.state, [write])


def label_as_bot(context: SessionContext) -> SessionUpdate:
    return SessionUpdate(
        context.state, [partial(players.set_bot, player_id=context.player_id, is_bot=True)]
    )


def suggest_nickname(connection: Connection, player_id: str | None) -> str | None:
    """Return the latest name that the player gave in a race, if it is free as a nickname."""
    name = participants.find_latest_name(connection, player_id)
    if name is None or _GENERATED_RACE_NAME.fullmatch(name):
        return None
    return None if players.find_name_owner(connection, name) else name


def replace_recovery_key(context: SessionContext, key: str) -> SessionUpdate:
    replace_key = partial(players.replace_recovery_key, player_id=context.player_id, key=key)
    sign_out = partial(
        sign_out_sessions, player_id=context.player_id, kept_session_id=context.session_id
    )
    return SessionUpdate(context.state, [replace_key, sign_out])


def sign_out_sessions(
    connection: Connection, player_id: str, kept_session_id: str | None = None
) -> None:
    """Delete the player's sessions. A game in progress is paused, unranked and saved."""
    now = now_ms()
    for session_id, session in sessions.lock_player_sessions(connection, player_id):
        if session_id == kept_session_id:
            continue
        if session.state and session.state.is_in_progress:
            paused = session.state.pause(now, UnrankedReason.SAVE)
            state = move_log_chunks.load_full_move_log(connection, session_id, paused)
            saved_games.add_saved_game(connection, player_id, state, now)
        sessions.delete_session(connection, session_id)


def mark_player_deleted(context: SessionContext) -> SessionUpdate:
    """Mark the player as deleted. `player_deletion` removes their rows afterwards."""
    return SessionUpdate(
        None, [partial(player_deletion.soft_delete_player, player_id=context.player_id)]
    )


def get_key_owner_id(database: Database, key: str) -> str:
    with database.read() as connection:
        owner_id = players.find_key_owner(connection, key)
    if owner_id is None:
        raise RecoveryLinkNotFoundError
    return owner_id


def recover_player(context: SessionContext, key: str, *, merge: bool) -> SessionUpdate:
    """Sign this session in as the owner of `key`."""
    owner_id = get_key_owner_id(context.database, key)
    check_owner = partial(players.check_key_owner, key=key, player_id=owner_id)
    update = switch_player(context, owner_id, merge=merge)
    return update._replace(
        writes=[check_owner, *update.writes], sign_in=SignIn(now_ms(), by_recovery_link=True)
    )


def switch_player(context: SessionContext, target_id: str, *, merge: bool) -> SessionUpdate:
    """Assign this session to the player `target_id`, and merge its player if `should_merge`."""
    if target_id == context.player_id:
        return SessionUpdate(context.state)
    with context.database.read() as connection:
        source = players.get_player(connection, context.player_id)
    if should_merge(source, merge=merge):
        merge_source = partial(_merge_session_player, context=context, target_id=target_id)
        return SessionUpdate(context.state, [merge_source], target_id)
    reassign_session = partial(
        players.reassign_session, session_id=context.session_id, player_id=target_id
    )
    return SessionUpdate(None, [*build_autosave_writes(context), reassign_session], target_id)


def should_merge(source: players.Player, *, merge: bool) -> bool:
    """Return whether a sign-in merges `source`. A player with a password is never merged."""
    return merge if source.is_merge_optional else not source.has_password


def _merge_session_player(connection: Connection, context: SessionContext, target_id: str) -> None:
    if players.get_player(connection, target_id).has_password:
        # On a shared computer these may be a stranger's, and must not lead into the account.
        players.delete_recovery_keys(connection, context.player_id)
        sign_out_sessions(connection, context.player_id, kept_session_id=context.session_id)
    merge_players(connection, context.player_id, target_id)
