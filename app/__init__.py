"""A self-hosted Minesweeper. `app.web.game.routes` has the moves, and `app.engine` the rules."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flask import Flask


def create_app(config: Mapping[str, Any] | None = None) -> "Flask":
    # Imported here, so that importing only the engine or the solver does not import Flask.
    from app import config as app_config
    from app import testing, web
    from app.storage.errors import DatabaseUnavailableError, UnusableDatabaseError
    from app.storage.migrate import open_database
    from app.web.core.application import Application
    from app.web.site import about, access
    from app.web.system import operations

    app = Application(
        __name__, static_folder=None, template_folder=app_config.ASSETS_DIRECTORY / "templates"
    )
    if config and config.get("TESTING"):
        config = testing.isolate_database(app, config)
    app.config.update(app_config.load_config(config))
    try:
        database = open_database(app.config["DATABASE_URL"])
    except (DatabaseUnavailableError, UnusableDatabaseError, OSError) as error:
        raise app_config.ConfigurationError(f"Cannot open the database: {error}") from error
    access.init_app(app, database)
    web.init_app(app, database)
    about.init_app(app)
    operations.init_app(app, database)
    return app
