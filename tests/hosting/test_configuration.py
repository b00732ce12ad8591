"""A setting takes effect, or fails at startup with a message that names it."""

import gc
import io
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from flask import Flask, url_for

from app import config as app_config
from app import create_app, flask_settings
from app.storage.database import build_default_url
from tests.game_client import GameClient
from tests.servers import ROOT, ServerProcess, find_free_port


@pytest.fixture
def database_url(tmp_path):
    return build_default_url(tmp_path)


def test_every_flask_setting_is_validated_or_rejected():
    validated = {*flask_settings.SETTING_TYPES, "SESSION_COOKIE_NAME", "SESSION_COOKIE_SECURE"}
    assert sorted([*validated, *flask_settings.REJECTION_REASONS]) == sorted(Flask.default_config)


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("PERMANENT_SESSION_LIFETIME", timedelta(days=1), "400 days"),
        ("PERMANENT_SESSION_LIFETIME", 0, "400 days"),
        ("SECRET_KEY_FALLBACKS", ["old"], "no cookie is signed"),
        ("SEND_FILE_MAX_AGE_DEFAULT", 0, "cached for a year"),
        ("SESSION_REFRESH_EACH_REQUEST", True, "once a day"),
        ("TRAP_BAD_REQUEST_ERRORS", True, "own handler"),
        ("TRAP_HTTP_EXCEPTIONS", True, "own handler"),
        ("MAX_CONTENT_LENGTH", 16 * 2**20, "<= 10485760"),
        ("MAX_CONTENT_LENGTH", "1MB", "int"),
        ("DEBUG", "no", "bool"),
        ("SESSION_COOKIE_SAMESITE", "loose", "strict"),
        ("TRUSTED_HOSTS", "a.example,b.example", "invalid"),
        ("SERVER_NAME", "https://example.org", "invalid"),
    ],
)
def test_an_invalid_value_fails_at_startup(make_app, monkeypatch, name, value, reason):
    with pytest.raises(app_config.ConfigurationError, match=f"{name}.*{reason}"):
        make_app(**{name: value})
    monkeypatch.setenv(f"MINESWEEPER_{name}", str(value))
    with pytest.raises(app_config.ConfigurationError, match=f"{name}.*{reason}"):
        make_app()


def upload_file(app, size, **fields):
    data = {"file": (io.BytesIO(bytes(size)), "board.png"), **fields}
    return app.test_client().post("/analyze/screenshot", data=data).status_code


def test_max_content_length_limits_forms_and_uploads(make_app):
    app = make_app(MAX_CONTENT_LENGTH=2**20)
    player = GameClient(app)
    player.post("/new", preset="beginner", padding="x" * 1_000_000)
    assert "is 1 MB" in player.post("/new", 413, preset="beginner", padding="x" * 2**20)["error"]
    assert (upload_file(app, 1_000_000), upload_file(app, 2**20)) == (400, 413)


def test_a_limit_under_one_megabyte_is_stated_as_a_fraction(make_app):
    player = GameClient(make_app(MAX_CONTENT_LENGTH=2**19))
    assert "is 0.5 MB" in player.post("/new", 413, padding="x" * 2**19)["error"]


def test_max_content_length_does_not_raise_the_limit_of_a_form(make_app):
    app = make_app(MAX_CONTENT_LENGTH=4 * 2**20)
    assert "is 2 MB" in GameClient(app).post("/new", 413, padding="x" * 3_000_000)["error"]
    assert (upload_file(app, 3_000_000), upload_file(app, 5_000_000)) == (400, 413)


@pytest.mark.parametrize("config", [{"MAX_FORM_MEMORY_SIZE": 500_000}, {"MAX_FORM_PARTS": 1}])
def test_multipart_limits_take_effect(make_app, config):
    assert upload_file(make_app(), 10, note="x" * 600_000) == 400
    assert upload_file(make_app(**config), 10, note="x" * 600_000) == 413


def test_url_settings_take_effect(make_app):
    app = make_app(SERVER_NAME="example.org", APPLICATION_ROOT="/m", PREFERRED_URL_SCHEME="https")
    with app.app_context():
        assert url_for("game.show_game") == "https://example.org/m/game"


def test_use_x_sendfile_takes_effect(make_app):
    app = make_app(USE_X_SENDFILE=True)
    with app.test_request_context():
        url = url_for("static", filename="css/base.css")
    response = app.test_client().get(url, headers={"Accept-Encoding": "gzip"})
    assert (response.headers["X-Sendfile"], response.data) == (f"{ROOT}/static/css/base.css", b"")


def test_debugging_settings_take_effect(make_app, caplog):
    app = make_app(
        EXPLAIN_TEMPLATE_LOADING=True,
        MAX_COOKIE_SIZE=10,
        PROPAGATE_EXCEPTIONS=True,
        PROVIDE_AUTOMATIC_OPTIONS=False,
        TEMPLATES_AUTO_RELOAD=True,
    )
    app.add_url_rule("/fail", "fail", lambda: 1 / 0)
    client = app.test_client()
    with caplog.at_level("INFO", app.logger.name), pytest.warns(UserWarning, match="too large"):
        client.post("/new?preset=beginner", follow_redirects=True)
    assert "Locating template 'game/game.html'" in caplog.text
    assert app.jinja_env.auto_reload
    assert client.options("/game").status_code == 405
    with pytest.raises(ZeroDivisionError):
        client.get("/fail")


@pytest.mark.parametrize(
    ("path", "host", "expected_status"),
    [
        ("/", "example.org", 200),
        ("/", "127.0.0.1:8000", 400),
        ("/healthz", "example.org", 200),
        ("/healthz", "localhost", 200),
        ("/healthz", "other.example", 400),
    ],
)
def test_only_a_local_health_check_bypasses_trusted_hosts(make_app, path, host, expected_status):
    client = make_app(TRUSTED_HOSTS=["example.org"]).test_client()
    assert client.get(path, headers={"Host": host}).status_code == expected_status


def test_the_dockerfiles_health_check_passes_under_trusted_hosts(tmp_path):
    port = find_free_port()
    script = (ROOT / "Dockerfile").read_text().partition('"-c", "')[2].partition('"]')[0]
    assert "127.0.0.1:8000/healthz" in script
    command = [sys.executable, "-m", "gunicorn", f"--bind=127.0.0.1:{port}", "app:create_app()"]
    with ServerProcess(command, port, DATA_DIR=tmp_path, TRUSTED_HOSTS='["example.org"]'):
        subprocess.run([sys.executable, "-c", script.replace("8000", str(port))], check=True)


@pytest.mark.parametrize(
    ("uri", "reason"),
    [
        ("127.0.0.1:6379", "must be memory://"),
        ("reddis://:secret@127.0.0.1", "unknown storage scheme"),
        ("async+memory://", "must be memory://"),
        ("redis://:secret@127.0.0.1:port", "Port could not be cast"),
        ("redis://:secret@127.0.0.1?colour=red", "colour"),
        ("redis+sentinel://127.0.0.1:1", "service_name"),
    ],
)
def test_an_invalid_storage_uri_is_reported_without_its_password(make_app, uri, reason):
    with pytest.raises(
        app_config.ConfigurationError, match=f"RATELIMIT_STORAGE_URI.*{reason}"
    ) as error:
        make_app(RATELIMIT_STORAGE_URI=uri)
    assert "secret" not in str(error.value)


def test_an_invalid_database_location_raises_configuration_error(tmp_path):
    (tmp_path / "file").touch()
    for config in ({"DATABASE_URL": "mysql://localhost/games"}, {"DATA_DIR": tmp_path / "file"}):
        with pytest.raises(app_config.ConfigurationError, match="Cannot open the database"):
            create_app(config)


@pytest.mark.parametrize(
    ("module", "arguments"),
    [
        ("app.cli:main", "serve --port=0"),
        ("flask.cli:main", "run --port=0"),
        ("gunicorn.app.wsgiapp:run", "--bind=127.0.0.1:0 app:create_app()"),
        ("gunicorn.app.wsgiapp:run", "--bind=127.0.0.1:0 --preload app:create_app()"),
    ],
)
def test_every_server_names_the_missing_redis_extra_without_a_traceback(
    tmp_path, module, arguments
):
    script = f"import pkgutil, sys; sys.modules['redis'] = None; pkgutil.resolve_name({module!r})()"
    variables = {
        "MINESWEEPER_DATA_DIR": str(tmp_path),
        "MINESWEEPER_RATELIMIT_STORAGE_URI": f"redis://127.0.0.1:{find_free_port()}",
    }
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments.split()],
        cwd=ROOT,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert result.returncode != 0
    assert 'pip install ".[redis]"' in result.stderr
    assert "Traceback" not in result.stderr


def test_each_testing_app_has_a_temporary_database_that_is_deleted_with_it():
    app, other_app = create_app({"TESTING": True}), create_app({"TESTING": True})
    directory = Path(app.config["DATA_DIR"])
    assert (
        app.config["DATABASE_URL"]
        == build_default_url(directory)
        != app_config.load_config()["DATABASE_URL"]
    )
    assert other_app.config["DATABASE_URL"] != app.config["DATABASE_URL"]
    assert GameClient(app).post("/new", preset="beginner")["id"]
    assert (directory / "minesweeper.db").exists()
    del app
    gc.collect()
    assert not directory.exists()


def test_a_temporary_database_survives_a_forked_child_and_is_deleted_at_exit():
    script = """
import os, sys, app
application = app.create_app({"TESTING": True})
if os.fork() == 0:
    sys.exit()
os.wait()
assert os.listdir(application.config["DATA_DIR"])
print(application.config["DATA_DIR"])
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert not Path(output.strip()).exists()


def test_a_testing_app_uses_the_location_that_it_is_given(tmp_path, monkeypatch):
    def get_url(**config):
        return create_app({"TESTING": True, **config}).config["DATABASE_URL"]

    argument_url, variable_url = (
        build_default_url(tmp_path / "a"),
        build_default_url(tmp_path / "b"),
    )
    assert get_url(DATABASE_URL=argument_url) == argument_url
    monkeypatch.setenv("MINESWEEPER_DATABASE_URL", variable_url)
    assert get_url() == variable_url
    assert get_url(DATA_DIR=tmp_path / "a") == argument_url
