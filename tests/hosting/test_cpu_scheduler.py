"""Long computations share one CPU slot, and cheap requests bypass its queue."""

import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from threading import Event

import pytest
from werkzeug.test import EnvironBuilder

from app.web.core import quotas
from app.web.core.quotas import bodies, cpu_scheduler
from app.web.core.quotas.cpu_scheduler import ClientKey, CpuScheduler
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient
from tests.hosting import expensive_requests

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def occupy_cpu_slot(app, monkeypatch):
    """Return a context manager in which a request from another address holds the CPU slot."""
    monkeypatch.setattr(cpu_scheduler, "ACQUIRE_TIMEOUT_SECONDS", 0.05)
    acquired, may_release = Event(), Event()

    @app.get("/hold")
    def hold_cpu_slot():
        quotas.acquire_cpu_slot()
        acquired.set()
        may_release.wait(30)
        return ""

    @contextmanager
    def occupy():
        with ThreadPoolExecutor() as pool:
            pool.submit(app.test_client().get, "/hold", environ_base={"REMOTE_ADDR": "10.0.0.9"})
            assert acquired.wait(30)
            try:
                yield pool
            finally:
                may_release.set()

    return occupy


def test_cheap_requests_bypass_the_queue_and_a_long_one_gets_retry_after(occupy_cpu_slot, player):
    player.import_board(SMALL_BOARD, "dig/0/0")
    player.post("/hint", step=3)
    with occupy_cpu_slot():
        player.post("/hint", step=3)
        player.post("/flag/0/3")
        response = player.client.post(
            "/analyze", data=expensive_requests.build_over_budget_analysis(), headers=JSON_HEADERS
        )
    assert (response.status_code, response.headers["Retry-After"]) == (429, "5")
    assert "busy" in response.json["error"]
    player.post("/analyze", 422, **expensive_requests.build_over_budget_analysis())


LARGE_REQUESTS = {
    "screenshot": ("/analyze/screenshot", {"file": [bytes(3_000_000)]}, "multipart/form-data"),
    "small files": ("/import", {"file": [bytes(400_000)] * 8}, "multipart/form-data"),
    "multipart text": ("/analyze", {"position": "." * 2_000_000}, "multipart/form-data"),
    "form": ("/import", {"board": "." * 2_000_000}, "application/x-www-form-urlencoded"),
}


@pytest.mark.parametrize(
    ("path", "fields", "mimetype"), LARGE_REQUESTS.values(), ids=LARGE_REQUESTS
)
def test_a_large_body_is_not_in_memory_while_it_waits_for_the_cpu_slot(
    app, occupy_cpu_slot, path, fields, mimetype
):
    if "file" in fields:
        fields = {"file": [(BytesIO(data), "name") for data in fields["file"]]}
    builder = EnvironBuilder(
        path, method="POST", data=fields, content_type=mimetype, headers=JSON_HEADERS
    )
    request, client = builder.get_request(), app.test_client()
    client.post(
        "/new", data={"preset": "unknown"}, headers=JSON_HEADERS
    )  # This loads the catalogs.
    with occupy_cpu_slot():
        tracemalloc.start()
        try:
            response = client.open(request)
            _, peak_bytes = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert response.status_code == 429
    assert request.input_stream.tell() == request.content_length
    assert peak_bytes < 1_000_000


def test_a_small_upload_does_not_need_the_cpu_slot(occupy_cpu_slot, player):
    with occupy_cpu_slot():
        assert player.post("/import", file=(BytesIO(b"*..\n..."), "board.txt"))["mines"] == 1


@pytest.mark.parametrize("padding", ["", " " * bodies.MAX_IN_MEMORY_BYTES], ids=["small", "large"])
def test_a_chunked_json_body_is_read_in_full(player, padding):
    response = player.client.post(
        "/analyze",
        json={"position": f"{padding}1.", "mines": 1},
        headers=JSON_HEADERS | {"Transfer-Encoding": "chunked"},
        environ_overrides={"wsgi.input_terminated": True},
    )
    assert response.json["probabilities"] == [[None, 1]]


def open_full_device():
    return Path("/dev/full").open("w+b")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("headers", [JSON_HEADERS, {}], ids=["json", "html"])
def test_an_upload_to_a_full_temporary_directory_gets_503(player, headers, monkeypatch, caplog):
    fields = {"file": (BytesIO(bytes(3_000_000)), "name")}
    request = EnvironBuilder("/import", method="POST", data=fields, headers=headers).get_request()
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: open_full_device())
    response = player.client.open(request)
    assert (response.status_code, response.headers["Retry-After"]) == (503, "30")
    assert "temporary folder is full" in response.text
    assert "No space left on device" in caplog.text


def test_a_request_that_has_committed_waits_instead_of_being_rejected(occupy_cpu_slot, player):
    expensive_requests.start_over_budget_game(player.post)
    with occupy_cpu_slot() as pool:
        future = pool.submit(player.client.post, "/flag/0/0")
        with pytest.raises(TimeoutError):
            future.result(timeout=0.5)
    assert future.result().status_code == 200


def test_a_heavy_client_is_rejected_before_any_write(occupy_cpu_slot, player, other, clock):
    other.import_board(SMALL_BOARD)
    for _ in range(3):
        expensive_requests.start_over_budget_game(player.post)
        assert player.client.post("/flag/0/0").data  # As a page, this shows the odds.
    move_count = player.get("/game")["moves"]
    with occupy_cpu_slot():
        player.post("/flag/0/0", 429)
        assert player.get("/game")["moves"] == move_count
        other.post("/flag/0/0")


def test_requests_that_wait_inside_the_solver_do_not_block_each_other(app, player, monkeypatch):
    monkeypatch.setattr(cpu_scheduler, "ACQUIRE_TIMEOUT_SECONDS", 120)  # Tolerate a slow machine.
    game_id = player.post(f"/{expensive_requests.start_over_budget_game(player.post)}")["id"]
    with ThreadPoolExecutor() as pool:
        reviews = [pool.submit(GameClient(app).get, f"/games/{game_id}") for _ in range(4)]
    assert all(review.result()["review"] for review in reviews)


def test_a_streamed_response_releases_the_cpu_slot_while_its_client_is_slow(
    player, other, monkeypatch
):
    monkeypatch.setattr(cpu_scheduler, "ACQUIRE_TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr(cpu_scheduler, "TIME_SLICE_SECONDS", 0)
    player.post("/new", rows=255, cols=255, mines=9000)
    with player.client.get("/game") as response, ThreadPoolExecutor() as pool:
        first_chunk = next(response.response)
        pool.submit(other.post, "/analyze", position="1.", mines=1).result()
        assert (first_chunk + b"".join(response.response)).count(b'role="gridcell"') == 255 * 255


def test_the_client_with_the_least_cpu_usage_is_scheduled_first(database_url, monkeypatch):
    monkeypatch.setattr(cpu_scheduler, "MAX_WAITERS_PER_ADDRESS", 2)
    scheduler, order = CpuScheduler(), []
    heavy_client, same_address_client, other_address_client = (
        ClientKey("a", "heavy", ""),
        ClientKey("a", "light", ""),
        ClientKey("b", None, ""),
    )
    scheduler.charge(heavy_client, 3)

    def run_computation(client_key):
        assert scheduler.acquire(client_key, blocking=False)
        order.append(client_key)
        scheduler.release()

    assert scheduler.acquire(heavy_client, blocking=False)
    with ThreadPoolExecutor() as pool:
        for waiter_count, client_key in enumerate(
            (heavy_client, same_address_client, other_address_client), start=1
        ):
            pool.submit(run_computation, client_key)
            while len(scheduler._waiters) < waiter_count:
                time.sleep(0.001)
        is_third_request_admitted = scheduler.acquire(heavy_client, blocking=False)
        scheduler.release()
    assert (order, is_third_request_admitted) == (
        [other_address_client, same_address_client, heavy_client],
        False,
    )
