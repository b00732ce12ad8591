"""A private site in a browser: the form, and a game page whose password stops being valid."""

import pytest
from playwright.sync_api import expect

from app.storage.database import Database, build_default_url
from tests.servers import HttpClient, start_gunicorn

SITE_PASSWORD = "class 5b"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    url = build_default_url(tmp_path_factory.mktemp("private"))
    with start_gunicorn(url, workers=1, SITE_PASSWORD=SITE_PASSWORD) as server:
        yield server.port, Database(url)


def enter_password(page, password):
    page.get_by_label("Site password").fill(password)
    page.keyboard.press("Enter")


def test_a_races_link_leads_through_the_form_to_the_race(phone, site):
    client = HttpClient(site[0], token=SITE_PASSWORD)
    code = client.send_ok("POST", "/challenges", preset="beginner", title="Quarterfinal")["code"]
    phone.page.goto(f"/c/{code}")
    enter_password(phone.page, "typo")
    expect(phone.page.get_by_role("alert")).to_contain_text("not this site’s password")
    enter_password(phone.page, SITE_PASSWORD)
    expect(phone.page.get_by_role("heading", name="Quarterfinal")).to_be_visible()
    manifest = phone.context.new_cdp_session(phone.page).send("Page.getAppManifest")
    assert "start_url" in manifest["data"]


def test_moves_made_after_the_cookie_lapses_are_kept(desktop):
    desktop.post("/unlock", password=SITE_PASSWORD)
    desktop.open_board()
    [cookie] = [item for item in desktop.context.cookies() if item["name"].endswith("_unlock")]
    desktop.context.clear_cookies(name=cookie["name"])
    release_request = desktop.hold_request("**/flag/0/0")
    for column in range(3):
        desktop.get_cell(0, column).click(button="right")
    release_request()
    enter_password(desktop.page, SITE_PASSWORD)
    expect(desktop.page.locator(".flag")).to_have_count(3)
    assert desktop.pause_and_get_moves() == "flag/0/0 flag/0/1 flag/0/2"
