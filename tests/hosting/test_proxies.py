import json
from threading import Thread

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from app.storage.database import build_default_url
from tests.proxies import open_connection, start_caddy, start_nginx
from tests.servers import start_gunicorn


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with start_gunicorn(
        build_default_url(tmp_path_factory.mktemp("data")), workers=1, PROXY_COUNT=1
    ) as server:
        yield server


def send_request(proxy, method, path, body=None, **headers):
    connection = open_connection(proxy)
    connection.request(method, path, body, {"Accept": "application/json"} | headers)
    return connection.getresponse().read().decode()


@pytest.mark.parametrize("start_proxy", [start_nginx, start_caddy])
def test_a_client_cannot_forge_the_forwarded_headers(backend, tmp_path, start_proxy):
    forged_headers = {f"X-Forwarded-{name}": "forged" for name in ("Host", "Proto", "Prefix")}
    with start_proxy(tmp_path, backend.port) as proxy:
        link = json.loads(send_request(proxy, "POST", "/mines/player/recovery", **forged_headers))[
            "link"
        ]
    assert link.startswith(f"https://127.0.0.1:{proxy.port}/mines/recover?key=")


@pytest.mark.parametrize("start_proxy", [start_nginx, start_caddy])
def test_a_large_upload_is_forwarded_in_full(tmp_path, start_proxy):
    @Request.application
    def count_bytes(request):
        return Response(str(len(request.get_data())))

    upstream = make_server("127.0.0.1", 0, count_bytes, threaded=True)
    Thread(target=upstream.serve_forever, daemon=True).start()
    with start_proxy(tmp_path, upstream.port) as proxy:
        assert send_request(proxy, "POST", "/mines/import", bytes(25_000_000)) == "25000000"
    upstream.shutdown()


def test_nginx_config_does_not_affect_other_locations(backend, tmp_path):
    with start_nginx(tmp_path, backend.port) as proxy:
        assert send_request(proxy, "GET", "/other/") == "prefix="


def test_nginx_needs_no_host_header_since_http3_has_none(backend, tmp_path):
    with start_nginx(tmp_path, backend.port) as proxy:
        connection, base_url = open_connection(proxy), f"https://example.com:{proxy.port}/mines"
        request = f"POST {base_url}/player/recovery HTTP/1.0\r\nAccept: application/json\r\n\r\n"
        connection.send(request.encode())
        assert f'"{base_url}/recover?key='.encode() in connection.sock.makefile("rb").read()
