"""Make nicknames unique, and add passwords, known devices, bots and public profiles.

The rule for name keys is repeated here, so that a later change to it cannot change this migration.
"""

from collections.abc import Iterator
from itertools import count
from unicodedata import normalize

import regex
import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{White_Space}\u2800\U0001d159]"
)
MAX_NAME_LENGTH = 32


def upgrade() -> None:
    op.add_column("players", sa.Column("name_key", sa.String()))
    op.add_column("players", sa.Column("created_at", sa.BigInteger()))
    op.add_column("players", _build_flag_column("is_bot"))
    op.add_column("players", _build_flag_column("shows_games"))
    op.execute("""
        UPDATE players
        SET created_at = (SELECT min(finished_at) FROM games WHERE player_id = players.id)
    """)
    _assign_unique_names()
    op.create_index("ix_players_name_key", "players", ["name_key"], unique=True)
    op.create_table(
        "accounts",
        _build_player_column("players.id"),
        sa.Column("password_hash", sa.String(), nullable=False),
        _build_flag_column("is_admin"),
    )
    op.create_table(
        "known_devices",
        _build_player_column("accounts.player_id"),
        sa.Column("hash", sa.String(), primary_key=True),
        sa.Column("signed_in_at", sa.BigInteger(), nullable=False),
    )
    op.drop_index("ix_bests_ranking", "bests")
    op.add_column("bests", _build_flag_column("is_bot"))
    leaderboard_key = ["preset", "mode", "level", "metric", "since", "is_bot"]
    op.create_index(
        "ix_bests_ranking", "bests", [*leaderboard_key, "sort_key", "finished_at", "player_id"]
    )


def _build_flag_column(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _build_player_column(target: str) -> sa.Column[str]:
    reference = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column("player_id", sa.String(), reference, primary_key=True)


def _assign_unique_names() -> None:
    """Of players with equal keys, the first to play keeps the name and the others get a number.

    A player who is unlisted or has no way to sign in comes after the others.
    """
    query = sa.text("""
        SELECT id, name FROM players WHERE name IS NOT NULL
        ORDER BY unlisted, id NOT IN (
            SELECT player_id FROM sessions UNION SELECT player_id FROM recovery_keys
        ), created_at IS NULL, created_at, id
    """)
    players = op.get_bind().execute(query).all()
    used_keys = {_get_name_key(name) for _player_id, name in players}
    # The numbers that are left for each key. An empty key cannot be typed, so it is never kept.
    numbers_by_key: dict[str, Iterator[int]] = {"": count(2)}
    rows = []
    for player_id, stored_name in players:
        name, key = stored_name, _get_name_key(stored_name)
        if key in numbers_by_key:
            candidates = (_append_number(stored_name, number) for number in numbers_by_key[key])
            name = next(it for it in candidates if _get_name_key(it) not in used_keys)
            used_keys.add(key := _get_name_key(name))
        numbers_by_key[key] = count(2)
        rows.append({"id": player_id, "name": name, "key": key})
    if rows:
        statement = sa.text("UPDATE players SET name = :name, name_key = :key WHERE id = :id")
        op.get_bind().execute(statement, rows)


def _append_number(name: str, number: int) -> str:
    suffix = f" {number}"
    return name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix


def _get_name_key(name: str) -> str:
    return normalize("NFKC", INVISIBLE.sub("", normalize("NFKC", name).casefold()))
