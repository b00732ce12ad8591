"""The app follows Flask's conventions for templates, sessions, cookies and configuration."""

import pytest
from flask import session, template_rendered

from app import config, create_app
from tests.game_client import SMALL_BOARD, GameClient


def test_every_dig_renders_the_game_template(app, player):
    player.import_board(SMALL_BOARD)
    rendered = []
    with template_rendered.connected_to(
        lambda _, template, **__: rendered.append(template.name), app
    ):
        for path in ("/dig/0/0", "/dig/0/4"):
            player.client.post(path)
    assert rendered == ["game/game.html"] * 2


def test_another_apps_session_cookie_is_ignored_and_preserved(player):
    game = player.import_board(SMALL_BOARD)
    player.client.set_cookie("session", "another app's")
    assert player.post("/dig/0/0")["id"] == game["id"]
    assert player.client.get_cookie("session").decoded_value == "another app's"


@pytest.mark.parametrize("name", ["session", "minesweeper_session"])
def test_a_cookie_of_an_earlier_release_is_migrated_once(app, player, name):
    game = player.import_board(SMALL_BOARD)
    returning_player = GameClient(app)
    returning_player.client.set_cookie("minesweeper_session", "another site's")
    returning_player.client.set_cookie(name, player.cookie)
    assert returning_player.get("/game")["id"] == game["id"]
    assert returning_player.cookie == player.cookie
    assert "Set-Cookie" not in returning_player.client.get("/game").headers
    assert returning_player.post("/dig/0/0")["id"] == game["id"]


def test_two_sites_on_one_host_keep_their_players(player, tmp_path):
    second_site = GameClient(create_app({"DATA_DIR": tmp_path / "second"}))
    second_site.client._cookies = player.client._cookies  # one browser, so one cookie jar
    first_game = player.start_game()
    assert "no longer signed in" not in second_site.get_page("/")
    second_game = second_site.start_game()
    assert player.get("/game")["id"] == first_game["id"]
    assert second_site.get("/game")["id"] == second_game["id"]


def test_servers_on_one_database_use_one_cookie_name(make_app):
    assert make_app().config["SESSION_COOKIE_NAME"] == make_app().config["SESSION_COOKIE_NAME"]


def test_the_cookie_follows_flasks_settings(make_app):
    app = make_app(
        SESSION_COOKIE_NAME="mines",
        SESSION_COOKIE_SECURE=True,
        SESSION_COOKIE_HTTPONLY=False,
        SESSION_COOKIE_SAMESITE="Strict",
        SESSION_COOKIE_DOMAIN="example.org",
        SESSION_COOKIE_PATH="/games",
    )
    name, *options = app.test_client().post("/new?preset=expert").headers["Set-Cookie"].split("; ")
    assert name.startswith("mines=")
    assert {"Secure", "SameSite=Strict", "Domain=example.org", "Path=/games"} <= set(options)
    assert "HttpOnly" not in options


@pytest.mark.parametrize(
    "edit_session", [lambda data: data.clear(), lambda data: data.pop("game")], ids=["clear", "pop"]
)
def test_a_view_can_remove_the_game_from_the_session(app, player, edit_session):
    @app.post("/forget")
    def forget_game():
        edit_session(session)
        return {}

    player.import_board(SMALL_BOARD, ["flag/0/0"] * 300)
    player.post("/forget")
    player.get("/game", 404)
    assert player.import_board(SMALL_BOARD, ["flag/0/0"] * 300)["moves"] == 300


def test_session_transaction_can_clear_the_session_or_set_its_game(player, other):
    game = player.import_board(SMALL_BOARD, "dig/0/0")
    with (
        player.client.session_transaction() as player_session,
        other.client.session_transaction() as other_session,
    ):
        other_session["game"] = player_session["game"]
        player_session.clear()
    player.get("/game", 404)
    assert other.get("/game")["grid"] == game["grid"]


def test_an_unknown_variable_fails_at_startup_and_suggests_the_closest_name(monkeypatch, tmp_path):
    monkeypatch.setenv("MINESWEEPER_DATABASE_URI", "postgresql://localhost/games")
    with pytest.raises(
        config.ConfigurationError, match=r"DATABASE_URI .* MINESWEEPER_DATABASE_URL"
    ):
        create_app({"DATA_DIR": tmp_path})


@pytest.mark.parametrize(
    ("name", "raw_value", "expected"),
    [
        ("SESSION_COOKIE_SECURE", "True", True),
        ("SESSION_COOKIE_HTTPONLY", "False", False),
        ("SESSION_COOKIE_DOMAIN", "example.org", "example.org"),
        ("TRUSTED_HOSTS", '["example.org"]', ["example.org"]),
    ],
)
def test_flask_settings_load_from_environment_variables(
    monkeypatch, tmp_path, name, raw_value, expected
):
    monkeypatch.setenv(f"MINESWEEPER_{name}", raw_value)
    assert create_app({"DATA_DIR": tmp_path}).config[name] == expected
