"""Periodic cleanup of expired and unreachable rows."""

from sqlalchemy import ColumnElement, and_, exists, func, select, update

from app.clock import DAY_MS
from app.storage.accounts import player_deletion
from app.storage.batch_delete import delete_in_batches
from app.storage.database import Database, build_upsert
from app.storage.form_tokens import DOUBLE_CLICK_MS
from app.storage.matches import player_data as match_data
from app.storage.moderation import action_log
from app.storage.moderation.reports import REPORT_TTL_MS
from app.storage.races.challenges import DAILY_PREFIX
from app.storage.records.leaderboard import get_week_start
from app.storage.rooms import player_data as room_data
from app.storage.sessions import LIFETIME_MS
from app.storage.tables import (
    accounts,
    attempts,
    bests,
    challenges,
    form_tokens,
    games,
    moderation_actions,
    players,
    recovery_keys,
    reports,
    saved_games,
    sessions,
    sweeps,
)

UNPLAYED_CHALLENGE_TTL_MS = 30 * DAY_MS
DELETED_SAVE_TTL_MS = DAY_MS
MAX_TIME_STEP_MS = 3 * DAY_MS


def run_cleanup(database: Database, clock_ms: int) -> None:
    """Delete expired rows and those of unreachable players. Finished games are always kept."""
    now = _advance_trusted_time(database, clock_ms)
    has_finished = exists().where(games.c.player_id == players.c.id, games.c.outcome != "abandoned")
    is_unplayed = ~exists().where(attempts.c.challenge == challenges.c.code)
    is_unplayed &= ~challenges.c.code.startswith(DAILY_PREFIX)  # The archive keeps its boards.
    # A listed player's abandoned games delimit their streaks, which `rebuild_bests` recomputes.
    is_disposable = games.c.outcome == "abandoned"
    is_disposable &= ~exists().where(bests.c.player_id == games.c.player_id)
    player_deletion.resume_interrupted_deletions(database)
    room_data.delete_expired_rows(database, now)
    match_data.delete_expired_rows(database, now)
    for table, condition in (
        (sessions, sessions.c.expires_at <= now),
        (form_tokens, form_tokens.c.created_at < clock_ms - DOUBLE_CLICK_MS),
        (saved_games, saved_games.c.deleted_at < now - DELETED_SAVE_TTL_MS),
        (saved_games, _is_unreachable(saved_games.c.player_id)),
        (bests, bests.c.since.between(1, get_week_start(now) - 1)),
        (players, _is_unreachable(players.c.id) & ~has_finished),
        (games, is_disposable & _is_unreachable(games.c.player_id)),
        (challenges, (challenges.c.closes_at < now - UNPLAYED_CHALLENGE_TTL_MS) & is_unplayed),
        (reports, reports.c.created_at < now - REPORT_TTL_MS),
        (moderation_actions, moderation_actions.c.created_at < now - action_log.ENTRY_TTL_MS),
    ):
        delete_in_batches(database, table, condition)
    with database.write() as connection:
        action_log.anonymize_orphaned_entries(connection)
    database.purge_deleted_rows()  # A restart may have canceled a deletion's pending purge.


def _advance_trusted_time(database: Database, clock_ms: int) -> int:
    """Advance the stored time for expiry checks towards `clock_ms`, and return it.

    It advances by at most `MAX_TIME_STEP_MS`, and only if the clock has moved by a day. So a clock
    that is years ahead expires nothing early, and after downtime the stored time still converges.
    """
    with database.write() as connection:
        last_cleanup = connection.execute(select(sweeps)).first()
        if last_cleanup is None:
            first_expiry = connection.scalar(select(func.min(sessions.c.expires_at)))
            trusted_ms = (
                clock_ms if first_expiry is None else min(clock_ms, first_expiry - LIFETIME_MS)
            )
            row = {"id": 1, "clock": clock_ms, "trusted": trusted_ms}
            connection.execute(build_upsert(connection, sweeps).on_conflict_do_nothing(), row)
            return trusted_ms
        trusted_ms = last_cleanup.trusted
        if abs(clock_ms - last_cleanup.clock) >= DAY_MS:
            trusted_ms = max(trusted_ms, min(clock_ms, trusted_ms + MAX_TIME_STEP_MS))
            connection.execute(update(sweeps).values(clock=clock_ms, trusted=trusted_ms))
    return min(clock_ms, trusted_ms)


def _is_unreachable(player_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Match a player who has no session, recovery key or password."""
    return and_(
        ~exists().where(sessions.c.player_id == player_id),
        ~exists().where(recovery_keys.c.player_id == player_id),
        ~exists().where(accounts.c.player_id == player_id),
    )
