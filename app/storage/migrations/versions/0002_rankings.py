"""Levels, reasons for being unranked, the rule for leaderboards, and safer deletion."""

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Where game format 1 keeps these fields, and how its log marks a flag.
ORIGIN, CHALLENGE, LOG = 3, 4, 16
MOVE_BYTES, FLAG = 8, 1

WEEK_START = "finished_at - (finished_at - 345600000) % 604800000"


def upgrade() -> None:
    _add_columns()
    _add_tables()
    _read_saved_games()
    _read_replays()
    op.execute("""
        UPDATE games SET challenge = (SELECT challenge FROM attempts
            WHERE attempts.player_id = games.player_id AND attempts.game_id = games.id)
        WHERE outcome = 'abandoned'
    """)
    op.execute("""
        UPDATE games
        SET unranked_because = CASE origin WHEN 'fresh' THEN 'unrecorded' ELSE origin END
        WHERE NOT ranked
    """)
    # A merge kept only the first of two attempts in the standings, but left the second its rank.
    op.execute("""
        UPDATE games SET ranked = FALSE, unranked_because = 'two-attempts'
        WHERE ranked AND challenge IS NOT NULL AND id NOT IN (SELECT game_id FROM attempts)
    """)
    op.execute("""
        UPDATE games SET listable = TRUE
        WHERE outcome = 'won' AND ranked AND challenge IS NULL AND bbbv * 1000 <= 20 * elapsed_ms
        AND bbbv >= CASE preset
            WHEN 'beginner' THEN 5 WHEN 'intermediate' THEN 30 WHEN 'expert' THEN 100 END
    """)
    op.execute("INSERT INTO recounts (game_id) SELECT game_id FROM replays")
    for since in ("0", WEEK_START):
        _list_best_wins(since)


def _add_columns() -> None:
    for table in ("games", "saved_games"):
        op.add_column(table, sa.Column("level", sa.String()))
        op.add_column(table, sa.Column("challenge", sa.String()))
    op.add_column("saved_games", sa.Column("deleted_at", sa.BigInteger()))
    op.add_column("games", sa.Column("unranked_because", sa.String()))
    for table, name in (("games", "listable"), ("games", "no_flags"), ("players", "deleted")):
        op.add_column(
            table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )


def _add_tables() -> None:
    op.drop_table("bests")
    op.create_table(
        "bests",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("preset", sa.String(), nullable=False),
        sa.Column("mode", sa.String(), nullable=False),
        sa.Column("level", sa.String(), nullable=False),
        sa.Column("since", sa.BigInteger(), nullable=False),
        sa.Column("elapsed_ms", sa.BigInteger(), nullable=False),
        sa.Column("finished_at", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("player_id", "preset", "mode", "level", "since"),
    )
    ranking = ["preset", "mode", "level", "since", "elapsed_ms", "finished_at"]
    op.create_index("ix_bests_ranking", "bests", ranking)
    op.create_table(
        "recounts",
        sa.Column("game_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id"),
    )
    op.create_table(
        "sweeps",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("clock", sa.BigInteger(), nullable=False),
        sa.Column("trusted", sa.BigInteger(), nullable=False),
    )


def _read_saved_games() -> None:
    _copy_facts("saved_games", "id", "UPDATE saved_games SET challenge = :challenge WHERE id = :id")


def _read_replays() -> None:
    update = "UPDATE games SET challenge = :challenge, no_flags = :no_flags WHERE id = :id"
    _copy_facts("replays", "game_id", update)


def _copy_facts(table: str, key: str, update: str) -> None:
    """Run `update` with what each stored game of a table says, a batch at a time."""
    connection, last = op.get_bind(), ""
    batch = sa.text(f"SELECT {key}, data FROM {table} WHERE {key} > :last ORDER BY {key} LIMIT 200")
    while rows := connection.execute(batch, {"last": last}).all():
        connection.execute(sa.text(update), [{"id": id_} | _facts(data) for id_, data in rows])
        last = rows[-1][0]


def _facts(data: bytes) -> dict[str, object]:
    try:
        game = msgspec.msgpack.decode(data)
        challenge = game[CHALLENGE] if game[ORIGIN] == "fresh" else None
        return {"challenge": challenge, "no_flags": FLAG not in game[LOG][::MOVE_BYTES]}
    except (ValueError, TypeError, LookupError):  # One damaged game must not stop the upgrade.
        return {"challenge": None, "no_flags": False}


def _list_best_wins(since: str) -> None:
    op.execute(f"""
        INSERT INTO bests (player_id, preset, mode, level, since, elapsed_ms, finished_at, game_id)
        SELECT player_id, preset, mode, CASE mode WHEN 'no-guess' THEN 'medium' ELSE '' END,
            since, elapsed_ms, finished_at, id
        FROM (
            SELECT games.*, {since} AS since, row_number() OVER (
                PARTITION BY player_id, preset, mode, ({since}) + 0 ORDER BY elapsed_ms, finished_at
            ) AS place
            FROM games JOIN players ON players.id = games.player_id
            WHERE listable AND name IS NOT NULL AND NOT players.unlisted AND NOT games.unlisted
        ) AS wins
        WHERE place = 1
    """)
