"""Queries for matches, and for each player's side of them."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from app.engine import GameState
from app.engine.rating import Rating
from app.storage.serialization import codec
from app.storage.tables import attempts, challenges
from app.storage.tables.matchmaking import match_sides, matches

_SELECT_MATCH = select(
    matches.c.preset, matches.c.computer_game.is_not(None), matches.c.end_reason
).filter_by(code=bindparam("code"))
_SELECT_SIDES = select(match_sides).filter_by(code=bindparam("code"))
_SELECT_COMPUTER_GAME = select(matches.c.computer_game).filter_by(code=bindparam("code"))


class EndReason(StrEnum):
    FINISH = "finish"  # The board was cleared.
    PROGRESS = "progress"  # The result follows from the cells that each side opened.
    LEFT = "left"
    HELP = "help"
    ABSENT = "absent"  # The loser never started.
    ABORTED = "aborted"  # The match is not rated.


class Side(NamedTuple):
    player_id: str
    code: str
    preset: str
    opponent_mean: float
    opponent_deviation: float
    opponent_match_count: int
    ended_at: int | None
    score: float | None
    match_number: int | None
    rating_before: int | None
    rating_after: int | None
    rematch_offered_at: int | None
    rematch_declined_at: int | None

    @property
    def opponent_rating(self) -> Rating:
        return Rating(self.opponent_mean, self.opponent_deviation, self.opponent_match_count)


class Match(NamedTuple):
    code: str
    preset: str
    has_computer: bool
    end_reason: EndReason | None
    sides: Mapping[str, Side]  # by player id; without the computer and deleted players

    def find_opponent(self, player_id: str | None) -> Side | None:
        return next((side for side in self.sides.values() if side.player_id != player_id), None)


def add_match(
    connection: Connection, code: str, preset: str, computer_game: GameState | None
) -> None:
    encoded_game = computer_game and codec.encode_game(computer_game)
    row = {"code": code, "preset": preset, "computer_game": encoded_game}
    connection.execute(insert(matches), row)


def add_side(
    connection: Connection, code: str, preset: str, player_id: str, opponent: Rating
) -> None:
    row = {f"opponent_{name}": value for name, value in opponent._asdict().items()}
    connection.execute(
        insert(match_sides), row | {"code": code, "preset": preset, "player_id": player_id}
    )


def find_match(connection: Connection, code: str) -> Match | None:
    row = connection.execute(_SELECT_MATCH, {"code": code}).first()
    if row is None:
        return None
    preset, has_computer, end_reason = row
    sides = {row.player_id: Side(*row) for row in connection.execute(_SELECT_SIDES, {"code": code})}
    return Match(code, preset, bool(has_computer), end_reason and EndReason(end_reason), sides)


def find_computer_game(connection: Connection, code: str) -> GameState | None:
    data = connection.scalar(_SELECT_COMPUTER_GAME, {"code": code})
    return None if data is None else codec.decode_game(data)


def get_start_times(connection: Connection, code: str) -> dict[str, int]:
    """Return when each player opened the board, by player id."""
    query = select(attempts.c.player_id, attempts.c.started_at).filter_by(challenge=code)
    return {row.player_id: row.started_at for row in connection.execute(query)}


def end_match(connection: Connection, code: str, reason: EndReason, now: int) -> bool:
    """Mark the match as ended. Return False if another transaction has already done so."""
    statement = update(matches).filter_by(code=code, ended_at=None)
    if not connection.execute(statement.values(ended_at=now, end_reason=reason.value)).rowcount:
        return False
    connection.execute(update(match_sides).filter_by(code=code).values(ended_at=now))
    return True


def list_pending_codes(connection: Connection, player_id: str | None) -> list[str]:
    """List the player's matches that have not ended, oldest first."""
    query = (
        select(match_sides.c.code)
        .filter_by(player_id=player_id, ended_at=None)
        .join(challenges, challenges.c.code == match_sides.c.code)
    )
    return list(connection.scalars(query.order_by(challenges.c.made_at)))


def list_oldest_pending_codes(connection: Connection, preset: str, limit: int) -> list[str]:
    query = select(matches.c.code).filter_by(ended_at=None, preset=preset).join(challenges)
    return list(connection.scalars(query.order_by(challenges.c.made_at).limit(limit)))


def sum_series_score(connection: Connection, series: str, player_id: str) -> tuple[float, float]:
    """Return the player's and the opponent's total score in the rated matches of `series`."""
    query = (
        select(func.coalesce(func.sum(match_sides.c.score), 0), func.count(match_sides.c.score))
        .join(challenges, challenges.c.code == match_sides.c.code)
        .where(challenges.c.series == series, match_sides.c.player_id == player_id)
    )
    own_score, match_count = connection.execute(query).one()
    return own_score, match_count - own_score


def set_rematch_response(
    connection: Connection, side: Side, *, offered_at: int | None, declined_at: int | None
) -> None:
    statement = update(match_sides).filter_by(code=side.code, player_id=side.player_id)
    connection.execute(
        statement.values(rematch_offered_at=offered_at, rematch_declined_at=declined_at)
    )


def withdraw_rematch_offers(connection: Connection, player_id: str) -> None:
    statement = update(match_sides).filter_by(player_id=player_id)
    has_offer = match_sides.c.rematch_offered_at.is_not(None)
    connection.execute(statement.where(has_offer).values(rematch_offered_at=None))
