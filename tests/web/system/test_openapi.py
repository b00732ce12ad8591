"""/openapi.json is valid, lists the routes of docs/http.md, and matches the app's responses."""

import json
import re
from functools import partial
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from openapi_spec_validator import validate
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient
from tests.servers import ROOT

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def iter_documented_routes():
    """Read first columns such as "`GET`, `POST /player`" and "`GET /games/<id>.txt`, `.mbf`"."""
    manual = (ROOT / "docs/http.md").read_text("utf-8")
    for cell in re.findall(r"^\| (`(?:GET|POST)[^|]*)\|", manual, re.MULTILINE):
        methods, paths = re.findall("GET|POST", cell), []
        for path in re.findall(r"[` ]([/.][^`]*)`", cell):
            paths.append(path if path.startswith("/") else paths[0].rpartition(".")[0] + path)
        yield from ((method, re.sub("<.*?>", "{}", path)) for method in methods for path in paths)


def test_the_document_is_valid_and_lists_the_documented_routes(player):
    document = player.get("/openapi.json")
    validate(document)
    summaries = {
        (method.upper(), re.sub("{.*?}", "{}", path)): operation["summary"]
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
        if method != "parameters"
    }
    assert set(summaries) == set(iter_documented_routes())
    assert all(summaries.values())


def test_released_operation_ids_and_schema_names_are_kept(player):
    document = player.get("/openapi.json")
    operation_ids = re.findall(r'"operationId": "(\w+)"', json.dumps(document))
    released = (Path(__file__).parent / "released_openapi_names.txt").read_text().split()
    assert set(released) <= {*operation_ids, *document["components"]["schemas"]}


def test_a_response_with_an_undeclared_field_fails_validation(player, monkeypatch, caplog):
    monkeypatch.setattr("app.web.account.routes.AccountJson", partial(dict, age=9))
    player.get("/player", 500)
    [record] = caplog.records
    assert "'age' was unexpected" in str(record.exc_info[1])


@pytest.mark.slow
def test_responses_to_generated_requests_match_the_document(make_app):
    app = make_app(RATELIMIT_ENABLED=False)
    player = GameClient(app)
    path_values = {
        "game_id": player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["id"],
        "code": player.post("/challenges", preset="beginner")["code"],
        "puzzle_id": player.post("/puzzles")["id"],
    }
    for operation in schemathesis.openapi.from_wsgi("/openapi.json", app).get_all_operations():
        fuzz_operation(operation.ok(), GameClient(app), path_values)


def fuzz_operation(operation, player, path_values):
    """Send schema-valid and schema-invalid requests, from a player with a game in progress."""
    strategies = [operation.as_strategy(mode) for mode in schemathesis.GenerationMode]

    @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(strategies[0] | strategies[1])
    def send_case(case):
        player.import_board(SMALL_BOARD, "dig/0/0")
        if case.path_parameters:
            case.path_parameters |= {
                name: path_values[name] for name in path_values if name in case.path
            }
        cookies = {player.client.application.config["SESSION_COOKIE_NAME"]: player.cookie}
        headers = JSON_HEADERS | {"Accept-Encoding": "identity"}  # This client cannot decompress.
        case.call_and_validate(headers=headers, cookies=cookies, checks=CHECKS)

    send_case()
