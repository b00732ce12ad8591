"""Server-sent events on real servers."""

import signal
from contextlib import ExitStack

import pytest

from tests.event_client import EventClient
from tests.hosting.streaming_server import APP, GUNICORN, start_server
from tests.servers import HttpClient

pytestmark = pytest.mark.slow
sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def add_player(server):
    client = HttpClient(server.port)
    client.send_ok("POST", "/new", preset="beginner")
    client.send_ok("POST", "/test/publish")


def test_changes_and_signals_reach_a_stream_on_another_server(database_url):
    with (
        start_server(database_url) as first,
        start_server(database_url, f"flask --app {APP} run --port {{port}}") as second,
    ):
        for count, (source, target) in enumerate([(first, second), (second, first)]):
            with EventClient(target.port, "/test/events", Accept_Encoding="gzip") as stream:
                assert stream.wait_for_state() == count
                add_player(source)
                assert stream.wait_for_state() == count + 1
                HttpClient(source.port).send_ok("POST", "/test/publish", signal="look")
                assert stream.read_event() == ("signal", "look")


@sqlite_only
def test_past_the_limit_a_client_polls_and_moves_are_still_served(database_url):
    with start_server(database_url) as server, ExitStack() as stack:
        streams = [stack.enter_context(EventClient(server.port, "/test/events")) for _ in range(40)]
        assert {stream.wait_for_state() for stream in streams} == {0}
        with EventClient(server.port, "/test/events") as extra:
            assert (extra.wait_for_state(), extra.read_event()) == (0, None)
        add_player(server)
        assert {stream.wait_for_state() for stream in streams} == {1}


@sqlite_only
@pytest.mark.parametrize("worker", ["-k sync --threads 1", "-k gthread --threads 2"])
def test_a_server_with_few_threads_sends_one_state_and_only_if_it_is_new(database_url, worker):
    with start_server(database_url, GUNICORN.replace("-w 1", f"-w 1 {worker}")) as server:
        with EventClient(server.port, "/test/events") as first:
            assert (first.wait_for_state(), first.read_event()) == (0, None)
        with EventClient(server.port, "/test/events", Last_Event_ID=first.last_id) as second:
            assert second.read_event() is None


@sqlite_only
def test_a_stopping_server_ends_its_streams_and_the_next_one_resumes_them(database_url):
    with start_server(database_url) as server, EventClient(server.port, "/test/events") as stream:
        stream.wait_for_state()
        server.process.send_signal(signal.SIGTERM)
        assert stream.read_event() is None
    with start_server(database_url) as server:
        add_player(server)
        with EventClient(server.port, "/test/events", Last_Event_ID=stream.last_id) as resumed:
            assert resumed.wait_for_state() == 1
