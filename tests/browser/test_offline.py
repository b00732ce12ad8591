"""The installed app without a connection."""

from playwright.sync_api import expect

from app.storage.database import Database, build_default_url
from tests.browser.game_page import GamePage
from tests.servers import start_gunicorn


def test_an_unreachable_site_shows_its_own_page_and_then_returns(browser, tmp_path):
    url = build_default_url(tmp_path)
    with start_gunicorn(url, workers=1) as server:
        phone = GamePage(
            browser, server.port, Database(url), service_workers="allow", locale="zh-CN"
        )
        phone.post("/player", name="Zelda")
        phone.page.goto("/")
        phone.page.evaluate("navigator.serviceWorker.ready")
    phone.page.goto("/")
    expect(phone.page.get_by_role("heading")).to_have_text("没有网络连接")
    expect(phone.page.locator("body")).to_have_css("display", "grid")
    assert "Zelda" not in phone.page.content()
    with start_gunicorn(url, workers=1, port=server.port):
        phone.page.get_by_role("link").click()
        expect(phone.page.locator("#picker")).to_be_visible()
    phone.context.close()
    assert phone.errors == []
