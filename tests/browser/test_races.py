"""Live races and ghosts, with several browser contexts at once."""

import time

from playwright.sync_api import expect

from app.storage.database import build_default_url
from tests.browser.accessibility import assert_no_axe_violations
from tests.game_client import list_winning_moves
from tests.proxies import start_nginx
from tests.servers import start_gunicorn

FIXED_ELEMENTS = "#c0-0, #c15-29, #restart, #hint, #pause, #tool, #rivals h2"
# Headless Chromium has no hidden tabs. The override lasts through a navigation.
OVERRIDE_VISIBILITY = """
    Object.defineProperty(document, "hidden", {get: () => sessionStorage.isHidden === "true"});
    window.setHidden = (isHidden) => {
        sessionStorage.isHidden = isHidden;
        document.dispatchEvent(new Event("visibilitychange"));
    };
"""
COUNT_LINES_OF_LAST_WORD = """({firstChild: text}) => {
    const range = new Range();
    range.setStart(text, text.data.lastIndexOf(" ") + 1);
    range.setEnd(text, text.length);
    return new Set([...range.getClientRects()].map((box) => box.top)).size;
}"""


def join_race(game_page, link, name):
    game_page.page.goto(link)
    game_page.page.get_by_label("Your name").fill(name)
    game_page.page.keyboard.press("Enter")
    expect(game_page.page.locator(".lane.own")).to_contain_text(name)
    game_page.page.wait_for_load_state()  # The page's script stores the race for other pages.


def dig_safe_cells(game_page, count=None):
    moves = list_winning_moves(game_page.load_stored_game().game)[:count]
    for start in range(0, len(moves), 100):
        game_page.post(f"/{moves[start]}", then=" ".join(moves[start + 1 : start + 100]))


def get_element_positions(page):
    boxes = [element.bounding_box() for element in page.locator(FIXED_ELEMENTS).all()]
    return [(box["x"], box["y"]) for box in boxes]


def assert_accessible(page):
    assert_no_axe_violations(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def test_a_race_from_the_lobby_to_the_rematch(open_page, desktop, phone):
    owner, projector = desktop.page, open_page(color_scheme="dark", reduced_motion="reduce").page
    owner.goto("/challenges")
    owner.get_by_label("Title").fill("Club night")
    owner.get_by_label("Title").press("Enter")
    owner.get_by_role("button", name="Expert").dblclick()
    owner.wait_for_url("**/c/*")
    link = owner.url
    projector.goto(f"{link}/projector")
    join_race(desktop, link, "Host")
    join_race(phone, link, "<b>Bo</b>")
    for page in (owner, projector):
        expect(page.locator("#lanes .name")).to_have_text(["Host", "<b>Bo</b>"])
        assert_accessible(page)

    owner.get_by_role("button", name="Start the countdown").click()
    for racer in (desktop, phone):
        racer.page.wait_for_url("**/game")
    states = [racer.load_stored_game() for racer in (desktop, phone)]
    assert len({state.read_at - state.elapsed_ms for state in states}) == 1
    before = [get_element_positions(racer.page) for racer in (desktop, phone)]

    phone.context.set_offline(True)
    dig_safe_cells(desktop, 30)
    expect(projector.locator("#lanes .result").first).not_to_have_text("0%")
    phone.context.set_offline(False)
    expect(phone.page.locator("#rivals h2")).to_have_text("No. 2 of 2")
    dig_safe_cells(phone)
    expect(owner.locator("#rivals .lane.won")).to_contain_text("<b>Bo</b>")
    expect(projector.locator("#podium .name")).to_have_text(["<b>Bo</b>"])
    assert [get_element_positions(racer.page) for racer in (desktop, phone)] == before
    for page in (owner, phone.page, projector):
        assert_accessible(page)

    dig_safe_cells(desktop)
    owner.reload()
    owner.locator("#rivals").get_by_role("link", name="Standings").click()
    expect(owner.locator("#lanes a[href]")).to_have_count(2)
    assert_accessible(owner)
    owner.get_by_role("button", name="Rematch").click()
    for page in (phone.page, projector):
        expect(page.get_by_text("Round 2")).to_be_visible()
    expect(phone.page.locator(".score .own")).to_contain_text("2")


def test_a_rematch_reaches_those_who_have_moved_on(open_page, desktop):
    link = "/c/" + desktop.post("/challenges", preset="beginner", live="yes")["code"]
    reviewer, idler, player = guests = [open_page() for _ in range(3)]
    for index, guest in enumerate(guests):
        join_race(guest, link, f"Guest {index}")
    desktop.page.goto(link)
    desktop.page.get_by_label("Your name").fill("Host")
    desktop.page.get_by_role("button", name="Start the countdown").click()
    for racer in (desktop, *guests):
        racer.page.wait_for_url("**/game")
    for guest in guests:
        dig_safe_cells(guest)
        guest.page.reload()
    reviewer.page.get_by_role("link", name="Review").click()
    for guest in (idler, player):
        guest.page.locator("#restart").click()
    reviewer.page.wait_for_url("**/games/*")
    expect(player.page.locator("#play")).to_have_attribute("data-status", "ready")
    player.post("/new", preset="expert")
    player.post("/dig/4/4")
    player.page.reload()

    desktop.post(f"{link}/rematch")
    for racer in (reviewer, idler):
        expect(racer.page.get_by_text("Round 2")).to_be_visible()
    expect(desktop.page.get_by_role("link", name="There is a rematch")).to_be_visible()
    assert desktop.page.url.endswith("/game")  # The host is still playing.
    rematch_link = player.page.get_by_role("link", name="There is a rematch")
    expect(rematch_link).to_be_visible()
    assert player.page.url.endswith("/game")
    assert_accessible(player.page)
    rematch_link.click()
    expect(player.page.get_by_text("Round 2")).to_be_visible()

    reviewer.page.go_back()
    rematch_link = reviewer.page.get_by_role("link", name="There is a rematch")
    expect(rematch_link).to_be_visible()
    third_code = desktop.post(f"/c/{desktop.get(link)['rematch']}/rematch")["code"]
    expect(rematch_link).to_have_attribute("href", f"/c/{third_code}")
    assert "/games/" in reviewer.page.url
    reviewer.page.clock.set_fixed_time(time.time() + 31 * 60)
    reviewer.page.reload()
    reviewer.wait_until(lambda: not reviewer.page.evaluate("localStorage['minesweeper-race']"))
    expect(rematch_link).to_be_hidden()


def test_absent_guests_are_told_of_the_start_and_a_loser_watches_the_rest(
    open_page, desktop, phone
):
    link = "/c/" + desktop.post("/challenges", preset="intermediate", live="yes")["code"]
    wanderer, hidden = phone, open_page()
    hidden.page.add_init_script(OVERRIDE_VISIBILITY)
    join_race(wanderer, link, "Alexandra Bartholomew")
    join_race(hidden, link, "Bo")
    wanderer.page.goto("/leaderboard")
    hidden.page.evaluate("setHidden(true)")
    projector = desktop.page
    projector.goto(f"{link}/projector")
    projector.get_by_role("button", name="Show the boards").click()
    expect(projector.locator(".question")).to_contain_text("racers included")
    projector.get_by_role("button", name="Show the boards").press("Enter")
    projector.get_by_role("button", name="Start the countdown").press("Enter")

    expect(hidden.page).to_have_title("🔔 Your race is on!")
    wanderer.page.get_by_role("link", name="Your race is on!").click()
    hidden.page.evaluate("setHidden(false)")
    for racer in (wanderer, hidden):
        racer.page.wait_for_url("**/game")
    expect(projector.locator("#boards canvas")).to_have_count(2)
    expect(projector.get_by_text("The room can see these boards")).to_be_visible()
    assert_accessible(projector)
    expect(hidden.page.locator("#lead")).to_have_text("Neck and neck")
    expect(hidden.page.locator("#boards li")).to_have_count(0)

    game = hidden.load_stored_game().game
    hidden.get_cell(*game.grid.list_cells(game.required_layout.mines)[0]).click()
    expect(hidden.page.locator("#boards .name")).to_have_text(["Alexandra Bartholomew"])
    hidden.page.get_by_role("link", name="Watch").click()
    canvas = hidden.page.locator(".watching canvas")
    picture = canvas.evaluate("canvas => canvas.toDataURL()")
    dig_safe_cells(wanderer, 3)
    hidden.wait_until(lambda: canvas.evaluate("canvas => canvas.toDataURL()") != picture)
    assert_accessible(hidden.page)

    projector.get_by_role("button", name="Rematch").click()
    expect(projector.locator(".question")).to_contain_text("Alexandra Bartholomew")
    projector.get_by_role("link", name="Go back").press("Enter")
    dig_safe_cells(wanderer)
    expect(projector.locator("#boards")).to_have_count(0)
    name = projector.locator("#podium .name").first
    expect(name).to_have_text("Alexandra Bartholomew")
    assert name.evaluate(COUNT_LINES_OF_LAST_WORD) == 1
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")


def test_a_rematch_that_is_called_while_a_page_reloads_is_not_missed(desktop, phone):
    link = "/c/" + desktop.post("/challenges", preset="beginner", live="yes")["code"]
    join_race(phone, link, "Bo")
    release = phone.hold_request(f"**{link}?following")
    desktop.post(f"{link}/close")
    release(lambda route: (desktop.post(f"{link}/rematch"), route.continue_()))
    expect(phone.page.get_by_text("Round 2")).to_be_visible()


def test_the_owner_is_asked_before_a_guest_is_removed(desktop, phone):
    link = "/c/" + desktop.post("/challenges", preset="beginner", live="yes")["code"]
    desktop.page.goto(link)
    join_race(phone, link, "Bo")
    desktop.page.get_by_role("button", name="Remove").click()
    question = desktop.page.locator(".question")
    expect(question).to_contain_text("Bo")
    question.get_by_role("button", name="Remove").press("Enter")
    expect(phone.page.get_by_text("The maker has removed you")).to_be_visible()


def test_links_and_copy_buttons_work_through_the_proxy(open_page, tmp_path):
    backend = start_gunicorn(build_default_url(tmp_path), workers=1, PROXY_COUNT=1)
    with backend, start_nginx(tmp_path, backend.port) as proxy:
        options = {
            "ignore_https_errors": True,
            "permissions": ["clipboard-read", "clipboard-write"],
        }
        owner, guest = open_page(**options).page, open_page(**options)
        home = f"https://127.0.0.1:{proxy.port}/mines/"
        owner.goto(f"{home}challenges")
        owner.get_by_role("button", name="Beginner").click()
        owner.get_by_role("button", name="Copy").press("Enter")
        expect(owner.get_by_role("button", name="Copied")).to_be_visible()
        link = owner.evaluate("navigator.clipboard.readText()")
        assert link == owner.url
        assert link.startswith(f"{home}c/")
        join_race(guest, link, "Bo")
        expect(owner.locator("#lanes")).to_contain_text("Bo")
        assert owner.locator(".qr").evaluate("picture => picture.naturalWidth")
        with owner.expect_popup() as popup_info:
            owner.get_by_role("link", name="Projector").click()
        popup_info.value.get_by_role("button", name="Start the countdown").press("Enter")
        guest.page.wait_for_url(f"{home}game")
        expect(guest.page.locator("#rivals .own")).to_contain_text("Bo")
        with owner.expect_download() as download:
            owner.get_by_role("link", name="Results as CSV").click()
        assert "1,Bo,unfinished" in download.value.path().read_text("utf-8-sig")


def test_a_ghost_runs_on_the_players_clock_and_can_be_raced_again(desktop):
    desktop.open_board("dig/0/0")
    desktop.post("/flag/2/3")
    desktop.wait_for_game_clock(elapsed_ms=1500)
    dig_safe_cells(desktop)
    desktop.page.goto(f"/games/{desktop.load_stored_game().id}")
    desktop.page.get_by_role("button", name="Play this board as a race").click()
    heading = desktop.page.locator("#rivals h2")
    expect(heading).to_have_text("Your move starts it")
    desktop.get_cell(2, 3).click(button="right")
    expect(desktop.page.locator("#rivals .lane.won")).to_contain_text("Ghost")
    expect(heading).to_have_text("The ghost leads")
    desktop.get_cell(0, 3).click()
    expect(heading).to_have_text("The ghost wins")
    assert_accessible(desktop.page)
    desktop.page.get_by_role("button", name="Again", exact=True).press("Enter")
    expect(heading).to_have_text("Your move starts it")
    desktop.page.keyboard.press("F2")
    expect(heading).to_be_hidden()
