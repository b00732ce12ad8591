"""Move the stored games of 13 rows, 9 columns and 20 mines to the portrait preset.

The listing rules are repeated here, so that a later change to them cannot change this migration.
"""

from importlib import import_module

from alembic import op

from app.clock import now_ms

revision = "0019"
down_revision = "0018"

MIN_LISTED_BBBV, MAX_LISTED_SPEED = 15, 20


def upgrade() -> None:
    for table in ("games", "saved_games"):
        op.execute(f"""
            UPDATE {table} SET preset = 'portrait' WHERE "rows" = 13 AND cols = 9 AND mines = 20
        """)
    op.execute(f"""
        UPDATE games SET listable = TRUE
        WHERE preset = 'portrait' AND outcome = 'won' AND ranked
        AND origin = 'fresh' AND challenge IS NULL
        AND bbbv >= {MIN_LISTED_BBBV} AND bbbv * 1000 <= {MAX_LISTED_SPEED} * elapsed_ms
    """)
    _insert_portrait_bests()


def _insert_portrait_bests() -> None:
    """Fill the portrait leaderboards with the queries of revision 0009, which cannot change."""
    metrics = import_module("app.storage.migrations.versions.0009_leaderboard_metrics")
    now = now_ms()
    week_start = now - (now - metrics.FIRST_MONDAY_MS) % metrics.WEEK_MS
    is_this_week = f"finished_at BETWEEN {week_start} AND {week_start + metrics.WEEK_MS - 1}"
    metrics._insert_bests(0, "preset = 'portrait'")
    metrics._insert_bests(week_start, f"preset = 'portrait' AND {is_this_week}")
    op.execute("""
        UPDATE bests SET is_bot = TRUE
        WHERE preset = 'portrait' AND player_id IN (SELECT id FROM players WHERE is_bot)
    """)
