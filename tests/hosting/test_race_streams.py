"""A race's event stream on real servers: across two of them, and through each proxy."""

import pytest

from app.storage.database import Database, build_default_url
from app.web.races.pacing import MAX_SMALL_RACE_SIZE
from tests.event_client import EventClient
from tests.game_client import list_winning_moves, load_game_state
from tests.hosting.streaming_server import start_server
from tests.proxies import open_connection, start_caddy, start_nginx
from tests.servers import HttpClient

pytestmark = pytest.mark.slow


def list_column(state, field):
    return [row[field] for row in state["standings"]]


def create_race(owner):
    return "/c/" + owner.send_ok("POST", "/challenges", preset="expert", live="yes")["code"]


def test_every_change_reaches_a_stream_on_another_server(database_url):
    with start_server(database_url) as first, start_server(database_url) as second:
        owner, ann, bo = (HttpClient(first.port) for _ in range(3))
        link, database = create_race(owner), Database(database_url)

        def dig_safe_cell(racer):
            game = load_game_state(database, racer.cookie.partition("=")[2]).game
            racer.send_ok("POST", f"/{list_winning_moves(game)[0]}")

        with EventClient(second.port, f"{link}/events") as stream:
            assert stream.wait_for_state() == HttpClient(second.port).send_ok("GET", link)
            for count, racer in enumerate((ann, bo), 1):
                racer.send_ok("POST", f"{link}/join")
                assert len(stream.wait_for_state()["standings"]) == count
            owner.send_ok("POST", f"{link}/start")
            assert stream.wait_for_state()["phase"] == "countdown"
            assert stream.wait_for_state()["phase"] == "open"
            for client in (owner, ann, bo):
                client.connection.close()  # It has been idle during the countdown.
            for racer in (ann, bo):
                racer.send_ok("POST", link)
            stream.wait_for_state(lambda state: all(list_column(state, "started")))
            dig_safe_cell(ann)
            progress = list_column(stream.wait_for_state(), "progress")[0]
            assert progress > 0

            with EventClient(second.port, f"{link}/events?view=page", Cookie=bo.cookie) as page:
                assert page.wait_for_state()["boards"] == []
                bo.send_ok("POST", "/quit")
                assert page.wait_for_state()["boards"][0]["name"] == "#1"

            # In a large race a move publishes nothing, and the streams reload on a timer.
            for _ in range(MAX_SMALL_RACE_SIZE):
                HttpClient(first.port).send_ok("POST", f"{link}/join")
            stream.wait_for_state(lambda state: len(state["standings"]) == MAX_SMALL_RACE_SIZE + 2)
            dig_safe_cell(ann)
            stream.wait_for_state(lambda state: list_column(state, "progress")[0] > progress)
            owner.connection.close()
            code = owner.send_ok("POST", f"{link}/rematch")["code"]
            assert stream.wait_for_state(lambda state: state["rematch"] == code)["closed"]
        database.close()


@pytest.mark.parametrize("start_proxy", [start_nginx, start_caddy])
def test_a_proxy_forwards_each_event_without_buffering(tmp_path, start_proxy):
    with (
        start_server(build_default_url(tmp_path)) as server,
        start_proxy(tmp_path, server.port) as proxy,
    ):
        link = create_race(HttpClient(server.port))
        options = {"connection": open_connection(proxy), "Accept_Encoding": "gzip"}
        with EventClient(proxy.port, f"/mines{link}/events", **options) as stream:
            assert stream.wait_for_state()["standings"] == []
            HttpClient(server.port).send_ok("POST", f"{link}/join", name="Ann")
            assert list_column(stream.wait_for_state(), "name") == ["Ann"]
