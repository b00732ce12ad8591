"""Create or upgrade the database at start-up. Locks serialize workers that start together."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, inspect

from app.storage.database import Database
from app.storage.errors import UnusableDatabaseError
from app.storage.snapshots import open_snapshot

MIGRATIONS_DIRECTORY = Path(__file__).parent / "migrations"
# A migration's file name starts with its revision.
REVISIONS = sorted(
    path.name.partition("_")[0] for path in MIGRATIONS_DIRECTORY.glob("versions/*.py")
)
_ADVISORY_LOCK_KEY = int.from_bytes(b"mines")


def open_database(url: str) -> Database:
    """Create the database at `url`, or migrate it to the latest revision."""
    # A forked worker must not inherit a connection.
    with closing(Database(url)) as database, _prepare_file(database):
        with database.read() as connection:
            revision = read_supported_revision(connection)
        if revision != REVISIONS[-1]:
            with _begin_migration(url) as connection:
                upgrade_schema(connection, REVISIONS[-1])
    return database


def open_without_migrating(url: str) -> Database:
    """Open an existing database for a command. An older release may still be serving it."""
    with open_snapshot(url) as connection:
        revision = read_supported_revision(connection)
    if revision != REVISIONS[-1]:
        raise UnusableDatabaseError(
            f"The database has schema {revision}, and this command needs {REVISIONS[-1]}. "
            "Make a backup, then start this release's server, which migrates it."
        )
    return Database(url, long_running=True)


@contextmanager
def lock_schema(url: str) -> Iterator[Connection]:
    """Begin a transaction that excludes other migrations. A missing SQLite file is created."""
    with _prepare_file(Database(url)), _begin_migration(url) as connection:
        yield connection


def upgrade_schema(connection: Connection, revision: str) -> None:
    # Most starts have nothing to migrate, and skip the time and memory of this import.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "app.storage:migrations")
    command.upgrade(config, revision)


def read_supported_revision(connection: Connection) -> str | None:
    """Return the schema revision, or None for a new database. Raise if it is an unknown one."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision is not None and revision not in REVISIONS:
        raise UnusableDatabaseError(f"The database is from a newer release (schema {revision}).")
    return revision


@contextmanager
def _prepare_file(database: Database) -> Iterator[None]:
    """On SQLite, create the file if it is missing, and hold its start-up lock."""
    if not database.is_sqlite:
        yield
        return
    path = Path(str(database.engine.url.database))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The first connection switches to WAL, which ignores the busy timeout. So it needs a lock.
    with FileLock(f"{path}.lock"):
        path.touch(mode=0o600)  # It contains the layouts of games in progress.
        yield


@contextmanager
def _begin_migration(url: str) -> Iterator[Connection]:
    with closing(Database(url, long_running=True)) as database, database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK_KEY})")
        yield connection
