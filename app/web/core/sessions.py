"""A Flask-Session backend on versioned session rows.

The built-in backends write after the view returns, and the last write wins, so concurrent requests
lose moves. Here a view commits its update before it responds, and retries on a version conflict.
"""

import random
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from flask import Flask, Request, Response, current_app, request
from flask_session.base import ServerSideSession, ServerSideSessionInterface

from app.clock import DAY_MS
from app.engine import GameState
from app.storage import sessions
from app.storage.database import Database, WriteOperation
from app.storage.errors import DatabaseUnavailableError, WriteConflictError
from app.storage.form_tokens import Secret, issue_secret
from app.storage.serialization import codec
from app.storage.sessions import LIFETIME, SessionContext, SessionRecord, SessionUpdate, SignIn
from app.storage.site import get_or_create_site_id
from app.storage.tokens import generate_id, hash_secret

# The cookies of earlier releases, newest first. Other sites may use these names too.
_LEGACY_COOKIE_NAMES = ("minesweeper_session", "session")
_MAX_ATTEMPTS = 200  # With 64 requests racing on one session, 50 were too few.
_BACKOFF_SECONDS = 0.004
_MAX_REQUEST_IDS = 8


class GameSession(ServerSideSession):  # type: ignore[misc]
    """Holds the serialized game under the key "game"."""

    sid: str
    record = SessionRecord(None, {})
    needs_cookie = False
    load_error: Exception | None = None

    @property
    def state(self) -> GameState | None:
        return self.record.state if "game" in self else None

    @property
    def player_id(self) -> str | None:
        return self.record.player_id

    @property
    def is_unreadable(self) -> bool:
        return self.player_id is not None and not self.record.version

    @property
    def request_ids(self) -> list[str]:
        """The ids of the requests that made the latest changes, oldest first."""
        return list(self.get("requests", ()))

    @property
    def sign_in(self) -> SignIn | None:
        return SignIn(*self["sign_in"]) if "sign_in" in self else None

    def set_record(self, record: SessionRecord) -> None:
        self.record = record
        self.clear()
        self.update(record.data)
        self.modified = False


class VersionedSessionInterface(ServerSideSessionInterface):  # type: ignore[misc]
    session_class = GameSession

    def __init__(self, app: Flask, database: Database) -> None:
        super().__init__(app, permanent=False)
        self.database = database
        if not app.config["SESSION_COOKIE_NAME"]:
            # Browsers share cookies among all ports of a host, so each site needs its own name.
            site_id = get_or_create_site_id(database)
            app.config["SESSION_COOKIE_NAME"] = f"minesweeper_session_{site_id}"
            database.close()  # A forked worker must not inherit a connection.

    def open_session(self, app: Flask, request: Request) -> GameSession:
        session = GameSession(sid="")
        if request.path.startswith(f"{app.static_url_path}/"):
            return session
        cookie_name, cookies = self.get_cookie_name(app), request.cookies
        try:
            for name in [cookie_name] if cookie_name in cookies else _LEGACY_COOKIE_NAMES:
                if name in cookies and not session.player_id:
                    session.sid = cookies[name]
                    self.reload_session(session)
        except Exception as error:
            session.load_error = error  # Flask has no error handlers this early.
        session.needs_cookie = bool(session.player_id) and cookie_name not in cookies
        return session

    def reload_session(self, session: GameSession) -> None:
        session.set_record(self._retrieve_session_data(hash_secret(session.sid)))

    def update_session(
        self,
        session: GameSession,
        build_update: Callable[[SessionContext], SessionUpdate],
        request_id: str = "",
        form_token: str = "",
    ) -> SessionContext:
        """Commit the result of `build_update` with optimistic locking, and return its context.

        If another request commits first, the session is reloaded and `build_update` runs again.
        """
        cookie_sid = session.sid
        for conflict_count in range(_MAX_ATTEMPTS):
            initial_writes = (
                () if session.record.version else self._assign_session_id(session, form_token)
            )
            old_record = session.record
            context = SessionContext(
                self.database,
                hash_secret(session.sid),
                old_record.player_id or generate_id(),
                old_record.state,
            )
            try:
                update = build_update(context)
                sid, writes = session.sid, [*initial_writes, *update.writes]
                if update.sign_in and sid == cookie_sid:  # Someone else may have a copy of it.
                    sid, renewal_writes = self._renew_session_id(sid, form_token)
                    writes += renewal_writes
                extra_data = _build_extra_data(session, request_id, update.sign_in)
                update = update._replace(writes=writes)
                session.set_record(sessions.commit_session(context, old_record, update, extra_data))
            except WriteConflictError:
                # Without jitter, concurrent retries keep colliding, and one request can starve.
                time.sleep(random.uniform(0, min(conflict_count, 10) * _BACKOFF_SECONDS))
                self.reload_session(session)
            else:
                # Renewing the cookie once a day keeps it alive for as long as the row.
                is_new_day = session.record.expires_at // DAY_MS != old_record.expires_at // DAY_MS
                session.needs_cookie |= is_new_day or sid != cookie_sid
                session.sid = sid
                return context
        raise DatabaseUnavailableError(f"session update failed after {_MAX_ATTEMPTS} conflicts")

    def _assign_session_id(self, session: GameSession, form_token: str) -> Sequence[WriteOperation]:
        """Give an id to a session that is not stored yet, and return the writes that go with it.

        The id is never one from a cookie. Both requests of a double click arrive without a cookie,
        but from one address and with one `form_token`, so they get the same id.
        """
        session.sid, writes = issue_secret(
            self.database,
            scope=_get_token_scope(),
            token="" if session.is_unreadable else form_token,
            is_valid=lambda sid: self._retrieve_session_data(hash_secret(sid)).version > 0,
        )
        if (
            form_token
            and (existing := self._retrieve_session_data(hash_secret(session.sid))).version
        ):
            session.set_record(existing)
            session.needs_cookie = True
        return writes

    def _renew_session_id(self, old_sid: str, form_token: str) -> Secret:
        """Return a new id for a stored session, and the writes that move the session to it.

        The second request of a double click then has a stale cookie, and `_assign_session_id`
        derives the new id from its `form_token`.
        """
        sid, writes = issue_secret(self.database, _get_token_scope(), form_token, lambda _: False)
        change_id = partial(
            sessions.change_session_id, old_id=hash_secret(old_sid), new_id=hash_secret(sid)
        )
        return Secret(sid, [*writes, change_id])

    def save_session(self, app: Flask, session: GameSession, response: Response) -> None:
        name = self.get_cookie_name(app)
        if session.modified and not session:
            self._delete_session(hash_secret(session.sid))
            response.delete_cookie(name, **get_cookie_options())
        else:
            if session.modified:
                self._upsert_session(LIFETIME, session, hash_secret(session.sid))
            if session.needs_cookie:
                response.set_cookie(name, session.sid, max_age=LIFETIME, **get_cookie_options())

    # These are the methods that Flask-Session requires of a backend.

    def _retrieve_session_data(self, store_id: str) -> SessionRecord:
        return sessions.load_session(self.database, store_id)

    def _upsert_session(self, lifetime: timedelta, session: GameSession, store_id: str) -> None:
        """Store a session that was edited as a dictionary, as any Flask code may do."""
        edited, previous_game = dict(session), session.record.data.get("game")

        def build_update(context: SessionContext) -> SessionUpdate:
            session.update(edited)
            if edited.get("game") == previous_game:
                return SessionUpdate(context.state)
            return SessionUpdate(codec.decode_game(edited["game"]) if "game" in edited else None)

        self.update_session(session, build_update)

    def _delete_session(self, store_id: str) -> None:
        with self.database.write() as connection:
            sessions.delete_session(connection, store_id)


def _get_token_scope() -> str:
    return f"session {request.remote_addr}"


def _build_extra_data(
    session: GameSession, request_id: str, sign_in: SignIn | None
) -> dict[str, Any]:
    """Return the session's data other than the game, with `request_id` and a new `sign_in`."""
    extra_data = {key: value for key, value in session.items() if key != "game"}
    if sign_in:
        extra_data["sign_in"] = sign_in
    return extra_data | {"requests": [*session.request_ids, request_id][-_MAX_REQUEST_IDS:]}


def get_cookie_options() -> dict[str, Any]:
    """Return the attributes of every cookie: the SESSION_COOKIE_* settings, or safe defaults."""
    config = current_app.config
    secure = config["SESSION_COOKIE_SECURE"]
    return {
        "domain": config["SESSION_COOKIE_DOMAIN"],
        "path": config["SESSION_COOKIE_PATH"] or request.script_root or config["APPLICATION_ROOT"],
        "secure": request.is_secure if secure is None else secure,
        "httponly": config["SESSION_COOKIE_HTTPONLY"],
        "samesite": config["SESSION_COOKIE_SAMESITE"],
        "partitioned": config["SESSION_COOKIE_PARTITIONED"],
    }
