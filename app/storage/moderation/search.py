"""Queries that find players, results and races for an admin, including the hidden ones."""

from enum import StrEnum
from typing import TypedDict, cast

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select, true

from app.storage.accounts.names import get_name_key
from app.storage.races.challenges import DAILY_PREFIX
from app.storage.records.filters import NEWEST_FIRST
from app.storage.tables import accounts, challenges, entrants, games, players


class PlayerGroup(StrEnum):
    HIDDEN = "hidden"
    BOTS = "bots"
    ADMINS = "admins"


class ManagedPlayer(TypedDict):
    id: str
    name: str | None
    created_at: int | None
    hidden: bool
    bot: bool
    admin: bool
    has_password: bool
    game_count: int


class ManagedResult(TypedDict):
    id: str
    player_id: str
    finished_at: int
    rows: int
    cols: int
    mines: int
    mode: str
    level: str | None
    challenge: str | None
    outcome: str
    elapsed_ms: int
    bbbv_solved: int | None
    hidden: bool


class ManagedRace(TypedDict):
    code: str
    title: str | None
    is_match: bool
    round: int
    closes_at: int
    owner_id: str | None
    owner_name: str | None
    player_count: int


_GROUP_CONDITIONS = {
    None: true(),
    PlayerGroup.HIDDEN: players.c.unlisted,
    PlayerGroup.BOTS: players.c.is_bot,
    PlayerGroup.ADMINS: exists().where(accounts.c.player_id == players.c.id, accounts.c.is_admin),
}
_NEWEST_PLAYERS_FIRST = (func.coalesce(players.c.created_at, 0).desc(), players.c.id)
_GAME_COUNT = select(func.count()).where(games.c.player_id == players.c.id).scalar_subquery()
_SELECT_PLAYERS = (
    select(*players.c["id", "name", "created_at"], players.c.unlisted.label("hidden"))
    .add_columns(players.c.is_bot.label("bot"), accounts.c.is_admin.is_(True).label("admin"))
    .add_columns(accounts.c.player_id.is_not(None).label("has_password"))
    .add_columns(_GAME_COUNT.label("game_count"))
    .select_from(players.outerjoin(accounts))
    .where(~players.c.deleted)
)
_SELECT_RESULTS = (
    select(*(games.c[name] for name in ManagedResult.__annotations__ if name != "hidden"))
    .add_columns(games.c.unlisted.label("hidden"))
    .join(players)
    .where(~players.c.deleted)
)
_PLAYER_COUNT = select(func.count()).where(
    entrants.c.challenge == challenges.c.code, ~entrants.c.removed
)
_SELECT_RACES = (
    select(*challenges.c["code", "title", "is_match", "round", "closes_at"])
    .add_columns(challenges.c.maker_id.label("owner_id"), players.c.name.label("owner_name"))
    .add_columns(_PLAYER_COUNT.scalar_subquery().label("player_count"))
    .outerjoin_from(challenges, players, players.c.id == challenges.c.maker_id)
    .order_by(challenges.c.made_at.desc(), challenges.c.code)
)


def has_player(connection: Connection, player_id: str) -> bool:
    query = select(players.c.id).filter_by(id=player_id, deleted=False)
    return connection.scalar(query) is not None


def find_player(connection: Connection, player_id: str) -> ManagedPlayer | None:
    row = connection.execute(_SELECT_PLAYERS.where(players.c.id == player_id)).first()
    return None if row is None else cast(ManagedPlayer, row._asdict())


def search_players(
    connection: Connection, text: str, group: PlayerGroup | None, limit: int, offset: int
) -> list[ManagedPlayer]:
    """List the players whose nickname, or name in a race, contains `text`.

    An exact nickname is first, and the others are newest first. With neither `text` nor `group`,
    the result has every player with a nickname.
    """
    query = select(players.c.id).where(~players.c.deleted, _GROUP_CONDITIONS[group])
    if name_key := get_name_key(text):
        in_races = select(entrants.c.player_id).where(
            entrants.c.name_key.contains(name_key, autoescape=True)
        )
        query = query.where(
            or_(players.c.name_key.contains(name_key, autoescape=True), players.c.id.in_(in_races))
        )
    elif group is None:
        query = query.where(players.c.name.is_not(None))
    order = (players.c.name_key.is_distinct_from(name_key), *_NEWEST_PLAYERS_FIRST)
    # The page is selected first, so that only its players' games are counted.
    player_ids = connection.scalars(query.order_by(*order).limit(limit).offset(offset)).all()
    rows = connection.execute(_SELECT_PLAYERS.where(players.c.id.in_(player_ids)).order_by(*order))
    return [cast(ManagedPlayer, row._asdict()) for row in rows]


def find_result(connection: Connection, game_id: str) -> ManagedResult | None:
    row = connection.execute(_SELECT_RESULTS.where(games.c.id == game_id)).first()
    return None if row is None else cast(ManagedResult, row._asdict())


def list_results(
    connection: Connection, player_id: str, limit: int, offset: int
) -> list[ManagedResult]:
    query = _SELECT_RESULTS.where(games.c.player_id == player_id).order_by(*NEWEST_FIRST)
    rows = connection.execute(query.limit(limit).offset(offset))
    return [cast(ManagedResult, row._asdict()) for row in rows]


def find_race(connection: Connection, code: str) -> ManagedRace | None:
    return next(iter(_list_races(connection, challenges.c.code == code, limit=1)), None)


def list_owned_races(connection: Connection, player_id: str, limit: int) -> list[ManagedRace]:
    return _list_races(connection, challenges.c.maker_id == player_id, limit)


def list_open_races(connection: Connection, now: int, limit: int, offset: int) -> list[ManagedRace]:
    return _list_races(connection, _is_open_race(now), limit, offset)


def count_open_races(connection: Connection, now: int) -> int:
    return connection.execute(select(func.count()).where(_is_open_race(now))).scalar_one()


def _is_open_race(now: int) -> ColumnElement[bool]:
    return (challenges.c.closes_at > now) & ~challenges.c.code.startswith(DAILY_PREFIX)


def _list_races(
    connection: Connection, condition: ColumnElement[bool], limit: int, offset: int = 0
) -> list[ManagedRace]:
    rows = connection.execute(_SELECT_RACES.where(condition).limit(limit).offset(offset))
    return [cast(ManagedRace, row._asdict()) for row in rows]
