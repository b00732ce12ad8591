"""Queries for challenges, which are shared boards, and each player's single attempt at them."""

from enum import StrEnum
from typing import Any, NamedTuple, TypedDict, cast
from zlib import crc32

from sqlalchemy import (
    BigInteger,
    Connection,
    String,
    bindparam,
    exists,
    func,
    insert,
    select,
    union,
    update,
)

from app.engine import GameState
from app.storage.database import CompiledStatement, Database, build_upsert
from app.storage.serialization import codec
from app.storage.tables import attempts, challenges, entrants, games

DAILY_PREFIX = "daily-"
_MAX_LISTED_CHALLENGES = 50
_ATTEMPTS_WITH_RESULTS = attempts.outerjoin(games, games.c.id == attempts.c.game_id)
_SELECT_BY_CODE = select(challenges).filter_by(code=bindparam("code"))
_SELECT_LATEST_REMATCH = (
    select(challenges.c.code)
    .where(challenges.c.series == bindparam("series"), challenges.c.round > bindparam("round"))
    .order_by(challenges.c.round.desc())
    .limit(1)
)
_SELECT_ATTEMPT = (
    select(attempts.c.game_id, games.c.id.is_not(None))
    .select_from(_ATTEMPTS_WITH_RESULTS)
    .where(
        attempts.c.challenge == bindparam("code"), attempts.c.player_id == bindparam("player_id")
    )
)
_INSERT_FIRST_ATTEMPT = (
    insert(attempts)
    .from_select(
        ["challenge", "player_id", "game_id", "started_at"],
        select(entrants.c.challenge, entrants.c.player_id)
        .add_columns(bindparam("attempt_game_id", type_=String), bindparam("now", type_=BigInteger))
        .join(challenges)
        .where(entrants.c.challenge == bindparam("code"), ~entrants.c.removed)
        .where(entrants.c.player_id == bindparam("participant_id"))
        .where(challenges.c.closes_at > bindparam("now"))
        .where(
            ~exists().where(
                attempts.c.challenge == entrants.c.challenge,
                attempts.c.player_id == entrants.c.player_id,
            )
        ),
    )
    .execution_options(preserve_rowcount=True)
)
_SELECT_CLOSING_TIME = CompiledStatement(
    select(challenges.c.closes_at).filter_by(code=bindparam("code"))
)


class Phase(StrEnum):
    LOBBY = "lobby"
    COUNTDOWN = "countdown"
    OPEN = "open"
    CLOSED = "closed"


class Challenge(NamedTuple):
    code: str
    opening: GameState  # the game after its first dig, from which every attempt starts
    series: str  # the code of the first round, which all its rematches share
    made_at: int
    starts_at: int | None  # None while a live race waits in its lobby
    closes_at: int
    open_for_ms: int
    round: int = 1
    title: str | None = None
    maker_id: str | None = None
    is_public: bool = False
    shows_boards: bool = False
    has_shown_boards: bool = False  # It stays set if `shows_boards` is cleared after the start.
    is_match: bool = False

    @property
    def is_live(self) -> bool:
        return self.opening.is_live

    def is_owned_by(self, player_id: str | None) -> bool:
        return player_id is not None and player_id == self.maker_id

    def get_phase(self, now: int) -> Phase:
        if now >= self.closes_at:
            return Phase.CLOSED
        if self.starts_at is None:
            return Phase.LOBBY
        return Phase.COUNTDOWN if self.is_live and now < self.starts_at else Phase.OPEN


class Attempt(NamedTuple):
    game_id: str
    has_ended: bool


class OwnChallenge(TypedDict):
    code: str
    title: str | None
    round: int
    made_at: int
    closes_at: int


class OwnAttempt(TypedDict):
    challenge: str
    game_id: str
    started_at: int
    mines_hit: int


def lock_series(connection: Connection, series: str) -> None:
    """Lock all the rounds of `series` until the commit. Take any players' locks before this one.

    It is an advisory lock because no row represents a series: the cleanup may delete any round.
    """
    if connection.dialect.name == "sqlite":  # A write transaction already excludes all others.
        return
    connection.execute(select(func.pg_advisory_xact_lock(crc32(series.encode()))))


def add_challenge(connection: Connection, challenge: Challenge) -> None:
    """Store a challenge, unless another request has just stored one with its code."""
    row = challenge._asdict()
    row["data"] = codec.encode_game(row.pop("opening"))
    connection.execute(build_upsert(connection, challenges).on_conflict_do_nothing(), row)


def find_challenge(connection: Connection, code: str) -> Challenge | None:
    row = connection.execute(_SELECT_BY_CODE, {"code": code}).first()
    return None if row is None else _decode_challenge(row)


def _decode_challenge(row: Any) -> Challenge:
    columns = row._asdict()
    return Challenge(opening=codec.decode_game(columns.pop("data")), **columns)


def find_latest_rematch(connection: Connection, challenge: Challenge) -> str | None:
    values = {"series": challenge.series, "round": challenge.round}
    return connection.execute(_SELECT_LATEST_REMATCH, values).scalar()


def list_recent_challenges(connection: Connection, player_id: str | None) -> list[Challenge]:
    """List the newest challenges that the player owns or has joined, excluding dailies."""
    codes = union(
        select(challenges.c.code).where(challenges.c.maker_id == (player_id or "")),
        select(entrants.c.challenge).filter_by(player_id=player_id, removed=False),
    )
    query = (
        select(challenges)
        .where(challenges.c.code.in_(codes), ~challenges.c.code.startswith(DAILY_PREFIX))
        .order_by(challenges.c.made_at.desc(), challenges.c.round.desc())
    )
    return [
        _decode_challenge(row) for row in connection.execute(query.limit(_MAX_LISTED_CHALLENGES))
    ]


def list_created_between(
    connection: Connection, owner_id: str | None, earliest: int, latest: int
) -> list[Challenge]:
    query = select(challenges).where(
        challenges.c.maker_id == (owner_id or ""), challenges.c.made_at.between(earliest, latest)
    )
    return [
        _decode_challenge(row) for row in connection.execute(query.order_by(challenges.c.made_at))
    ]


def list_owned_challenges(connection: Connection, player_id: str) -> list[OwnChallenge]:
    query = select(*challenges.c[*OwnChallenge.__annotations__]).filter_by(maker_id=player_id)
    rows = connection.execute(query.order_by(challenges.c.made_at, challenges.c.round))
    return [cast(OwnChallenge, row._asdict()) for row in rows]


def find_closing_time(database: Database, code: str) -> int | None:
    """Return the challenge's `closes_at`. It runs on every move of an attempt, so must be fast."""
    row = database.read_row(_SELECT_CLOSING_TIME, {"code": code})
    return None if row is None else int(row[0])


def start_race(connection: Connection, code: str, starts_at: int, now: int) -> None:
    """Set the common start of a race that still waits in its lobby."""
    update_lobby = update(challenges).filter_by(code=code, starts_at=None)
    times = {"starts_at": starts_at, "closes_at": challenges.c.open_for_ms + starts_at}
    connection.execute(update_lobby.where(challenges.c.closes_at > now).values(times))


def close_challenge(connection: Connection, code: str, now: int) -> None:
    update_open = update(challenges).filter_by(code=code).where(challenges.c.closes_at > now)
    connection.execute(update_open.values(closes_at=now))


def set_shows_boards(
    connection: Connection, code: str, shows_boards: bool, *, has_shown_boards: bool
) -> None:
    values = {"shows_boards": shows_boards, "has_shown_boards": has_shown_boards}
    connection.execute(update(challenges).filter_by(code=code).values(values))


def set_title(connection: Connection, series: str, title: str | None) -> None:
    connection.execute(update(challenges).filter_by(series=series).values(title=title))


def clear_owner(connection: Connection, player_id: str, now: int) -> None:
    """Clear the owner and title of the player's challenges.

    Races that are still in the lobby are closed, because only their owner could start them.
    """
    update_owned = update(challenges).filter_by(maker_id=player_id)
    update_lobbies = update_owned.filter_by(starts_at=None).where(challenges.c.closes_at > now)
    connection.execute(update_lobbies.values(closes_at=now))
    connection.execute(update_owned.values(maker_id=None, title=None))


def add_attempt(connection: Connection, player_id: str, state: GameState) -> None:
    row = {"challenge": state.options.challenge, "game_id": state.id, "started_at": state.read_at}
    connection.execute(insert(attempts), row | {"player_id": player_id})


def try_add_attempt(connection: Connection, player_id: str, state: GameState) -> bool:
    """Add the first attempt of a participant at an open challenge, or return False.

    It is one statement and takes no lock on the series, since all participants start at once.
    """
    values = {
        "code": state.options.challenge,
        "participant_id": player_id,
        "attempt_game_id": state.id,
    }
    return bool(connection.execute(_INSERT_FIRST_ATTEMPT, values | {"now": state.read_at}).rowcount)


def find_attempt(connection: Connection, code: str, player_id: str | None) -> Attempt | None:
    row = connection.execute(_SELECT_ATTEMPT, {"code": code, "player_id": player_id}).first()
    return None if row is None else Attempt(row[0], bool(row[1]))


def has_ended_attempt(connection: Connection, code: str) -> bool:
    has_result = exists().where(attempts.c.challenge == code, games.c.id == attempts.c.game_id)
    return bool(connection.scalar(select(has_result)))


def list_attempts(connection: Connection, player_id: str | None) -> list[OwnAttempt]:
    query = (
        select(attempts.c.challenge, attempts.c.game_id, attempts.c.started_at)
        .add_columns(func.coalesce(games.c.mines_hit, 0).label("mines_hit"))
        .select_from(_ATTEMPTS_WITH_RESULTS)
        .where(attempts.c.player_id == player_id)
        .order_by(attempts.c.started_at)
    )
    return [cast(OwnAttempt, row._asdict()) for row in connection.execute(query)]
