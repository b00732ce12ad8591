import gzip
import re
from urllib.parse import quote

import pytest

from app.web.core.rate_limits import MAX_NEW_PLAYERS_PER_ADDRESS, NEW_GAMES
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": "http://localhost"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Sec-Fetch-Site": "none"}, 200),
        ({"Origin": "http://localhost"}, 200),
    ],
)
def test_a_cross_site_move_is_rejected(player, headers, status):
    player.import_board(SMALL_BOARD)
    assert player.client.post("/flag/0/0", headers=headers).status_code == status
    assert player.get("/game")["moves"] == (status == 200)


@pytest.mark.parametrize(("path", "status"), [("/", 200), ("/nowhere", 404)])
def test_every_page_has_navigation_and_security_headers(player, path, status):
    response = player.client.get(path)
    assert (response.status_code, "New game" in response.text) == (status, True)
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert response.headers["Cache-Control"] == "no-store"


def test_an_unhandled_exception_returns_500_and_changes_nothing(player, monkeypatch):
    player.import_board(SMALL_BOARD)
    monkeypatch.setattr("app.storage.games.results.add_finished_game", lambda *_, **__: 1 / 0)
    assert "went wrong" in player.post("/dig/0/3", 500)["error"]
    assert player.get("/game")["status"] == "ready"


def test_the_cookie_is_http_only_and_is_secure_behind_a_trusted_proxy(make_app):
    forwarded_headers = {"X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/mines"}
    direct, proxied = (
        make_app(PROXY_COUNT=proxy_count)
        .test_client()
        .post("/new?preset=expert", headers=forwarded_headers)
        for proxy_count in (0, 1)
    )
    assert direct.headers["Set-Cookie"].endswith("; HttpOnly; Path=/; SameSite=Lax")
    assert "Secure" not in direct.headers["Set-Cookie"]
    assert "; Secure; HttpOnly; Path=/mines;" in proxied.headers["Set-Cookie"]
    assert (direct.location, proxied.location) == ("/game", "/mines/game")


def test_an_oversized_body_is_rejected(player):
    player.import_board(SMALL_BOARD)
    assert "2 MB" in player.post("/pause", 413, padding="x" * 2_200_000)["error"]
    assert player.post("/import", board=SMALL_BOARD + "\n" * 600_000)["mines"] == 2


@pytest.mark.parametrize("invalid_value", ["", "-1", "\0", "9" * 40, "💣<b>%s{x}", "²"], ids=ascii)
@pytest.mark.slow
def test_no_input_causes_a_500(make_app, invalid_value):
    app = make_app(RATELIMIT_ENABLED=False)  # It imports a board four times for each route.
    player = GameClient(app)
    field_names = (
        "preset rows cols mines mode game move then cell action tool step page position board"
    )
    field_names += " name key next theme hours at start ms shown odds confirm"
    finished_id = player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["id"]
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule).replace("<id:game_id>", finished_id)
        path = re.sub(r"<.*?>", lambda _: quote(invalid_value), path)
        for method in rule.methods & {"GET", "POST"}:
            for headers in ({}, JSON_HEADERS):
                player.import_board(SMALL_BOARD, "dig/0/0")
                query = dict.fromkeys(field_names.split(), invalid_value)
                response = player.client.open(
                    path, method=method, query_string=query, headers=headers
                )
                assert response.status_code < 500, (method, path)


@pytest.mark.parametrize("body", [b"[", b"[1]", b'{"rows": {}}', b'{"rows": "\\ud800"}', b"\xff"])
def test_a_malformed_json_body_is_rejected_with_a_reason(player, body):
    player.import_board(SMALL_BOARD)
    for path in ("/new", "/dig/0/0", "/analyze", "/player", "/challenges"):
        response = player.client.post(path, data=body, content_type="application/json")
        assert (response.status_code, "JSON object" in response.text) == (400, True)


def test_pages_are_compressed_and_static_files_are_cacheable(player):
    page = gzip.decompress(player.client.get("/", headers={"Accept-Encoding": "gzip"}).data)
    with player.client.get(re.search(r"/static/\w+/css/base.css", page.decode())[0]) as stylesheet:
        assert "immutable" in stylesheet.headers["Cache-Control"]


def test_the_settings_form_never_redirects_to_another_site(player):
    for target in ("//example.com", "/\\example.com", "https://example.com", "/\t/example.com"):
        response = player.client.post("/settings", data={"next": target})
        assert response.location.startswith("/settings")


@pytest.mark.slow
def test_the_analyzer_rate_limit_does_not_block_moves(player):
    player.import_board(SMALL_BOARD)
    for _ in range(600):
        player.post("/analyze", position="1.", mines=1)
    response = player.client.post("/analyze", data={"position": "1.", "mines": 1})
    assert (response.status_code, response.headers["Retry-After"]) == (429, "60")
    player.post("/flag/0/0")


@pytest.mark.slow
def test_one_players_rate_limit_does_not_affect_others_at_the_same_address(app, player):
    for _ in range(NEW_GAMES.per_player + 1):
        player.post("/new", preset="beginner")
    player.post("/new", 429, preset="beginner")
    for _ in range(100):
        GameClient(app).post("/new", preset="beginner")


@pytest.mark.slow
@pytest.mark.parametrize(("enabled", "status"), [(True, 429), (False, 303)])
def test_new_players_are_limited_unless_limits_are_off(make_app, enabled, status):
    client = make_app(RATELIMIT_ENABLED=enabled).test_client(use_cookies=False)
    for _ in range(MAX_NEW_PLAYERS_PER_ADDRESS):
        assert client.post("/new?preset=beginner").status_code == 303
    assert client.post("/new?preset=beginner").status_code == status
