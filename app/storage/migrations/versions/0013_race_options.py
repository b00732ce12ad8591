"""Let a challenge be listed publicly, show its boards on the projector, or be a quick match."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    for name in ("is_public", "shows_boards", "has_shown_boards", "is_match"):
        op.add_column(
            "challenges", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.create_index("ix_challenges_closes_at", "challenges", ["closes_at"])
