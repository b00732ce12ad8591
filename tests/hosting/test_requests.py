"""Host names with underscores, and per-route limits on the body size."""

from io import BytesIO

import pytest
from flask import request

from app.web.core import quotas
from tests.game_client import JSON_HEADERS

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def test_a_host_name_with_an_underscore_works_in_origin_checks_and_links(app):
    def request_recovery_link(origin):
        headers = JSON_HEADERS | {"Host": "mines_web_1:8000", "Origin": origin}
        return app.test_client().post("/player/recovery", headers=headers)

    own_origin = "http://mines_web_1:8000"
    assert request_recovery_link(own_origin).json["link"].startswith(f"{own_origin}/recover?key=")
    assert request_recovery_link("http://mines_web_2:8000").status_code == 403


@pytest.mark.parametrize(
    ("path", "megabytes", "expected_text"),
    [("/large", 4, "4194304"), ("/large", 6, "5 MB"), ("/analyze", 4, "2 MB")],
)
def test_a_route_can_raise_its_own_upload_limit(app, path, megabytes, expected_text):
    @app.post("/large")
    @quotas.accept_uploads(5 * 2**20)
    def get_upload_size():
        return str(len(request.files["file"].read()))

    upload = {"file": (BytesIO(bytes(megabytes * 2**20)), "large.png")}
    assert expected_text in app.test_client().post(path, data=upload).text
