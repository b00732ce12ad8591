import pytest
from playwright.sync_api import expect

from app.storage.database import Database, build_default_url
from tests.browser.game_page import TIMEOUT_SECONDS, GamePage, open_chromium
from tests.servers import start_gunicorn

expect.set_options(timeout=TIMEOUT_SECONDS * 1000)


@pytest.fixture(scope="package")
def browser():
    with open_chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    url = build_default_url(tmp_path_factory.mktemp("site"))
    with start_gunicorn(url, workers=1, RATELIMIT_ENABLED="false") as server:
        yield server.port, Database(url)


@pytest.fixture
def open_page(browser, site):
    """A factory of game pages. A JavaScript error or CSP violation in one fails the test."""
    game_pages = []

    def open_game_page(**options):
        game_pages.append(GamePage(browser, *site, **options))
        return game_pages[-1]

    yield open_game_page
    for game_page in game_pages:
        game_page.context.close()
    assert [error for game_page in game_pages for error in game_page.errors] == []


@pytest.fixture
def desktop(open_page):
    return open_page()


@pytest.fixture
def phone(open_page):
    return open_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
