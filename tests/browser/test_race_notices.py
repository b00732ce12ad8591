"""The notices of a start and of a rematch, on pages other than the race's own."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_races import join_race


def create_race(maker):
    return "/c/" + maker.post("/challenges", preset="intermediate", live="yes")["code"]


def lose_race(maker, racer):
    """Return the link of a live race whose board `racer` has lost, and still has open."""
    link = create_race(maker)
    join_race(racer, link, "Bo")
    maker.post(f"{link}/start")
    racer.page.wait_for_url("**/game")
    game = racer.load_stored_game().game
    racer.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).click()
    expect(racer.page.locator(".lane.own.lost")).to_have_count(1)
    return link


def test_signing_out_removes_the_race_from_the_browser(desktop, open_page):
    guest = open_page()
    guest.create_account()
    join_race(guest, create_race(desktop), "Bo")
    other_tab = guest.context.new_page()
    other_tab.goto("/player")
    other_tab.locator("main").get_by_role("button", name="Sign out").click()
    guest.wait_until(lambda: other_tab.evaluate("localStorage.length") == 0)
    guest.page.goto("/healthz")  # The lobby's `pagehide` must not store the race again.
    assert other_tab.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("page_kind", ["board", "standings"])
def test_a_page_of_an_earlier_race_announces_the_start_of_another(desktop, phone, page_kind):
    earlier_link, link = lose_race(desktop, phone), create_race(desktop)
    join_race(phone, link, "Bo")
    phone.page.goto("/game" if page_kind == "board" else earlier_link)
    desktop.post(f"{link}/start")
    notice = phone.page.get_by_role("link", name="Your race is on!")
    expect(notice).to_have_attribute("href", link)
    phone.page.goto("/leaderboard")
    expect(notice).to_have_attribute("href", link)


def test_a_rematch_does_not_take_a_player_out_of_a_room(desktop, phone):
    link = lose_race(desktop, phone)
    room_path = "/rooms/" + phone.post("/rooms", preset="beginner")["code"]
    phone.page.goto(room_path)
    desktop.post(f"{link}/rematch")
    expect(phone.page.get_by_role("link", name="There is a rematch")).to_be_visible()
    phone.page.wait_for_load_state()
    assert phone.page.url.endswith(room_path)
