"""Each player's best puzzle rush score, ever and in their latest week, and the leaderboards.

A correct answer updates the score at once, so a run that times out needs no request to end it.
"""

from typing import NamedTuple, TypedDict

from sqlalchemy import Connection, delete, select

from app.storage.database import build_upsert
from app.storage.records.leaderboard import ALL_TIME, MAX_LEADERBOARD_ROWS, get_week_start
from app.storage.tables import players
from app.storage.tables.puzzle_results import rush_bests


class RushBest(NamedTuple):
    score: int = 0
    achieved_at: int = 0
    run_count: int = 0

    def combine_with(self, other: "RushBest") -> "RushBest":
        """Keep the higher score, or the earlier of equal ones, and add the run counts."""
        best = max(self, other, key=lambda entry: (entry.score, -entry.achieved_at))
        return best._replace(run_count=self.run_count + other.run_count)


class RushLeader(TypedDict):
    name: str
    score: int
    achieved_at: int
    you: bool


def get_bests(connection: Connection, player_id: str | None) -> dict[int, RushBest]:
    """Return the player's bests by the start of their period, which may be `ALL_TIME`."""
    query = select(*rush_bests.c["since", *RushBest._fields]).filter_by(player_id=player_id)
    return {since: RushBest(*values) for since, *values in connection.execute(query)}


def get_best(connection: Connection, player_id: str | None) -> RushBest:
    return get_bests(connection, player_id).get(ALL_TIME, RushBest())


def add_result(connection: Connection, player_id: str, result: RushBest, started_at: int) -> None:
    """Add `result` to the all-time best, and to that of the week in which its run started."""
    _add_bests(connection, player_id, dict.fromkeys((ALL_TIME, get_week_start(started_at)), result))


def merge_bests(connection: Connection, source_id: str, target_id: str) -> None:
    _add_bests(connection, target_id, get_bests(connection, source_id))


def _add_bests(connection: Connection, player_id: str, additions: dict[int, RushBest]) -> None:
    """The caller must hold the player's lock."""
    stored = get_bests(connection, player_id)
    for since, addition in additions.items():
        best = stored[since].combine_with(addition) if since in stored else addition
        if best != stored.get(since):
            upsert = build_upsert(connection, rush_bests).on_conflict_do_update(
                index_elements=rush_bests.primary_key, set_=best._asdict()
            )
            connection.execute(upsert, {"player_id": player_id, "since": since} | best._asdict())
    if past_weeks := sorted((stored.keys() | additions.keys()) - {ALL_TIME})[:-1]:
        is_past = rush_bests.c.since.in_(past_weeks)
        connection.execute(delete(rush_bests).filter_by(player_id=player_id).where(is_past))


def list_leaders(
    connection: Connection, since: int, viewer_id: str | None, *, bots: bool
) -> list[RushLeader]:
    """List the named, visible players by score. Of equal scores, the earlier is first."""
    query = (
        select(players.c.id, players.c.name, rush_bests.c.score, rush_bests.c.achieved_at)
        .select_from(rush_bests.join(players))
        .where(rush_bests.c.since == since, rush_bests.c.score > 0, players.c.is_bot == bots)
        .where(players.c.name.is_not(None), ~players.c.unlisted)
        .order_by(rush_bests.c.score.desc(), rush_bests.c.achieved_at, rush_bests.c.player_id)
    )
    rows = connection.execute(query.limit(MAX_LEADERBOARD_ROWS))
    return [
        RushLeader(name=name, score=score, achieved_at=achieved_at, you=player_id == viewer_id)
        for player_id, name, score, achieved_at in rows
    ]
