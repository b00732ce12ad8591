"""Queries for a challenge's participants and their display names (the `entrants` table)."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict, cast

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, literal, select, update

from app.storage.accounts.names import get_name_key, is_derived_from
from app.storage.database import build_upsert
from app.storage.errors import WriteConflictError
from app.storage.tables import attempts, challenges, entrants, players

_SELECT_PARTICIPANT = select(entrants.c.name, entrants.c.removed).filter_by(
    challenge=bindparam("code"), player_id=bindparam("player_id")
)


class Participant(NamedTuple):
    name: str | None  # If None, the standings show the player's nickname.
    removed: bool


class OwnEntry(TypedDict):
    challenge: str
    name: str | None
    joined_at: int
    removed: bool


def find_participant(
    connection: Connection, code: str, player_id: str | None
) -> Participant | None:
    row = connection.execute(_SELECT_PARTICIPANT, {"code": code, "player_id": player_id}).first()
    return None if row is None else Participant(*row)


def count_participants(connection: Connection, code: str) -> int:
    query = select(func.count()).select_from(entrants).filter_by(challenge=code, removed=False)
    return connection.execute(query).scalar_one()


def list_player_ids(connection: Connection, code: str) -> list[str]:
    """List the participants' player ids, including those of removed participants."""
    return list(connection.scalars(select(entrants.c.player_id).filter_by(challenge=code)))


def get_taken_name_keys(connection: Connection, code: str, excluded_player_id: str) -> set[str]:
    """Return the display name keys of all participants except `excluded_player_id`."""
    query = (
        select(entrants.c.name_key, players.c.name)
        .select_from(entrants.join(players))
        .where(entrants.c.challenge == code, entrants.c.player_id != excluded_player_id)
        .where(~entrants.c.removed)
    )
    rows = connection.execute(query)
    return {key or get_name_key(nickname) for key, nickname in rows if key or nickname}


def upsert_participant(
    connection: Connection, code: str, player_id: str, name: str | None, now: int
) -> None:
    """Add or rename a participant. If `name` is given, the caller must hold the series' lock."""
    name_values = {"name": name, "name_key": name and get_name_key(name)}
    row = {"challenge": code, "player_id": player_id, "joined_at": now, "removed": False}
    key = list(entrants.primary_key)
    statement = build_upsert(connection, entrants).on_conflict_do_update(
        index_elements=key, set_=name_values
    )
    connection.execute(statement, row | name_values)


def erase_names(connection: Connection, player_id: str, nickname: str | None = None) -> None:
    """Erase the player's names that derive from `nickname`, or all of them if it is None."""
    is_named = (entrants.c.player_id == player_id) & entrants.c.name.is_not(None)
    if nickname is not None:
        names = connection.scalars(select(entrants.c.name).where(is_named).distinct()).all()
        is_named &= entrants.c.name.in_([name for name in names if is_derived_from(name, nickname)])
    connection.execute(update(entrants).where(is_named).values(name=None, name_key=None))


def get_race_names(connection: Connection, player_id: str) -> dict[str, str]:
    """Return the names that the player has in single challenges, by challenge code."""
    query = select(entrants.c.challenge, entrants.c.name).filter_by(player_id=player_id)
    rows = connection.execute(query.where(entrants.c.name.is_not(None)))
    return {row.challenge: row.name for row in rows}


def erase_exact_name(connection: Connection, player_id: str, name: str) -> None:
    statement = update(entrants).filter_by(player_id=player_id, name=name)
    connection.execute(statement.values(name=None, name_key=None))


def restore_names(connection: Connection, player_id: str, names: Mapping[str, str]) -> None:
    """Restore `names`, by challenge code, where the player has no other and the name is free."""
    others = entrants.alias()
    for code, name in names.items():
        name_key = get_name_key(name)
        is_taken = exists().where(others.c.challenge == code, others.c.name_key == name_key)
        statement = update(entrants).filter_by(
            challenge=code, player_id=player_id, name=None, removed=False
        )
        connection.execute(statement.where(~is_taken).values(name=name, name_key=name_key))


def remove_participant(connection: Connection, series: str, player_id: str) -> None:
    """Mark the player as removed in every round of `series`. The rows stay to block a rejoin."""
    rounds = select(challenges.c.code).filter_by(series=series)
    statement = (
        update(entrants).filter_by(player_id=player_id).where(entrants.c.challenge.in_(rounds))
    )
    connection.execute(statement.values(removed=True, name=None, name_key=None))


def copy_participants(connection: Connection, code: str, rematch_code: str) -> None:
    """Copy the participants of `code` to `rematch_code`. The caller must hold the series' lock."""
    _lock_participants(connection, code)
    copied_columns = [column for column in entrants.c if column.name != "challenge"]
    rows = select(literal(rematch_code), *copied_columns).where(entrants.c.challenge == code)
    connection.execute(insert(entrants).from_select([entrants.c.challenge, *copied_columns], rows))


def _lock_participants(connection: Connection, code: str) -> None:
    """Prevent the participants from being merged, deleted or renamed until the commit.

    Raises `WriteConflictError` if one is locked already. Waiting could deadlock, since the holder
    of a player's lock may be waiting for the series' lock.
    """
    player_ids = select(entrants.c.player_id).filter_by(challenge=code)
    query = select(players.c.id).where(players.c.id.in_(player_ids))
    locked_ids = set(connection.scalars(query.with_for_update(read=True, skip_locked=True)))
    if not locked_ids.issuperset(list_player_ids(connection, code)):
        raise WriteConflictError


def find_latest_name(connection: Connection, player_id: str | None) -> str | None:
    query = select(entrants.c.name).filter_by(player_id=player_id)
    newest_first = query.where(entrants.c.name.is_not(None)).order_by(entrants.c.joined_at.desc())
    return connection.execute(newest_first.limit(1)).scalar()


def list_participations(connection: Connection, player_id: str) -> list[OwnEntry]:
    query = (
        select(*entrants.c[*OwnEntry.__annotations__])
        .filter_by(player_id=player_id)
        .join(challenges)
        .order_by(entrants.c.joined_at, challenges.c.round)
    )
    return [cast(OwnEntry, row._asdict()) for row in connection.execute(query)]


def merge_participations(connection: Connection, source_id: str, target_id: str) -> None:
    """Transfer the participant rows and challenges of `source_id` to `target_id`.

    If both joined a challenge, keep the row that has the attempt, or else that of `target_id`.
    """
    for player_id, duplicate_codes in (
        (target_id, select(attempts.c.challenge).filter_by(player_id=source_id)),
        (source_id, select(entrants.c.challenge).filter_by(player_id=target_id).correlate(None)),
    ):
        statement = delete(entrants).filter_by(player_id=player_id)
        connection.execute(statement.where(entrants.c.challenge.in_(duplicate_codes)))
    connection.execute(update(entrants).filter_by(player_id=source_id).values(player_id=target_id))
    connection.execute(update(challenges).filter_by(maker_id=source_id).values(maker_id=target_id))
