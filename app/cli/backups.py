"""Commands that back up, restore and copy the database."""

from pathlib import Path

import click

from app import config
from app.storage import backup as storage_backup
from app.storage.restore import restore_database

commands = click.Group()


@commands.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the SQLite database to a new FILE. The server can keep running."""
    storage_backup.back_up_database(config.load_config()["DATABASE_URL"], file)
    click.echo(f"Backed up to {file}.")


@commands.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the SQLite database with the backup in FILE. The server can keep running.

    FILE is verified first, and the database that it replaces is kept in a new file.
    """
    result = restore_database(file, config.load_config()["DATABASE_URL"])
    click.echo(f"Restored {file}.")
    if result.replaced_path:
        click.echo(f"The previous database is kept as {result.replaced_path}.")
    if result.needs_restart:
        click.echo("If the server is running, restart it now.")


@commands.command()
@click.argument("source_url")
@click.argument("target_url")
def copy(source_url: str, target_url: str) -> None:
    """Copy everything from one database to another, empty one."""

    def report_progress(table_name: str, copied_count: int, row_count: int) -> None:
        click.echo(
            f"\r{table_name}: {copied_count:,} of {row_count:,}", nl=copied_count == row_count
        )

    storage_backup.copy_database(source_url, target_url, report_progress)
    click.echo("Copied everything.")
