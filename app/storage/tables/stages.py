"""Results in the campaign."""

from sqlalchemy import Column, Integer, Table

from app.storage.tables.base import build_foreign_key, metadata

# The most stars that one game has earned, for each stage that a player has won.
stage_stars = Table(
    "stage_stars",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("stage", Integer, primary_key=True),
    Column("stars", Integer, nullable=False),
)
