"""A player's stars, and the games that decide them and unlock stages."""

from sqlalchemy import Connection, select

from app.engine import Mode, Setup
from app.storage.database import build_upsert
from app.storage.games.results import Outcome
from app.storage.records.filters import HAS_COMPARABLE_TIME
from app.storage.tables import games
from app.storage.tables.stages import stage_stars


def get_stars_by_stage(connection: Connection, player_id: str) -> dict[int, int]:
    query = select(stage_stars.c.stage, stage_stars.c.stars).filter_by(player_id=player_id)
    return {row.stage: row.stars for row in connection.execute(query.order_by(stage_stars.c.stage))}


def record_stars(connection: Connection, player_id: str, stage: int, stars: int) -> None:
    """Store `stars`, unless the player already has at least as many on `stage`."""
    statement = build_upsert(connection, stage_stars).values(
        player_id=player_id, stage=stage, stars=stars
    )
    connection.execute(
        statement.on_conflict_do_update(
            index_elements=stage_stars.primary_key,
            set_={"stars": stars},
            where=stage_stars.c.stars < stars,
        )
    )


def find_mistake_count(connection: Connection, game_id: str) -> int | None:
    return connection.execute(select(games.c.mistakes).filter_by(id=game_id)).scalar()


def has_ranked_win(connection: Connection, player_id: str, setup: Setup) -> bool:
    query = (
        select(games.c.id)
        .filter_by(player_id=player_id, rows=setup.rows, cols=setup.cols, mines=setup.mines)
        # Listing every mode lets `ix_games_best_time` seek to the outcome.
        .where(games.c.mode.in_([mode.value for mode in Mode]))
        .where(games.c.outcome == Outcome.WON.value, HAS_COMPARABLE_TIME)
    )
    return connection.scalar(query.limit(1)) is not None
