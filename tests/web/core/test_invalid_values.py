"""No value in any field of any route causes a 500, in any game state."""

import json
import re
from random import Random
from urllib.parse import quote

import pytest

from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient
from tests.servers import ROOT

EDGE_CASE_VALUES = [
    *("", " ", "0", "-1", "1", "2", "1.5", "1e3", "NaN", "²", "９", "255", "9" * 40, "9" * 5000),
    *("\0", "a\0b", "\n", "💣<b>%s{x}", "%", "'", "../..", "yes", "no", "x" * 70, "\u202e"),
]
VALID_FIELDS = {
    "preset": "beginner", "mode": "no-guess", "rows": "9", "cols": "9", "mines": "2",
    "position": "1..\n1..", "board": SMALL_BOARD, "cell": "1 1", "name": "somebody",
}  # fmt: skip
INVALID_BODIES = [
    b"{",
    b"[1]",
    b'{"rows":9.0}',
    b'{"game":"\\ud800"}',
    b'{"page":true}',
    b"\xff",
    b"null",
]
REQUESTS_PER_ROUTE = 6
STATES = {
    "no session": "",
    "no game": "/new?preset=beginner /quit",
    "ready": "/new?preset=beginner&mode=no-guess",
    "playing": "{import} /dig/0/0",
    "odds on": "{import} /dig/0/0 /odds",
    "paused": "{import} /dig/0/0 /pause",
    "attempt": "/daily",
    "won": "{import} /dig/0/0?then=dig/1/3+dig/0/4+dig/1/4+dig/2/4",
    "lost by mistake": "{import} /dig/0/0 /dig/0/3",
    "lost at once": "{import} /dig/0/3",
}


def list_field_names():
    """Every name that the source reads, or that a template sends."""
    code = "".join(path.read_text("utf-8") for path in (ROOT / "app/web").rglob("*.py"))
    pages = "".join(path.read_text("utf-8") for path in (ROOT / "templates").rglob("*.html"))
    read = re.findall(r'\b(?:text|number|choice|get)\("(\w+)"', code)
    return sorted(
        {*read, *re.findall(r'name="(\w+)"', pages), *VALID_FIELDS, "level", "origin", "key_flag"}
    )


@pytest.fixture
def app_with_path_values(make_app):
    """An app, and valid values for the variables in its URL rules."""
    app = make_app(RATELIMIT_ENABLED=False)
    owner = GameClient(app)
    finished_id = owner.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["id"]
    return app, {"game_id": finished_id, "code": owner.post("/challenges", preset="expert")["code"]}


def generate_path(rule, path_values, rng):
    def fill_variable(match):
        choices, name = match.groups()
        if choices:
            return rng.choice(choices.split(", "))
        return (
            path_values.get(name, "1")
            if rng.random() < 0.8
            else quote(rng.choice(EDGE_CASE_VALUES), safe="")
        )

    return re.sub(r"<(?:any\((.*?)\):|\w+:)?(\w+)>", fill_variable, rule.rule)


def generate_request(names, rng):
    """Put edge cases in a few fields and keep the rest valid, to get past early validation."""
    fields = VALID_FIELDS | {
        name: rng.choice(EDGE_CASE_VALUES) for name in rng.sample(names, rng.choice((1, 4, 12)))
    }
    headers = dict(
        rng.choice(({}, JSON_HEADERS, JSON_HEADERS | {"X-Seen": rng.choice(("", "/", "a.b/c"))}))
    )
    encoding = rng.choice(("query", "form", "json", "broken json"))
    if encoding in ("query", "form"):
        return {"query_string" if encoding == "query" else "data": fields, "headers": headers}
    body = json.dumps(fields) if encoding == "json" else rng.choice(INVALID_BODIES)
    return {"data": body, "content_type": "application/json", "headers": headers}


@pytest.mark.parametrize("state", STATES)
@pytest.mark.slow
def test_edge_case_values_never_cause_a_500(app_with_path_values, state):
    app, path_values = app_with_path_values
    rng, names = Random(state), list_field_names()
    steps = STATES[state].replace("{import}", f"/import?board={quote(SMALL_BOARD)}").split()
    for rule in app.url_map.iter_rules():
        for method in sorted(rule.methods & {"GET", "POST"}):
            client = app.test_client()
            for step in steps:
                client.post(step, headers=JSON_HEADERS)
            for _ in range(REQUESTS_PER_ROUTE):
                path, request_options = (
                    generate_path(rule, path_values, rng),
                    generate_request(names, rng),
                )
                with client.open(path, method=method, **request_options) as response:
                    response.get_data()
                    assert response.status_code < 500, (method, path, request_options)


@pytest.mark.parametrize("path", ["/game?page=0", "/game?page=x", "/game?page=99"])
def test_an_invalid_page_number_after_a_loss_shows_the_board(player, path):
    player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    assert 'id="banner"' in player.client.get(path).text


@pytest.mark.parametrize("host", ["a..b", "", "x" * 70, "a:b", "[", "é"])
def test_a_malformed_host_name_causes_no_server_error(player, host):
    for method, path in (
        ("GET", "/"),
        ("POST", "/new"),
        ("GET", "/nowhere"),
        ("POST", "/player/recovery"),
    ):
        environ = {"HTTP_HOST": host}
        assert player.client.open(path, method=method, environ_overrides=environ).status_code < 500
