"""What the definitions of all tables share."""

from sqlalchemy import (
    Column,
    ForeignKey,
    MetaData,
    String,
)

metadata = MetaData()


def build_foreign_key(
    name: str, target: str, *, primary_key: bool = False, index: bool = True
) -> Column[str]:
    """Return a foreign key column that references `target`, with ON DELETE CASCADE."""
    reference = ForeignKey(target, ondelete="CASCADE")
    return Column(name, String, reference, primary_key=primary_key, index=index, nullable=False)
