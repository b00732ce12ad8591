"""The `minesweeper` command."""

import os
import platform
from typing import Any

import click

from app import create_app
from app.cli import backups, bench, moderation
from app.storage.errors import DatabaseUnavailableError, UnusableDatabaseError


class _ErrorHandlingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DatabaseUnavailableError as error:
            raise click.ClickException(f"The database is unavailable: {error}") from error
        except (UnusableDatabaseError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_ErrorHandlingGroup,
    commands={**backups.commands.commands, **moderation.commands.commands, "bench": bench.bench},
)
@click.version_option(package_name="minesweeper-web")
def main() -> None:
    """Host Minesweeper. Settings come from MINESWEEPER_* environment variables."""


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets others in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--workers",
    default=min(os.cpu_count() or 1, 4),
    type=click.IntRange(1),
    show_default="one a core, up to 4",
)
def serve(host: str, port: int, workers: int) -> None:
    """Run the game: on gunicorn, or on Windows in one process of waitress."""
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    if platform.system() == "Windows":
        from app.server import waitress_server

        waitress_server.run_server(create_app(), address)
    else:
        from app.server import gunicorn_server

        gunicorn_server.Server(create_app(), bind=address, workers=workers).run()
