"""With SITE_PASSWORD set, a client sees nothing until it has given that password."""

import os
import re
from html import unescape

import pytest
from flask import Response

from app import create_app
from app.config import ConfigurationError
from app.web.site.access import WRONG_PASSWORD_BURST, WRONG_PASSWORD_INTERVAL_SECONDS
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient

SITE_PASSWORD = "class 5b=扫雷"
PUBLIC_RULES = re.compile(r"/unlock|/healthz|/metrics|/static/.*")
sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def app(make_app):
    return make_app(SITE_PASSWORD=SITE_PASSWORD)


@pytest.fixture
def member(app):
    member = GameClient(app)
    assert member.post("/unlock", password=SITE_PASSWORD) == {"unlocked": True}
    return member


def build_bearer_headers(token):
    return JSON_HEADERS | {"Authorization": f"Bearer {token.encode().decode('latin-1')}"}


def get_unlock_cookie(client):
    return client.get_cookie(f"{client.application.config['SESSION_COOKIE_NAME']}_unlock")


def read_next_field(page):
    return unescape(re.search(r'name="next" value="(.*?)"', page)[1])


@sqlite_only
@pytest.mark.parametrize("has_session", [False, True])
def test_every_route_rejects_a_client_without_the_password(app, member, has_session):
    member.post("/player", name="Zelda")
    values = {
        "game_id": member.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["id"],
        "code": member.post("/challenges", preset="beginner", title="Quarterfinal")["code"],
        "name": "Zelda",
    }
    client = app.test_client()
    if has_session:
        client.set_cookie(app.config["SESSION_COOKIE_NAME"], member.cookie)
    requests = [("GET", "/no/such/page"), ("PUT", "/game"), ("GET", "//unlock/../game")]
    for rule in app.url_map.iter_rules():
        if not PUBLIC_RULES.fullmatch(rule.rule):
            path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
            path = re.sub(r"<(?:.*?:)??(\w+)>", lambda match: values.get(match[1], "1"), path)
            requests += [(method, path) for method in rule.methods]
    assert len(requests) > 150

    pages = set()
    for method, path in requests:
        for accept in ("text/html", "application/json", "text/event-stream"):
            response = client.open(path, method=method, headers={"Accept": accept})
            assert response.status_code == 401, (method, path)
            assert response.headers["WWW-Authenticate"] == "Bearer"
            assert response.headers["Cache-Control"] in ("no-store", "private, no-cache")
            pages.add(re.sub(r'name="next" value=".*?"', "", response.text))
    assert len(pages) == 4  # the form after a GET and after a POST, the JSON, and HEAD's nothing
    assert not re.search("Zelda|Quarterfinal|og:|manifest|<nav", "".join(pages))


@sqlite_only
def test_monitoring_and_static_files_need_no_password(make_app, tmp_path):
    app = make_app(SITE_PASSWORD=SITE_PASSWORD, METRICS_TOKEN="token", DATA_DIR=tmp_path)
    client = app.test_client()
    urls = re.findall(r'"(/static/.*?)"', client.get("/").text)
    assert {client.get(url).status_code for url in ["/healthz", "/unlock", *urls]} == {200}
    assert "public" in client.get(urls[0]).headers["Cache-Control"]
    assert client.get("/metrics", headers=build_bearer_headers("token")).status_code == 200
    assert client.get("/metrics", headers=build_bearer_headers(SITE_PASSWORD)).status_code == 401
    assert client.get("/game", headers=build_bearer_headers("token")).status_code == 401


@sqlite_only
@pytest.mark.parametrize(
    ("path", "options", "expected_status"),
    [
        ("/static/missing.css", {}, 404),
        ("/metrics", {}, 404),
        ("/unlock", {"method": "PUT"}, 405),
        ("/unlock", {"method": "POST", "headers": {"Sec-Fetch-Site": "cross-site"}}, 403),
        ("/unlock", {"method": "POST", "data": {"password": "x" * 2**22}}, 413),
        ("/new", {"method": "POST", "data": {"padding": "x" * 2**22}}, 401),
        ("/new", {"method": "POST", "data": "{", "content_type": "application/json"}, 401),
        ("/new", {"method": "POST", "headers": {"Referer": "http://["}}, 401),
        ("/", {"headers": {"Host": "other.example"}}, 400),
        ("/", {"headers": {"Authorization": "Bearer \xff"}}, 401),
    ],
)
def test_errors_show_no_part_of_the_site(make_app, path, options, expected_status):
    app = make_app(SITE_PASSWORD=SITE_PASSWORD, TRUSTED_HOSTS=["localhost"])
    response = app.test_client().open(path, **options)
    assert response.status_code == expected_status
    assert not re.search("<nav|/game|manifest", response.text)


@sqlite_only
@pytest.mark.parametrize("prefix", ["", "/mines"])
def test_a_races_link_leads_through_the_password_to_the_race(app, member, prefix):
    path = f"/c/{member.post('/challenges', preset='beginner')['code']}?from=a%26b"
    client, base_url = app.test_client(), f"http://localhost{prefix}"
    fields = {"next": read_next_field(client.get(path, base_url).text), "password": "typo"}

    rejection = client.post("/unlock", base_url, data=fields)
    assert rejection.status_code == 403
    assert "typo" not in rejection.text
    fields = {"next": read_next_field(rejection.text), "password": SITE_PASSWORD}
    assert client.post("/unlock", base_url, data=fields).location == prefix + path
    assert client.get(path, base_url).status_code == 200


@sqlite_only
def test_the_form_keeps_a_recovery_key_out_of_the_referer_header(app):
    response = app.test_client().get("/recover?key=secret")
    assert (response.status_code, response.headers["Referrer-Policy"]) == (401, "strict-origin")


@sqlite_only
def test_a_rejected_form_leads_back_to_its_page(app):
    headers = {"Referer": "http://localhost/mines/c/abc"}
    page = app.test_client().post("/c/abc/join", "http://localhost/mines", headers=headers).text
    assert read_next_field(page) == "/c/abc"


@sqlite_only
@pytest.mark.parametrize(
    ("next_path", "expected"),
    [
        ("https://example.org/", "/"),
        ("//example.org", "/"),
        ("/\\example.org", "/%5Cexample.org"),
        ("/\t/example.org", "/%09/example.org"),
        ("/" + "a" * 5000, "/"),
        ("/players/扫", "/players/%E6%89%AB"),
    ],
)
def test_the_form_redirects_only_within_the_site(app, next_path, expected):
    fields = {"password": SITE_PASSWORD, "next": next_path}
    assert app.test_client().post("/unlock", data=fields).location == expected


@sqlite_only
def test_a_program_plays_with_a_bearer_token(app):
    client, headers = app.test_client(), build_bearer_headers(SITE_PASSWORD)
    assert client.post("/new?preset=beginner", headers=headers).status_code == 200
    assert client.post("/dig/3/4", headers=headers).json["moves"] == 1
    assert client.get("/game", headers=build_bearer_headers("wrong")).status_code == 401
    assert client.get("/game").status_code == 401


@sqlite_only
def test_full_width_letters_and_outer_spaces_are_accepted(player):
    player.post("/unlock", 403, password=SITE_PASSWORD.upper())
    assert player.get("/unlock") == {"unlocked": False}
    player.post("/unlock", password="ｃlass\u3000５b=扫雷 ")
    assert player.get("/unlock") == {"unlocked": True}


def test_the_cookie_is_valid_on_every_server_until_the_password_changes(app, make_app, member):
    game_id = member.start_game()["id"]
    member.client.application = make_app(SITE_PASSWORD=SITE_PASSWORD)
    member.get("/game")
    member.client.application = make_app(SITE_PASSWORD="next term")
    member.get("/game", 401)
    member.post("/unlock", 403, password=SITE_PASSWORD)
    member.post("/unlock", password="next term")
    assert member.get("/game")["id"] == game_id


def test_the_cookie_cannot_be_derived_from_the_password_and_public_values():
    config = {"TESTING": True, "SITE_PASSWORD": SITE_PASSWORD, "SESSION_COOKIE_NAME": "same"}
    first, second = GameClient(create_app(config)), GameClient(create_app(config))
    first.post("/unlock", password=SITE_PASSWORD)
    cookie = get_unlock_cookie(first.client)
    assert cookie.http_only
    second.client.set_cookie(cookie.key, cookie.value)
    second.get("/", 401)


@sqlite_only
def test_guesses_are_throttled_without_locking_out_those_who_are_in(app, clock, member, player):
    for _ in range(WRONG_PASSWORD_BURST // 2):
        player.post("/unlock", 403, password="guess")
        assert player.client.get("/", headers=build_bearer_headers("guess")).status_code == 401

    fields = {"password": SITE_PASSWORD, "next": "/daily"}
    response = player.client.post("/unlock", data=fields)
    assert response.status_code == 429
    assert response.headers["Retry-After"] == str(WRONG_PASSWORD_INTERVAL_SECONDS)
    assert read_next_field(response.text) == "/daily"
    assert player.client.get("/", headers=build_bearer_headers(SITE_PASSWORD)).status_code == 429

    member.start_game()
    other_address = {"REMOTE_ADDR": "192.0.2.1"}
    response = app.test_client().post("/unlock", data=fields, environ_base=other_address)
    assert response.status_code == 303
    clock.seconds += WRONG_PASSWORD_INTERVAL_SECONDS
    player.post("/unlock", password=SITE_PASSWORD)


@sqlite_only
def test_no_response_may_be_stored_by_a_shared_cache(app):
    headers = {"Cache-Control": "public, max-age=60"}
    app.add_url_rule("/picture", "picture", lambda: Response(headers=headers))
    response = app.test_client().get("/picture", headers=build_bearer_headers(SITE_PASSWORD))
    assert response.headers["Cache-Control"] == "max-age=60, private"


@sqlite_only
def test_a_public_site_has_nothing_to_unlock(make_app):
    client = make_app(SITE_PASSWORD="").test_client()
    assert client.get("/unlock?next=/daily").location == "/daily"
    assert client.post("/unlock", headers=JSON_HEADERS).json == {"unlocked": True}
    assert get_unlock_cookie(client) is None


@pytest.mark.parametrize("password", ["  ", "secret\nword", "secret" * 200])
def test_an_unusable_password_stops_the_start_and_is_not_printed(password):
    with pytest.raises(ConfigurationError, match="SITE_PASSWORD") as error:
        create_app({"TESTING": True, "SITE_PASSWORD": password})
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("name", ["SITE_NAME", "SITE_PASSWORD", "METRICS_TOKEN"])
def test_a_variable_that_is_not_utf8_stops_the_start(monkeypatch, tmp_path, name):
    monkeypatch.setenv(f"MINESWEEPER_{name}", os.fsdecode("café".encode("latin-1")))
    with pytest.raises(ConfigurationError, match=f"{name} is not valid UTF-8"):
        create_app({"DATA_DIR": tmp_path})


@pytest.mark.parametrize(("path", "prefix"), [("/challenges", "/c"), ("/rooms", "/rooms")])
def test_an_invitation_says_that_guests_need_the_password(app, path, prefix):
    client, options = app.test_client(), {"base_url": "http://mines.example"}
    client.post("/unlock", data={"password": SITE_PASSWORD}, **options)
    response = client.post(path, data={"preset": "beginner"}, **options)
    assert response.location.startswith(prefix)
    assert "guests also need its password" in client.get(response.location, **options).text
