"""A player's results on the daily boards."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from app.engine import UnrankedReason
from app.storage.games.results import Outcome
from app.storage.races.challenges import DAILY_PREFIX
from app.storage.tables import attempts, challenges, games


class DayResult(NamedTuple):
    outcome: Outcome | None  # None until the attempt has ended
    is_late: bool  # whether the game ended after its board's day


def get_daily_results(connection: Connection, player_id: str | None) -> dict[str, DayResult]:
    """Return the player's attempts, by the code of each day's board."""
    query = (
        select(attempts.c.challenge, games.c.outcome, games.c.finished_at >= challenges.c.closes_at)
        .select_from(attempts.join(challenges))
        .outerjoin(games, games.c.id == attempts.c.game_id)
        .where(attempts.c.player_id == player_id, attempts.c.challenge.startswith(DAILY_PREFIX))
    )
    rows = connection.execute(query)
    return {code: DayResult(outcome, bool(is_late)) for code, outcome, is_late in rows}


def list_archive_outcomes(
    connection: Connection, player_id: str, since_ms: int
) -> list[tuple[str, Outcome]]:
    """List the code and outcome of the archive games that were won or lost since `since_ms`."""
    query = (
        select(games.c.challenge, games.c.outcome)
        .filter_by(player_id=player_id, unranked_because=UnrankedReason.ARCHIVE.value)
        .where(games.c.finished_at >= since_ms, games.c.outcome != Outcome.ABANDONED.value)
        .distinct()
    )
    return [(code, outcome) for code, outcome in connection.execute(query)]
