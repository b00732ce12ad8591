"""Queries for a challenge's participants with their results or games in progress."""

from collections import defaultdict

from msgspec import Struct
from sqlalchemy import Connection, and_, bindparam, exists, func, or_, select

from app.engine import GameState, UnrankedReason
from app.storage.games.results import Outcome
from app.storage.serialization import codec
from app.storage.sessions import decode_session_game
from app.storage.tables import attempts, challenges, entrants, games, players, saved_games, sessions


class StandingRow(Struct, gc=False):
    """A participant. `game_id` is None until the attempt starts, and the result until it ends."""

    player_id: str
    name: str | None
    uses_nickname: bool  # True if they have no name for this challenge alone
    nickname: str | None
    is_bot: bool
    unlisted: bool  # by the host
    game_id: str | None
    mines_hit: int | None
    outcome: Outcome | None
    ranked: bool | None
    unranked_because: UnrankedReason | None
    elapsed_ms: int | None
    bbbv: int | None
    bbbv_solved: int | None
    no_flags: bool | None
    cleared: float | None
    is_computer: bool = False


_RESULT_COLUMNS = (
    "mines_hit",
    "outcome",
    "ranked",
    "unranked_because",
    "elapsed_ms",
    "bbbv",
    "bbbv_solved",
    "no_flags",
    "cleared",
)
_IS_OWN_ATTEMPT = and_(
    attempts.c.challenge == entrants.c.challenge, attempts.c.player_id == entrants.c.player_id
)
_SELECT_STANDINGS = (
    select(entrants.c.player_id, func.coalesce(entrants.c.name, players.c.name))
    .add_columns(entrants.c.name.is_(None), players.c.name, players.c.is_bot)
    .add_columns(or_(players.c.unlisted, games.c.unlisted.is_(True)))
    .add_columns(attempts.c.game_id, *games.c[*_RESULT_COLUMNS])
    .select_from(entrants.join(players).outerjoin(attempts, _IS_OWN_ATTEMPT))
    .outerjoin(games, games.c.id == attempts.c.game_id)
    .where(~entrants.c.removed)
    .order_by(attempts.c.started_at.is_(None), attempts.c.started_at)
    .order_by(entrants.c.joined_at, entrants.c.player_id)
)
_SELECT_BY_CHALLENGE = _SELECT_STANDINGS.where(entrants.c.challenge == bindparam("code"))
_SELECT_BY_ROUNDS = (
    _SELECT_STANDINGS.add_columns(challenges.c.round)
    .join(challenges, challenges.c.code == entrants.c.challenge)
    .where(challenges.c.series == bindparam("series"))
    .where(challenges.c.round.between(bindparam("first"), bindparam("last")))
)
_IS_UNFINISHED = and_(
    attempts.c.challenge == bindparam("code"), ~exists().where(games.c.id == attempts.c.game_id)
)
_SELECT_SESSION_DATA = select(sessions.c.data).where(
    sessions.c.player_id == attempts.c.player_id, _IS_UNFINISHED
)
_SELECT_SAVED_DATA = select(saved_games.c.data).where(
    saved_games.c.id == attempts.c.game_id, _IS_UNFINISHED
)


def list_standing_rows(connection: Connection, code: str) -> list[StandingRow]:
    """List the participants by start time, followed by those with no attempt by join time."""
    return [StandingRow(*row) for row in connection.execute(_SELECT_BY_CHALLENGE, {"code": code})]


def list_fastest_wins(connection: Connection, code: str, limit: int) -> list[StandingRow]:
    """List the ranked wins of visible people, fastest first."""
    query = (
        _SELECT_BY_CHALLENGE.where(games.c.outcome == Outcome.WON.value, games.c.ranked)
        .where(~games.c.unlisted, ~players.c.unlisted, ~players.c.is_bot)
        .order_by(None)
        .order_by(games.c.elapsed_ms, attempts.c.started_at)
        .limit(limit)
    )
    return [StandingRow(*row) for row in connection.execute(query, {"code": code})]


def list_rounds(
    connection: Connection, series: str, first_round: int, last_round: int
) -> list[list[StandingRow]]:
    """List the participants of each round of `series`, from `first_round` to `last_round`."""
    by_round = defaultdict(list)
    values = {"series": series, "first": first_round, "last": last_round}
    for *columns, round_number in connection.execute(_SELECT_BY_ROUNDS, values):
        by_round[round_number].append(StandingRow(*columns))
    return [by_round[round_number] for round_number in sorted(by_round)]


def load_unfinished_games(connection: Connection, code: str) -> dict[str, GameState]:
    """Return the games of the unfinished attempts, by game id.

    They are read from sessions and saved games, so that a move in a race needs no extra write.
    """
    in_sessions = map(
        decode_session_game, connection.scalars(_SELECT_SESSION_DATA, {"code": code}).all()
    )
    saved = map(codec.decode_game, connection.scalars(_SELECT_SAVED_DATA, {"code": code}).all())
    return {state.id: state for state in (*in_sessions, *saved) if state}
