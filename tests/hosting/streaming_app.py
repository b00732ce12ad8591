"""The application with a minimal stream, whose state is the number of players."""

from sqlalchemy import func, select

import app as application
from app.storage.tables import players
from app.web.core import event_streams
from app.web.core.event_streams import StateSource, stream_state
from app.web.core.request_context import get_database, get_event_bus
from app.web.core.request_params import get_text


def count_players():
    with get_database().read() as connection:
        return connection.scalar(select(func.count()).select_from(players))


def create_app():
    event_streams._REFRESH_SECONDS = 3600  # Only an event may cause a new state.
    event_streams.MAX_STREAMS_PER_ADDRESS = 40
    app = application.create_app()

    @app.get("/test/events")
    def stream_player_count():
        return stream_state(
            StateSource(["players"], count_players, get_expiry_seconds=lambda: 3600)
        )

    @app.post("/test/publish")
    def publish_event():
        get_event_bus().publish("players", get_text("signal"))
        return {}

    return app
