"""Requests are still served and rate-limited when the Redis storage fails."""

import socket

import pytest

from tests.game_client import GameClient


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_an_unresponsive_redis_times_out_once_and_limits_still_apply(make_app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        uri = f"redis://127.0.0.1:{listener.getsockname()[1]}"
        player = GameClient(make_app(RATELIMIT_STORAGE_URI=uri))
        player.post("/player", name="Ada")
        for _ in range(10):
            player.get("/player/data")
        player.get("/player/data", 429)
        listener.setblocking(False)
        listener.accept()[0].close()
        with pytest.raises(BlockingIOError):
            listener.accept()
