"""Leaderboards for speed, efficiency and win streak, filled from the stored games.

The rules are repeated here, so that a later change to them cannot change this migration.
"""

import sqlalchemy as sa
from alembic import op

from app.clock import now_ms

revision = "0009"
down_revision = "0008"

WEEK_MS, FIRST_MONDAY_MS = 604_800_000, 345_600_000
SORT_KEYS = {
    "time": "elapsed_ms",
    "speed": "-CAST(bbbv * 1000 AS DOUBLE PRECISION) / elapsed_ms",
    "efficiency": "-CAST(bbbv AS DOUBLE PRECISION) / clicks",
    "streak": "-streak",
}
LISTED_LEVEL = "CASE {0}.mode WHEN 'no-guess' THEN coalesce({0}.level, 'medium') ELSE '' END"
CATEGORY = "player_id, preset, mode, level"


def upgrade() -> None:
    op.add_column(
        "games",
        sa.Column("followed_by_save", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    _mark_games_followed_by_save()
    _recreate_bests()
    now = now_ms()
    week_start = now - (now - FIRST_MONDAY_MS) % WEEK_MS
    _insert_bests(since=0, condition="TRUE")
    _insert_bests(week_start, f"finished_at BETWEEN {week_start} AND {week_start + WEEK_MS - 1}")
    ranking = ["preset", "mode", "level", "metric", "since", "sort_key", "finished_at", "player_id"]
    op.create_index("ix_bests_ranking", "bests", ranking)
    best_time = ["player_id", "rows", "cols", "mines", "mode", "outcome", "elapsed_ms"]
    op.create_index("ix_games_best_time", "games", best_time)


def _mark_games_followed_by_save() -> None:
    """Mark the game before each saved one that has a move and is not a challenge attempt."""
    op.execute(f"""
        UPDATE games SET followed_by_save = TRUE WHERE id IN (
            SELECT (
                SELECT earlier.id FROM games AS earlier
                WHERE earlier.player_id = saved.player_id AND earlier.finished_at <= saved.saved_at
                AND earlier.origin = 'fresh' AND earlier.challenge IS NULL
                AND earlier.outcome != 'abandoned'
                AND earlier.preset = saved.preset AND earlier.mode = saved.mode
                AND {LISTED_LEVEL.format("earlier")} = {LISTED_LEVEL.format("saved")}
                ORDER BY earlier.finished_at DESC, earlier.id DESC LIMIT 1
            )
            FROM saved_games AS saved WHERE saved.clicks > 0 AND saved.challenge IS NULL
        )
    """)


def _recreate_bests() -> None:
    op.drop_table("bests")
    op.create_table(
        "bests",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("since", sa.BigInteger(), nullable=False),
        sa.Column("preset", sa.String(), nullable=False),
        sa.Column("mode", sa.String(), nullable=False),
        sa.Column("level", sa.String(), nullable=False),
        sa.Column("metric", sa.String(), nullable=False),
        sa.Column("sort_key", sa.Float(), nullable=False),
        sa.Column("finished_at", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("player_id", "since", "preset", "mode", "level", "metric"),
    )


def _insert_bests(since: int, condition: str) -> None:
    """Insert each listed player's best results among the games that match `condition`."""
    # The wins of one streak have the same count of streak-ending games before them.
    op.execute(f"""
        CREATE TEMPORARY TABLE listed_wins AS
        SELECT *, row_number() OVER (
            PARTITION BY {CATEGORY}, streak_number ORDER BY finished_at, id
        ) AS streak
        FROM (
            SELECT *, sum(ends_streak) OVER (
                PARTITION BY {CATEGORY} ORDER BY finished_at, id
            ) - ends_streak AS streak_number
            FROM (
                SELECT player_id, preset, mode, {LISTED_LEVEL.format("games")} AS level,
                    games.id, finished_at, elapsed_ms, bbbv, clicks,
                    listable AND NOT games.unlisted AS is_listed,
                    CASE WHEN outcome = 'won' AND ranked AND NOT followed_by_save
                        THEN 0 ELSE 1 END AS ends_streak
                FROM games JOIN players ON players.id = games.player_id
                WHERE origin = 'fresh' AND challenge IS NULL AND {condition}
                AND name IS NOT NULL AND NOT players.unlisted
            ) AS streak_games
        ) AS numbered_games
        WHERE is_listed
    """)
    for metric, sort_key in SORT_KEYS.items():
        op.execute(f"""
            INSERT INTO bests ({CATEGORY}, metric, since, sort_key, finished_at, game_id)
            SELECT {CATEGORY}, '{metric}', {since}, {sort_key}, finished_at, id
            FROM (
                SELECT *, row_number() OVER (
                    PARTITION BY {CATEGORY} ORDER BY {sort_key}, finished_at, id
                ) AS win_rank
                FROM listed_wins
            ) AS ranked_wins
            WHERE win_rank = 1
        """)
    op.execute("DROP TABLE listed_wins")
