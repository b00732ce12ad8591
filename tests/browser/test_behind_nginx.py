"""The proxy configurations of docs/hosting.md, as written there: HTTPS and a path prefix."""

import pytest
from playwright.sync_api import expect

from app.storage.database import build_default_url
from tests.proxies import start_caddy, start_nginx
from tests.servers import start_gunicorn


@pytest.mark.parametrize("start_proxy", [start_nginx, start_caddy])
def test_a_game_and_a_recovery_link_work_through_the_proxy(open_page, tmp_path, start_proxy):
    backend = start_gunicorn(build_default_url(tmp_path), workers=1, PROXY_COUNT=1)
    with backend, start_proxy(tmp_path, backend.port) as proxy:
        game_page = open_page(ignore_https_errors=True)
        page, home = game_page.page, f"https://127.0.0.1:{proxy.port}/mines/"
        page.goto(home)
        page.get_by_role("button", name="Expert").click()
        game_page.get_cell(3, 4).click()
        game_page.expect_cell_class(3, 4, "n0")
        (cookie,) = game_page.context.cookies()
        assert (cookie["secure"], cookie["path"]) == (True, "/mines")

        page.get_by_role("link", name="You").click()
        page.get_by_role("link", name="Profile").click()
        page.get_by_role("button", name="Make my link").click()
        link = page.locator("#recovery-link").input_value()
        assert link.startswith(home)
        other_page = open_page(ignore_https_errors=True).page
        other_page.goto(link)
        other_page.get_by_role("button", name="Bring my games here").click()
        expect(other_page.get_by_role("status")).to_contain_text("now on this device")
        log = (
            (tmp_path / "access.log").read_text()
            if start_proxy is start_nginx
            else proxy.read_output()
        )
    assert start_proxy is start_caddy or "/mines/dig/3/4" in log
    assert link.partition("key=")[2] not in log
