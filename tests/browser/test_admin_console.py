from playwright.sync_api import expect

from app.services.moderation import player_actions
from app.services.moderation.moderator import Moderator
from app.storage.accounts import players
from tests.browser.accessibility import assert_no_axe_violations
from tests.game_client import PASSWORD


def assert_page_is_usable(page):
    assert_no_axe_violations(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def test_a_report_is_handled_on_a_phone(open_page, site):
    rude_name, database = "W" * 32, site[1]
    pupil, host = (open_page(viewport={"width": 360, "height": 640}).page for _ in range(2))
    pupil.request.post("/player", form={"name": rude_name})
    host.request.post("/player", form={"name": "Console host"})
    host.request.post("/player/password", form={"password": PASSWORD})
    with database.read() as connection:
        host_id = players.find_name_owner(connection, "Console host")
    player_actions.set_admin(Moderator(database), host_id, True)

    host.goto(f"/players/{rude_name}/report")
    assert_page_is_usable(host)
    host.get_by_role("button", name="Send the report").dblclick()
    expect(host.get_by_role("status")).to_contain_text("Thank you")
    for path in ("/admin", "/admin/players", "/admin/reports"):
        host.goto(path)
        assert_page_is_usable(host)
    expect(host.get_by_text("Reported by")).to_have_count(1)

    host.get_by_role("link", name="Rename").click()
    host.get_by_label("Nickname").fill("Polite pupil")
    host.keyboard.press("Enter")
    expect(host.get_by_role("heading", level=1)).to_have_text("Polite pupil")
    assert_page_is_usable(host)
    host.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(host.get_by_role("heading", level=1)).to_have_text(rude_name)

    host.get_by_text("Make a recovery link").press("Enter")
    host.get_by_role("button", name="make the link").press("Enter")
    link = host.locator("#recovery-link").input_value()
    expect(host.locator("#recovery-qr svg")).to_be_visible()
    host.wait_for_url(lambda url: not url.endswith(("/recovery", "/player")))
    host.reload()
    expect(host.get_by_role("heading", level=1)).to_have_text(rude_name)
    expect(host.locator("#recovery-link")).to_have_count(0)
    assert pupil.goto(link).ok
