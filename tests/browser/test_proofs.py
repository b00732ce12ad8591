from playwright.sync_api import expect

# The corner 1 finds the mine, and then another 1 makes a cell safe.
TWO_STEPS = """
    *....*
    ...*..
    ......
    ......
"""


def request_proof(game_page):
    game_page.open_board("dig/3/0", board=TWO_STEPS)
    for text in ("certainly safe", "Look at", "Step 1 of 2"):
        game_page.page.locator("#hint").click()
        expect(game_page.page.locator("#coach")).to_contain_text(text)


def test_the_pages_of_a_proof_turn_with_no_request(desktop):
    request_proof(desktop)
    page, requests = desktop.page, []
    page.on("request", lambda request: requests.append(request.url))
    page.locator("#proof-next").press("Enter")
    expect(page.locator("#proof-place")).to_have_text("Step 2 of 2")
    expect(page.locator("#proof-spoken")).to_contain_text("safe")
    expect(page.locator(".current > .mark-safe")).to_be_visible()
    expect(page.locator("#proof-back")).to_be_focused()
    assert requests == []


def test_a_proof_stays_on_its_page_while_its_mine_is_flagged(desktop):
    request_proof(desktop)
    desktop.page.locator("#proof-next").click()
    desktop.get_cell(1, 3).click(button="right")
    desktop.expect_cell_class(1, 3, "flag")
    expect(desktop.page.locator("#proof-place")).to_have_text("Step 2 of 2")


def test_a_mark_fills_its_cell_unless_it_would_hide_a_flag_or_the_odds(desktop):
    request_proof(desktop)
    whole, corner = (desktop.page.locator(f".current > .{size}") for size in ("whole", "corner"))
    for key in "fo":
        expect(whole).to_be_visible()
        expect(corner).to_be_hidden()
        desktop.get_cell(1, 3).press(key)
        expect(whole).to_be_hidden()
        expect(corner).to_be_visible()
        desktop.get_cell(1, 3).press(key)


def test_the_pages_turn_without_javascript(open_page):
    game_page = open_page(java_script_enabled=False)
    request_proof(game_page)
    game_page.page.locator("#proof-next").click()
    expect(game_page.page.locator("#proof-place")).to_have_text("Step 2 of 2")


def request_hints(game_page, hint_count):
    for _ in range(hint_count):
        with game_page.page.expect_response("**/hint"):
            game_page.page.locator("#hint").click()


def test_the_coach_blames_only_the_wrong_flags_that_remain(desktop):
    desktop.open_board("dig/0/0 flag/1/3 flag/3/3")
    request_hints(desktop, 3)
    coach, crosses = (
        desktop.page.locator("#coach"),
        desktop.page.locator('.whole[href="#sign-wrong"]'),
    )
    expect(crosses).to_have_count(2)
    desktop.get_cell(1, 3).click(button="right")
    expect(coach).to_contain_text("The flag at row 4, column 4 is wrong.")
    expect(crosses).to_have_attribute("data-cell", "c3-3")
    desktop.get_cell(3, 3).click(button="right")
    expect(crosses).to_have_count(0)
    expect(coach).not_to_contain_text("wrong")
    expect(coach).to_contain_text("is safe")


def test_the_count_of_wrong_flags_is_updated_without_advancing_the_hint(desktop):
    desktop.open_board("dig/0/0 flag/1/3 flag/3/3")
    request_hints(desktop, 1)
    desktop.get_cell(1, 3).click(button="right")
    expect(desktop.page.locator("#coach")).to_contain_text(
        "There is a cell that is certainly safe. 1 of your flags is wrong."
    )


def test_a_hint_is_not_repeated_after_a_queued_dig(desktop):
    desktop.open_board("dig/0/0 flag/1/3")
    request_hints(desktop, 3)
    release = desktop.hold_request("**/flag/1/3")
    desktop.get_cell(1, 3).click(button="right")
    desktop.get_cell(3, 3).click()
    release()
    desktop.expect_cell_class(3, 3, "n2")
    desktop.get_cell(0, 3).click(button="right")
    desktop.expect_cell_class(0, 3, "flag")
    expect(desktop.page.locator("#coach")).to_have_count(0)


def test_removing_a_wrong_flag_clears_the_blame_without_javascript(open_page):
    game_page = open_page(java_script_enabled=False)
    game_page.open_board("dig/0/0 flag/1/3")
    for text in ("certainly safe", "Look at", "The flag at row 2, column 4 is wrong."):
        game_page.page.locator("#hint").click()
        expect(game_page.page.locator("#coach")).to_contain_text(text)
    game_page.page.get_by_label("Flag", exact=True).check(force=True)
    game_page.get_cell(1, 3).click()
    game_page.expect_cell_class(1, 3, "covered")
    expect(game_page.page.locator("#coach, .mark-wrong")).to_have_count(0)
