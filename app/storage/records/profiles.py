"""Queries for a player's public profile."""

from typing import TypedDict, cast

from sqlalchemy import ColumnElement, Connection, and_, case, func, or_, select

from app.engine import HistoryCategory
from app.storage.games.results import Outcome
from app.storage.races.challenges import DAILY_PREFIX
from app.storage.records.filters import NEWEST_FIRST
from app.storage.tables import games

MAX_LATEST_GAMES = 20


class GameTotals(TypedDict):
    games: int
    wins: int


class PublicGame(TypedDict):
    id: str
    finished_at: int
    rows: int
    cols: int
    mines: int
    mode: str
    level: str | None
    outcome: Outcome
    ranked: bool
    elapsed_ms: int


def count_public_games(connection: Connection, player_id: str) -> GameTotals:
    query = select(func.count(), func.count(case((games.c.outcome == Outcome.WON.value, 1))))
    game_count, win_count = connection.execute(query.where(_is_public(player_id))).one()
    return GameTotals(games=game_count, wins=win_count)


def list_latest_public_games(connection: Connection, player_id: str) -> list[PublicGame]:
    query = select(*games.c[*PublicGame.__annotations__]).where(_is_public(player_id))
    rows = connection.execute(query.order_by(*NEWEST_FIRST).limit(MAX_LATEST_GAMES))
    return [cast(PublicGame, row._asdict()) for row in rows]


def _is_public(player_id: str) -> ColumnElement[bool]:
    """Match the finished games on generated boards. A race's replay would reveal its code."""
    return and_(
        games.c.player_id == player_id,
        games.c.origin == HistoryCategory.FRESH.value,
        games.c.outcome != Outcome.ABANDONED.value,
        ~games.c.unlisted,
        or_(games.c.challenge.is_(None), games.c.challenge.startswith(DAILY_PREFIX)),
    )
