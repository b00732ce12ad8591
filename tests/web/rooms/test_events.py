"""The event stream of a room, between two real servers."""

import json

import pytest

from tests.event_client import EventClient
from tests.servers import HttpClient, start_gunicorn


@pytest.mark.slow
def test_moves_and_pings_reach_a_stream_on_another_server(room, database_url, player, other):
    with (
        start_gunicorn(database_url, workers=1) as server,
        EventClient(server.port, f"{room}/events", Cookie=player.cookie_header) as stream,
    ):
        assert stream.wait_for_state() == HttpClient(server.port, player.cookie_header).send_ok(
            "GET", room
        )
        grid = other.post(f"{room}/dig/0/0")["grid"]
        assert stream.wait_for_state(lambda state: state["moves"] == 2)["grid"] == grid
        other.post(f"{room}/ping/4/1")
        name, data = stream.read_event()
        assert (name, json.loads(data)) == ("signal", {"player": 2, "cell": [4, 1], "ping": True})


def test_the_stream_is_in_the_openapi_document(app):
    assert "/rooms/{code}/events" in app.test_client().get("/openapi.json").json["paths"]
