"""Under overload a request that has queued for too long gets a 503, and changes nothing."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from app.storage.database import Database, build_default_url
from app.web.core import load_shedding
from app.web.core.i18n import load_translations
from tests.game_client import JSON_HEADERS, SMALL_BOARD, load_game_state
from tests.servers import HttpClient, ServerProcess, find_free_port

MESSAGE = "The server is too busy just now. Try again in a few seconds."


@pytest.fixture
def send_delayed(player, monkeypatch):
    """Return a function that sends a request at time `at`, after `delay` seconds in the queue."""
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(load_shedding, "monotonic", lambda: clock.seconds)
    player.post("/import", board=SMALL_BOARD)

    def send(at, delay, method="GET", path="/game", headers=JSON_HEADERS):
        clock.seconds = at
        environ = {load_shedding.QUEUE_DELAY_KEY: delay}
        return player.client.open(path, method=method, headers=headers, environ_overrides=environ)

    return send


def test_repeated_bursts_of_four_seconds_are_served(send_delayed):
    for start in (0, 5, 10):
        for delay in range(5):
            assert send_delayed(start + delay, delay).status_code == 200


def test_a_standing_queue_is_shed_until_it_has_been_short_for_a_while(send_delayed, caplog):
    statuses = [send_delayed(at, delay=1).status_code for at in range(8)]
    assert statuses == [200] * 5 + [503] * 3
    assert send_delayed(at=8, delay=0.4).status_code == 200
    assert send_delayed(at=9, delay=1).status_code == 503
    assert send_delayed(at=12, delay=0).status_code == 200
    assert send_delayed(at=15, delay=1).status_code == 200
    assert caplog.text.count("Overloaded") == 1


def test_a_shed_move_uses_no_database_and_can_be_repeated(send_delayed, player, monkeypatch):
    with monkeypatch.context() as patch:
        loads = []
        patch.setattr("app.storage.sessions.load_session", lambda *args: loads.append(args))
        response = send_delayed(at=6, delay=6, method="POST", path="/flag/0/0")
    assert (response.status_code, response.json, loads) == (503, {"error": MESSAGE}, [])
    assert (response.headers["Retry-After"], response.headers["Cache-Control"]) == ("1", "no-store")
    assert player.post("/flag/0/0", move=0)["moves"] == 1


def test_pages_wait_longer_and_the_health_check_is_never_shed(send_delayed):
    assert send_delayed(at=9, delay=9).status_code == 503
    assert send_delayed(at=9, delay=9, headers={"Accept": "text/html"}).status_code == 200
    assert send_delayed(at=11, delay=11, path="/healthz").status_code == 200


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
def test_a_shed_navigation_gets_a_page_in_its_language(send_delayed, language):
    headers = {"Accept": "text/html", "Accept-Language": language}
    response = send_delayed(at=11, delay=11, headers=headers)
    assert (response.status_code, response.mimetype) == (503, "text/html")
    assert f'<html lang="{language}">' in response.text
    assert load_translations(language).gettext(MESSAGE) in response.text


# Every request takes 4 ms more of CPU time, and a burst may last only 50 ms.
SLOW_SERVER_SCRIPT = """
from time import thread_time
from app import create_app
from app.server.gunicorn_server import Server
from app.web.core import load_shedding

load_shedding.TARGET_DELAY_SECONDS = load_shedding.MAX_BURST_SECONDS = 0.05
app = create_app()

@app.before_request
def consume_cpu():
    deadline = thread_time() + 0.004
    while thread_time() < deadline:
        pass

Server(app, bind="127.0.0.1:{port}", workers=1).run()
"""


@pytest.mark.slow
def test_an_overloaded_server_stores_exactly_the_moves_that_it_accepts(tmp_path):
    port, url, client_count = find_free_port(), build_default_url(tmp_path), 120

    def flag_repeatedly(client):
        with closing(client.connection):
            return [client.send("POST", "/flag/0/0")[0] for _ in range(4)]

    command = [sys.executable, "-c", SLOW_SERVER_SCRIPT.format(port=port)]
    with ServerProcess(command, port, DATABASE_URL=url), ThreadPoolExecutor(client_count) as pool:
        clients = [HttpClient(port) for _ in range(client_count)]
        for client in clients:
            client.send("POST", "/new", accept="text/html", preset="beginner")
        status_lists = list(pool.map(flag_repeatedly, clients))
    assert {status for statuses in status_lists for status in statuses} == {200, 503}
    with closing(Database(url)) as database:
        for client, statuses in zip(clients, status_lists, strict=True):
            state = load_game_state(database, client.cookie.partition("=")[2])
            assert state.moves == statuses.count(200)
