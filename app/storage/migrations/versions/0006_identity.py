"""Add the site id and the form tokens, and queue every stored game for a new review."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "site",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("public_id", sa.String(), nullable=False),
    )
    op.create_table(
        "form_tokens",
        sa.Column("hash", sa.String(), primary_key=True),
        sa.Column("salt", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
    )
    # From this revision on, a guess is forced only where that has been proved.
    op.execute("""
        INSERT INTO recounts (game_id)
        SELECT game_id FROM replays EXCEPT SELECT game_id FROM recounts
    """)
