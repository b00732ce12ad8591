"""A game keeps how it went in a race: the mines that it hit, and the share that it cleared."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("games", sa.Column("cleared", sa.Float()))
    op.add_column("games", sa.Column("mines_hit", sa.Integer(), nullable=False, server_default="0"))
    op.execute("""
        UPDATE games SET mines_hit = (SELECT max(mines_hit) FROM attempts WHERE game_id = games.id)
        WHERE id IN (SELECT game_id FROM attempts WHERE mines_hit > 0)
    """)
    with op.batch_alter_table("attempts") as attempts:  # SQLite could not drop one before 3.35.
        attempts.drop_column("mines_hit")
