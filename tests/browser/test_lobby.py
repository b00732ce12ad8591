from playwright.sync_api import expect
from sqlalchemy import update

from app.clock import DAY_MS, now_ms
from app.storage.tables.matchmaking import match_tickets


def test_the_front_page_follows_the_lobby_and_a_typed_code_joins_a_race(desktop, phone):
    phone.page.goto("/")
    code_field = phone.page.get_by_label("Have a code?")
    code_field.fill("aaa aaa")

    desktop.post("/matchmaking", preset="expert")
    with desktop.database.write() as connection:  # No waiting page renews this player's presence.
        connection.execute(update(match_tickets).values(present_until=now_ms() + DAY_MS))
    activity = phone.page.locator("#lobby-activity")
    expect(activity).to_contain_text("is looking for an opponent. Expert")
    desktop.post("/matchmaking/cancel")
    expect(activity).not_to_contain_text("looking for an opponent")

    race = desktop.post("/challenges", preset="expert", live="yes", title="<b>Quiz", public="yes")
    listing = phone.page.get_by_role("link", name="<b>Quiz")
    expect(listing).to_have_attribute("href", f"/c/{race['code']}")
    desktop.post(f"/c/{race['code']}/listing", public="no")
    expect(listing).to_have_count(0)

    phone.page.get_by_role("button", name="Join").tap()
    expect(phone.page.get_by_role("alert")).to_be_visible()
    expect(code_field).to_have_value("aaa aaa")
    code_field.fill(race["short_code"])
    code_field.press("Enter")
    phone.page.wait_for_url(f"**/c/{race['code']}")
    phone.page.get_by_label("Your name").fill("Ann")
    phone.page.get_by_role("button", name="Join").tap()
    expect(phone.page.locator(".lane.own")).to_contain_text("Ann")
    assert [row["name"] for row in desktop.get(f"/c/{race['code']}")["standings"]] == ["Ann"]
