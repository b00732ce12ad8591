"""Back restores a page from memory, with the form token that has already been sent."""

import pytest
from playwright.sync_api import expect

from tests.browser.game_page import generate_nickname, launch_chromium

DISABLE_CACHE = "--disable-back-forward-cache"


@pytest.fixture(scope="module")
def browser(browser):
    """Chromium with the back/forward cache, which Playwright turns off by default."""
    with launch_chromium(browser.browser_type, ignore_default_args=[DISABLE_CACHE]) as launched:
        yield launched


@pytest.fixture
def go_back(desktop):
    """Return a function that goes back, and fails unless the page came from the cache."""
    desktop.page.add_init_script(
        "addEventListener('pageshow', (event) => { window.isRestored = event.persisted })"
    )

    def restore_previous_page():
        desktop.page.go_back(wait_until="commit")
        desktop.page.wait_for_function("() => window.isRestored", polling=20)

    return restore_previous_page


def submit_form(page, action):
    with page.expect_navigation():
        page.evaluate(f"document.querySelector('form[action$=\"{action}\"]').requestSubmit()")


def test_back_then_replace_makes_a_new_recovery_link(desktop, go_back):
    desktop.post("/player/recovery")
    desktop.page.goto("/player")
    submit_form(desktop.page, "/recovery")
    first_link = desktop.page.input_value("#recovery-link")
    go_back()
    submit_form(desktop.page, "/recovery")
    expect(desktop.page.locator("#recovery-link")).not_to_have_value(first_link)
    assert desktop.context.request.get(first_link).status == 404


def test_back_then_create_makes_a_new_challenge(desktop, go_back):
    desktop.post("/player", name=generate_nickname())
    desktop.page.goto("/challenges")
    submit_form(desktop.page, "/challenges")
    first_url = desktop.page.url
    go_back()
    submit_form(desktop.page, "/challenges")
    assert desktop.page.url != first_url
