"""Accounts in a browser that several people share."""

import pytest
from playwright.sync_api import expect

from tests.browser.game_page import generate_nickname, launch_chromium
from tests.game_client import PASSWORD


@pytest.fixture(
    scope="module", params=[[], ["--disable-back-forward-cache"]], ids=["http", "memory"]
)
def browser(browser, request):
    """Chromium without and with the back/forward cache, which Playwright disables by default."""
    with launch_chromium(browser.browser_type, ignore_default_args=request.param) as launched:
        yield launched


@pytest.fixture
def name():
    return generate_nickname()


def test_an_account_is_made_left_and_reopened_by_keyboard(desktop, name):
    page = desktop.page
    page.goto("/player")
    for label, text in (("Nickname", name), ("New password", PASSWORD)):
        page.get_by_label(label, exact=True).fill(text)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    page.locator("footer").get_by_role("button", name="Sign out").press("Enter")
    expect(page.get_by_role("status")).to_have_text("You have signed out.")
    page.locator("[autocomplete=username]").fill(name)
    page.locator("[autocomplete=current-password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#name")).to_have_value(name)


def test_after_signing_out_neither_back_nor_another_tab_shows_the_player(desktop, name):
    page, other_tab = desktop.page, desktop.context.new_page()
    desktop.post("/player", name=name)
    page.goto("/player")
    page.locator("#name").fill("")
    page.keyboard.press("Enter")  # The response to this POST may be cached.
    expect(page.get_by_role("alert").first).to_be_visible()
    desktop.post("/player/password", password=PASSWORD)
    other_tab.goto("/player")
    page.goto("/player?again")
    page.locator("main").get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/login?*")

    for _ in range(3):
        page.go_back(wait_until="commit")
        expect(page.get_by_text("Choose a nickname first.")).to_be_visible()
        assert "Pupil" not in page.content()
    other_tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(other_tab.get_by_text("Choose a nickname first.")).to_be_visible()
