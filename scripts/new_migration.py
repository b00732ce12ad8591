"""Write the next migration, from the difference between the migrated schema and `tables`."""

import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext

from app.storage.database import build_default_url
from app.storage.migrate import MIGRATIONS_DIRECTORY, REVISIONS, open_database
from app.storage.tables import metadata

MIGRATION_TEMPLATE = '''\
"""{description}"""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = "{down_revision}"


def upgrade() -> None:
    {operations}
'''


def render_operations() -> str:
    """Return the body of `upgrade`, by comparing `tables` with a temporary SQLite database."""
    with (
        TemporaryDirectory() as directory,
        closing(open_database(build_default_url(Path(directory)))) as database,
        database.read() as connection,
    ):
        migration = produce_migrations(MigrationContext.configure(connection), metadata)
    assert migration.upgrade_ops is not None
    # SQLite can alter most things only in batch mode.
    code = render_python_code(migration.upgrade_ops, render_as_batch=True)
    return re.sub(r"# ###.*", "", code).strip()  # Alembic surrounds the code with comments.


@click.command(add_help_option=False)
@click.argument("name")
@click.argument("description")
def create_migration(name: str, description: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise click.BadParameter(f"{name!r} is not in snake_case", param_hint="NAME")
    revision = f"{int(REVISIONS[-1]) + 1:04}"
    source = MIGRATION_TEMPLATE.format(
        description=description,
        revision=revision,
        down_revision=REVISIONS[-1],
        operations=render_operations(),
    )
    path = MIGRATIONS_DIRECTORY / "versions" / f"{revision}_{name}.py"
    path.write_text(source, "utf-8")
    click.echo(path)


if __name__ == "__main__":
    create_migration(prog_name="scripts/new-migration")
