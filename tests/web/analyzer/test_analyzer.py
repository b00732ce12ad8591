import html
import re
import subprocess
import sys
from io import BytesIO

from tests.formats.images import SKINS, encode_image, render_screenshot
from tests.game_client import JSON_HEADERS, SMALL_BOARD

SCREENSHOT_ROWS = ["....1000", "..F21000", "...21111", "........", "........"]


def upload_screenshot(player, data, headers=JSON_HEADERS):
    file = BytesIO(data), "board.png"
    return player.client.post("/analyze/screenshot", data={"file": file}, headers=headers)


def get_share_link(page):
    return html.unescape(re.search(r'id="link" readonly value="([^"]*)"', page)[1])


def test_conflicting_numbers_are_reported(player):
    body = player.post("/analyze", 400, position="1.3..1\n1.2...", mines=5)
    assert body["disagreeing"] == [[0, 2], [1, 2]]
    assert "row 1 column 3 and row 2 column 3 cannot hold together" in body["error"]


def test_the_share_link_contains_the_normalized_position(player):
    page = player.client.post("/analyze", data={"position": "3x2x2\n1 F ?\n1 ? ?"}).text
    assert get_share_link(page).endswith("/analyze?mines=2&position=1F.%0A1..")
    assert player.get(get_share_link(page))["probabilities"] == [[None, 0.5, 0.5]] * 2


def test_a_header_overrides_only_the_default_mine_count(player):
    fields = {"position": "3x2x2\n1..\n1..", "mines": 10}
    page = player.client.post("/analyze", data=fields | {"default_mines": 10}).text
    assert 'name="mines" value="2"' in page
    assert "50% chance of a mine" in page
    for default in ({}, {"default_mines": 3}):
        assert "as 2, but it is 10" in player.post("/analyze", 400, **fields, **default)["error"]


def test_a_position_too_large_for_a_query_is_linked_in_the_fragment(player):
    fields = {"position": "\n".join(["." * 70] * 70), "mines": 5}
    assert "/analyze#mines=5&position=" in get_share_link(
        player.client.post("/analyze", data=fields).text
    )


def test_a_replay_frame_opens_in_the_analyzer(player):
    game = player.import_board(SMALL_BOARD, "dig/0/0 dig/0/4 dig/2/3")
    page = player.get_page(f"/analyze?game={game['id']}&move=1")
    assert "\n001..\n002..\n001..</textarea>" in page
    assert 'name="mines" value="2"' in page
    player.get("/analyze", 404, game="none")


def test_a_screenshot_is_recognized_as_a_grid(player):
    assert upload_screenshot(
        player, encode_image(render_screenshot(SCREENSHOT_ROWS, SKINS["dark"]))
    ).json == {
        "grid": SCREENSHOT_ROWS,
        "unsure": [],
    }


def test_a_reading_that_no_layout_fits_fails_and_keeps_its_draft(player):
    rows = ["........", ".16.....", "........", "....2...", "......1.", "........"]
    data = encode_image(render_screenshot(rows, SKINS["light"]))
    response = upload_screenshot(player, data)
    assert response.status_code == 400
    assert "failed: no layout of mines fits" in response.json["error"]
    assert (response.json["grid"], response.json["unsure"]) == (rows, [[1, 1], [1, 2]])
    page = upload_screenshot(player, data, headers={})
    assert page.status_code == 400
    assert "failed: no layout of mines fits" in page.text
    assert "\n".join(rows) + "</textarea>" in page.text
    assert 'data-mines=""' in page.text


def test_a_reading_that_is_mostly_unsure_fails_and_shows_no_odds(player):
    rows = [".?.?.?.?."] * 3 + [".........", ".1.2.1.2.", ".........", ".2.1.2.1."] + ["." * 9] * 2
    data = encode_image(render_screenshot(rows, SKINS["light"]))
    response = upload_screenshot(player, data)
    assert response.status_code == 400
    assert "failed: most of its marks are in doubt" in response.json["error"]
    assert "chance of a mine" not in upload_screenshot(player, data, headers={}).text


def test_an_invalid_or_oversized_screenshot_is_rejected(player):
    assert "not a screenshot" in upload_screenshot(player, b"words").json["error"]
    response = upload_screenshot(player, bytes(10 * 2**20 + 1), headers={})
    assert response.status_code == 400
    assert "up to 10 MB and 25 megapixels" in response.text


def test_a_worker_starts_without_importing_the_image_libraries():
    script = "import sys, app.web; sys.exit(bool({'numpy', 'PIL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
