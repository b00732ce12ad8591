"""However often /healthz is called, it writes at most once a second."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from app.storage.errors import DatabaseUnavailableError
from app.storage.health import SUCCESS_TTL_SECONDS
from tests.game_client import GameClient


@pytest.fixture
def monotonic():
    with mock.patch("app.storage.health.monotonic", return_value=0.0) as clock:
        yield clock


def test_concurrent_calls_share_one_write_until_it_expires(app, database, monotonic):
    with mock.patch.object(database, "write", wraps=database.write) as write:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: GameClient(app).get("/healthz"), range(40)))
        assert write.call_count == 1
        monotonic.return_value = SUCCESS_TTL_SECONDS
        GameClient(app).get("/healthz")
        assert write.call_count == 2


def test_an_outage_shows_when_the_success_expires_and_is_not_cached(player, database, monotonic):
    player.get("/healthz")
    monotonic.return_value = SUCCESS_TTL_SECONDS
    with mock.patch.object(
        database, "write", side_effect=DatabaseUnavailableError("database is locked")
    ):
        player.get("/healthz", 503)
    player.get("/healthz")
