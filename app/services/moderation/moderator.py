"""Who takes a moderation action, and the transaction in which it is authorized."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from app.services.moderation.errors import NotAdminError, ProtectedAdminError, UnknownPlayerError
from app.storage import Connection
from app.storage.accounts import players
from app.storage.database import Database
from app.storage.moderation import action_log, search
from app.storage.sessions import lock_players


class Moderator(NamedTuple):
    database: Database
    admin_id: str | None = None  # None for a shell command, which has every right

    @contextmanager
    def begin_action(self, player_id: str | None) -> Iterator[Connection]:
        """Yield a transaction that has locked the log, the admin and the player `player_id`.

        Raises a `DomainError` if the admin's rights or the player no longer exist.
        """
        with self.database.write() as connection:
            action_log.lock_log(connection)
            lock_players(connection, self.admin_id, player_id)
            if self.admin_id and not players.get_player(connection, self.admin_id).is_admin:
                raise NotAdminError
            if player_id and not search.has_player(connection, player_id):
                raise UnknownPlayerError
            yield connection

    def check_not_admin(self, connection: Connection, player_id: str) -> None:
        """Reject a console action that could lock out or take over the admin `player_id`."""
        if self.admin_id and players.get_player(connection, player_id).is_admin:
            raise ProtectedAdminError
