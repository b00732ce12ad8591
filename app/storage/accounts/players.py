"""Queries for a player's nickname, and the recovery key that signs in another device."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, insert, select, update

from app.storage.accounts.names import get_name_key
from app.storage.errors import WriteConflictError
from app.storage.races import participants
from app.storage.records import leaderboard
from app.storage.tables import accounts, players, recovery_keys, sessions
from app.storage.tokens import hash_secret


class Player(NamedTuple):
    name: str | None = None
    has_recovery_link: bool = False
    unlisted: bool = False
    is_bot: bool = False
    shows_games: bool = False
    has_password: bool = False
    is_admin: bool = False

    @property
    def can_return(self) -> bool:
        """Whether the player can sign in again after losing every session."""
        return self.has_password or self.has_recovery_link

    @property
    def is_merge_optional(self) -> bool:
        """Whether a sign-in on this player's session may choose not to merge them.

        Without a recovery link their games would become unreachable. That is allowed only if the
        merge would hide the target or label it as a bot.
        """
        return not self.has_password and (self.has_recovery_link or self.unlisted or self.is_bot)


def get_player(connection: Connection, player_id: str | None) -> Player:
    has_link = exists().where(recovery_keys.c.player_id == players.c.id)
    query = (
        select(players.c.name, has_link, *players.c["unlisted", "is_bot", "shows_games"])
        .add_columns(accounts.c.player_id.is_not(None), accounts.c.is_admin.is_(True))
        .select_from(players.outerjoin(accounts))
        .where(players.c.id == player_id)
    )
    return Player(*(connection.execute(query).first() or ()))


def find_name_owner(connection: Connection, name: str) -> str | None:
    """Return the id of the player whose nickname has the same key as `name`."""
    if "\0" in name:  # PostgreSQL rejects it in a query, and no nickname has it.
        return None
    return connection.execute(select(players.c.id).filter_by(name_key=get_name_key(name))).scalar()


def set_bot(connection: Connection, player_id: str, is_bot: bool) -> None:
    connection.execute(update(players).filter_by(id=player_id).values(is_bot=is_bot))
    leaderboard.rebuild_bests(connection, player_id)


def set_shows_games(connection: Connection, player_id: str, shows_games: bool) -> None:
    connection.execute(update(players).filter_by(id=player_id).values(shows_games=shows_games))


def rename_player(connection: Connection, player_id: str, name: str | None) -> None:
    """Set the nickname, which then replaces the previous one in every challenge.

    If `name` is None, the names that the player chose for single challenges are erased too.
    Raises `WriteConflictError` if another player has the name.
    """
    previous_name = get_player(connection, player_id).name
    name_values = {"name": name, "name_key": name and get_name_key(name)}
    connection.execute(update(players).filter_by(id=player_id).values(name_values))
    if name is None:
        participants.erase_names(connection, player_id)
    elif previous_name not in (None, name):
        participants.erase_names(connection, player_id, previous_name)
    if (previous_name is None) != (name is None):
        leaderboard.rebuild_bests(connection, player_id)


def delete_recovery_keys(connection: Connection, player_id: str) -> None:
    connection.execute(delete(recovery_keys).filter_by(player_id=player_id))


def replace_recovery_key(connection: Connection, player_id: str, key: str) -> None:
    delete_recovery_keys(connection, player_id)
    connection.execute(insert(recovery_keys), {"hash": hash_secret(key), "player_id": player_id})


def find_key_owner(connection: Connection, key: str) -> str | None:
    query = select(recovery_keys.c.player_id).filter_by(hash=hash_secret(key))
    return connection.execute(query).scalar()


def check_key_owner(connection: Connection, key: str, player_id: str) -> None:
    """Raise `WriteConflictError` unless `key` still belongs to `player_id`.

    A concurrent request may have replaced the key, or merged or deleted the player.
    """
    if find_key_owner(connection, key) != player_id:
        raise WriteConflictError


def reassign_session(connection: Connection, session_id: str, player_id: str) -> None:
    connection.execute(update(sessions).filter_by(id=session_id).values(player_id=player_id))
