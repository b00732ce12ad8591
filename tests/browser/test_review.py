import re

from playwright.sync_api import expect


def test_a_phone_scrolls_to_the_proof_of_a_moment(phone):
    board = "\n".join(["." * 9] * 27 + ["*...*...*", "." * 9, "*" + "." * 8])
    phone.open_board("dig/0/0 dig/27/4", board=board)
    phone.page.goto(f"/games/{phone.load_stored_game().id}")
    phone.page.get_by_role("link", name="See why").first.tap()
    expect(phone.page.locator(".current > .mark").first).to_be_in_viewport()
    expect(phone.page.locator("#coach")).to_be_in_viewport()


def test_the_timeline_scrubs_and_leads_to_a_proof_and_its_practice(desktop):
    page = desktop.page
    desktop.open_board("dig/0/0")
    desktop.wait_for_game_clock(elapsed_ms=300)
    flagged_at_ms = desktop.post("/flag/0/3")["elapsed_ms"]
    desktop.wait_for_game_clock(elapsed_ms=flagged_at_ms + 300)
    page.goto(f"/games/{desktop.post('/dig/2/3')['id']}")
    timeline, caption = page.locator("#timeline"), page.locator("#caption")
    box = timeline.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 1, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 2, box["y"] + 40, steps=4)
    page.mouse.up()
    expect(caption).to_contain_text("move 2 of 3")
    desktop.expect_cell_class(0, 3, "covered")
    page.keyboard.press("ArrowRight")
    desktop.expect_cell_class(0, 3, "flag")
    page.keyboard.press("Home")
    expect(caption).to_contain_text("move 1 of 3")

    timeline.locator(".mistake").click()
    expect(caption).to_contain_text("Blunder")
    expect(page.locator("#cursor")).to_have_attribute("x1", "100%")
    page.get_by_role("link", name="Why?").click()
    expect(page.locator("#coach")).to_contain_text("is a mine")
    page.get_by_role("button", name="Previous move").click()
    expect(page.locator("#coach")).to_be_hidden()
    page.get_by_role("link", name="See why").first.click()
    page.get_by_role("button", name="Practise this").click()
    page.wait_for_url("**/puzzles/*")


def open_review(game_page):
    game_page.open_board("dig/0/0 flag/0/3 dig/1/3")
    game_page.page.goto(f"/games/{game_page.post('/dig/2/3')['id']}")


def test_a_review_keeps_its_move_on_reload_on_back_and_in_a_copied_link(desktop, open_page):
    open_review(desktop)
    page = desktop.page
    for _ in range(2):
        page.get_by_role("button", name="Previous move").click()
    page.get_by_label("Odds").check()
    expect(page).to_have_url(re.compile(r"\?move=2&odds=1$"))
    other_page = open_page().page
    other_page.goto(page.url)
    page.reload()
    page.get_by_role("link", name="Analyze this position").click()
    page.wait_for_url("**/analyze*")
    page.go_back()
    for shown_page in (page, other_page):
        expect(shown_page.locator("#caption")).to_contain_text("move 3 of 4")
        expect(shown_page.get_by_label("Odds")).to_be_checked()


def test_the_url_drops_a_question_about_another_move(desktop):
    open_review(desktop)
    desktop.page.get_by_role("link", name="See why").first.click()
    desktop.page.wait_for_url("**ask=why*")
    desktop.page.get_by_role("button", name="Previous move").click()
    expect(desktop.page).to_have_url(re.compile(r"\?move=2$"))


def test_url_updates_stay_within_the_rate_limit_of_safari(desktop):
    desktop.page.clock.install(time=0)
    open_review(desktop)
    desktop.page.clock.pause_at(60)
    desktop.page.evaluate("""async () => {
        const script = document.querySelector("script[src*='replay.js']");
        const { replaceQuery } = await import(new URL("url.js", script.src));
        const replaceState = history.replaceState.bind(history);
        window.writeCount = 0;
        history.replaceState = (...values) => (window.writeCount++, replaceState(...values));
        for (let move = 0; move < 750; move++) setTimeout(() => replaceQuery({ move }), 40 * move);
    }""")
    desktop.page.clock.run_for(31_000)
    assert desktop.page.evaluate("writeCount") <= 100
    assert desktop.page.evaluate("location.search") == "?move=749"


def test_a_change_of_language_keeps_the_move(desktop):
    open_review(desktop)
    desktop.page.get_by_role("button", name="Previous move").click()
    expect(desktop.page).to_have_url(re.compile(r"move=\d+"))
    url = desktop.page.url
    desktop.page.get_by_role("button", name="简体中文").click()
    expect(desktop.page.locator("html")).to_have_attribute("lang", "zh-Hans")
    assert desktop.page.url == url
