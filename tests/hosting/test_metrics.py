"""/metrics, in one process and summed over gunicorn's workers."""

import shutil
import subprocess
import sys
from contextlib import closing
from functools import partial

import psutil
import pytest
from filelock import FileLock
from prometheus_client.parser import text_string_to_metric_families

from app.config import ConfigurationError
from app.storage.database import Database, build_default_url
from app.storage.errors import DatabaseUnavailableError, UnusableDatabaseError
from app.storage.scheduled_backups import back_up_if_due
from app.web.core.load_shedding import QUEUE_DELAY_KEY
from tests.game_client import SMALL_BOARD
from tests.servers import ROOT, HttpClient, start_gunicorn, start_server_command, wait_until

TOKEN = "c2VjcmV0=x"
REQUESTS = "minesweeper_http_requests_total"
sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def app(make_app, tmp_path):
    return make_app(METRICS_TOKEN=TOKEN, DATA_DIR=tmp_path)


def parse_samples(text):
    """Return each value by its name and its labels' values, which are sorted by label name."""
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def scrape_app(app):
    response = app.test_client().get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    assert (response.status_code, response.mimetype) == (200, "text/plain")
    return parse_samples(response.text)


@sqlite_only
def test_only_the_token_opens_the_metrics(app, make_app):
    assert make_app().test_client().get("/metrics").status_code == 404
    for header in ("", "Bearer", "Bearer wrong", f"Basic {TOKEN}", "Bearer é"):
        response = app.test_client().get("/metrics", headers={"Authorization": header})
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_games_and_requests_are_counted_with_no_player_in_a_label(app, player, other, clock):
    other.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    clock.seconds += 3600
    player.post("/player", name="Zelda")
    game_id = player.win_timed_game(30, clock)["id"]
    player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    code = player.post("/challenges", preset="beginner")["code"]
    player.post("/daily")
    for path in (f"/games/{game_id}", f"/c/{code}", "/Zelda", "/static/Zelda"):
        player.client.get(path)
    player.client.open("/game", method="Zelda")

    samples = scrape_app(app)

    assert samples[REQUESTS, "replays.show_finished_game", "200"] == 1
    assert samples[REQUESTS, "unmatched", "404"] == 2
    assert samples["minesweeper_http_request_duration_seconds_count", "unmatched"] == 3
    assert samples["minesweeper_recent_games", "won", "intermediate"] == 1
    assert samples["minesweeper_recent_games", "lost", "custom"] == 1
    assert samples["minesweeper_recent_games", "won", "expert"] == 0
    names = ("players", "active_players", "games", "open_races", "open_reports", "database_up")
    assert [samples[f"minesweeper_{name}",] for name in names] == [2, 1, 3, 1, 0, 1]
    assert samples["minesweeper_database_size_bytes",] > 100_000
    assert not any(value in repr(samples) for value in ("Zelda", game_id, code))


@sqlite_only
def test_shed_requests_and_their_delay_are_counted(app):
    assert app.test_client().get("/", environ_base={QUEUE_DELAY_KEY: 11}).status_code == 503
    samples = scrape_app(app)
    assert samples[REQUESTS, "shed", "503"] == 1
    assert samples["minesweeper_http_queue_delay_seconds_sum",] == 11


@sqlite_only
@pytest.mark.parametrize("error_type", [DatabaseUnavailableError, UnusableDatabaseError])
def test_an_outage_leaves_the_request_metrics(app, player, database, monkeypatch, error_type):
    def fail():
        raise error_type("cannot read the database")

    player.get_page("/about")
    monkeypatch.setattr(database, "read", fail)
    samples = scrape_app(app)
    assert (samples["minesweeper_database_up",], samples[REQUESTS, "site.show_about", "200"]) == (
        0,
        1,
    )


@sqlite_only
def test_a_request_succeeds_if_its_metrics_cannot_be_written(app, player, tmp_path, caplog):
    [directory] = tmp_path.glob("metrics-*")
    shutil.rmtree(directory)
    directory.touch()
    player.start_game()
    assert "Cannot write metrics" in caplog.text


@sqlite_only
def test_the_time_of_the_last_backup_is_reported(make_app, tmp_path, clock):
    app = make_app(METRICS_TOKEN=TOKEN, DATA_DIR=tmp_path, BACKUP_DIR=tmp_path / "backups")
    key = ("minesweeper_last_backup_timestamp_seconds",)
    assert wait_until(lambda: scrape_app(app)[key]) == clock.seconds


@sqlite_only
def test_a_backup_dated_in_the_future_is_not_the_last(make_app, database, tmp_path, clock):
    clock.seconds += 1000 * 86_400
    back_up_if_due(database, tmp_path / "backups", 7)
    clock.seconds -= 1000 * 86_400
    app = make_app(METRICS_TOKEN=TOKEN, DATA_DIR=tmp_path, BACKUP_DIR=tmp_path / "backups")
    key = ("minesweeper_last_backup_timestamp_seconds",)
    assert wait_until(lambda: scrape_app(app)[key]) == clock.seconds


@sqlite_only
@pytest.mark.parametrize("filler", [b"\0", b"\x7f"])
def test_a_corrupt_metrics_file_is_discarded_at_the_start(app, make_app, tmp_path, filler):
    app.test_client().get("/about")
    [path] = tmp_path.glob("metrics-*/counter_0.db")
    # The first app still holds slot 0, so the second takes slot 1.
    path.with_name("counter_1.db").write_bytes(path.read_bytes()[:8] + filler * 4096)
    restarted_app = make_app(METRICS_TOKEN=TOKEN, DATA_DIR=tmp_path)
    assert restarted_app.test_client().get("/about").status_code == 200
    assert scrape_app(restarted_app)[REQUESTS, "site.show_about", "200"] == 2


@sqlite_only
def test_an_unusable_data_directory_stops_the_start(make_app, tmp_path):
    with pytest.raises(ConfigurationError, match="METRICS_TOKEN needs to write to"):
        make_app(METRICS_TOKEN=TOKEN, DATA_DIR=tmp_path / "minesweeper.db")


@pytest.mark.slow
def test_a_site_without_the_token_does_not_import_the_library():
    script = """
import sys, app
app.create_app({"TESTING": True}).test_client().get("/metrics")
assert "prometheus_client" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "start_server",
    [
        start_server_command,
        start_gunicorn,
        lambda url, **settings: start_gunicorn(url, "--preload", **settings),
    ],
    ids=["serve", "gunicorn", "preload"],
)
def test_counts_are_summed_over_workers_and_survive_their_restarts(tmp_path, start_server):
    def count_requests_in(worker):
        """Send five requests while the other worker is suspended, and return the site's total."""
        [other_worker] = set(arbiter.children()) - {worker}
        # A worker that is suspended while it holds either lock would keep the other from booting.
        with (
            closing(Database(url)) as database,
            FileLock(tmp_path / "minesweeper.db.lock"),
            database.write(),
        ):
            other_worker.suspend()
            wait_until(lambda: other_worker.status() == psutil.STATUS_STOPPED)
        for _ in range(5):
            create_client().send_ok("GET", "/about")
        text = create_client().send_ok("GET", "/metrics", accept="text/plain").decode()
        other_worker.resume()
        return parse_samples(text)[REQUESTS, "site.show_about", "200"]

    url = build_default_url(tmp_path)
    with start_server(url, METRICS_TOKEN=TOKEN, DATA_DIR=tmp_path) as server:
        create_client = partial(HttpClient, server.port, token=TOKEN)
        arbiter = psutil.Process(server.process.pid)
        wait_until(lambda: len(arbiter.children()) == 2)
        first, second = arbiter.children()
        assert [count_requests_in(first), count_requests_in(second)] == [5, 10]
        files = set(tmp_path.glob("metrics-*/*.db"))

        first.kill()
        [replacement] = wait_until(lambda: set(arbiter.children()) - {first, second})
        assert [count_requests_in(replacement), count_requests_in(second)] == [15, 20]
        assert set(tmp_path.glob("metrics-*/*.db")) == files
