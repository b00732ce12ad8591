import re
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from app.engine import Game, Layout
from app.web.sharing.pictures import render_picture
from tests.game_client import SMALL_BOARD, GameClient
from tests.web.races.helpers import create_race
from tests.web.sharing.helpers import (
    extract_preview,
    extract_shared_urls,
    get_invitation_url,
    has_open_cell,
    load_picture,
)


def test_the_home_page_has_a_default_preview(player):
    preview = extract_preview(player.get_page("/"))
    assert (preview["title"], preview["url"]) == ("Minesweeper", "http://localhost/")
    size = int(preview["image:width"]), int(preview["image:height"])
    assert load_picture(player, preview["image"]).size == size == (1200, 630)


def test_a_review_previews_its_result_and_board(player, other, clock):
    player.post("/player", name='"><b>Ann')
    path = f"/games/{player.win_timed_game(30, clock)['id']}"
    page = other.get_page(f"{path}?move=3")
    preview = extract_preview(page)
    assert preview["title"] == "Won · Intermediate · Classic"
    assert preview["description"] == '"><b>Ann cleared this board in 30.000 s.'
    assert "<b>Ann" not in page
    assert preview["url"] == extract_shared_urls(page)[0] == f"http://localhost{path}"
    assert has_open_cell(load_picture(other, preview["image"]))
    headers = other.client.get(preview["image"]).headers
    assert headers["Cache-Control"] == "private, max-age=300"
    assert "Set-Cookie" not in headers


def test_a_loss_is_shared_as_a_loss(player):
    player.start_game()
    page = player.get_page(f"/games/{player.lose_game()['id']}")
    assert "A player hit a mine" in extract_preview(page)["description"]
    assert len(extract_shared_urls(page)) == 1


def test_urls_follow_the_proxy_headers(make_app):
    player = GameClient(make_app(PROXY_COUNT=1))
    player.import_board(SMALL_BOARD, "dig/0/0")
    game = player.win_game()
    invitation_path = get_invitation_url(player, game).removeprefix("http://localhost")
    headers = {
        "X-Forwarded-Proto": "https",
        "X-Forwarded-Host": "example.org",
        "X-Forwarded-Prefix": "/mines",
    }
    for path in ("/", "/daily", f"/games/{game['id']}", invitation_path):
        page = player.client.get(path, headers=headers).text
        preview = extract_preview(page)
        assert preview["url"] == f"https://example.org/mines{path}"
        for url in (preview["image"], *extract_shared_urls(page)):
            assert url.startswith("https://example.org/mines/")


@pytest.mark.parametrize("is_daily", [True, False])
def test_an_open_race_shows_no_cell_to_anybody(player, other, clock, is_daily):
    code = player.get("/daily")["code"] if is_daily else create_race(player, live="no")[3:]
    path, race_url = f"/c/{code}", f"http://localhost/c/{code}"
    picture_url = extract_preview(other.get_page(path))["image"]
    covered_picture = load_picture(other, picture_url)
    assert not has_open_cell(covered_picture)

    player.post(path)
    clock.seconds += 60
    game = player.win_game()
    review = player.get_page(f"/games/{game['id']}")
    assert extract_preview(review)["image"] == picture_url
    assert extract_shared_urls(review) == [race_url, race_url]
    assert extract_shared_urls(player.get_page("/game")) == [race_url]
    assert extract_shared_urls(player.get_page(path)) == [race_url]
    player.post(f"/games/{game['id']}/retry")
    retried_game = player.win_game()
    assert get_invitation_url(player, retried_game) == race_url
    for client in (player, other):
        assert load_picture(client, picture_url).tobytes() == covered_picture.tobytes()
        client.get(f"/games/{game['id']}.png", 404)
        client.get(f"/games/{retried_game['id']}.png", 404)

    clock.seconds = player.get(path)["closes_at"] // 1000 + 1
    assert has_open_cell(load_picture(other, f"/games/{game['id']}.png"))
    assert other.get(get_invitation_url(player, game))["elapsed_ms"] == 60_000
    assert not has_open_cell(load_picture(other, picture_url))


@pytest.mark.parametrize("path", ["/games/none.png", "/c/none.png", "/beat/none.png"])
def test_an_unknown_picture_is_not_found_and_not_cached(player, path):
    response = player.client.get(path)
    assert (response.status_code, response.headers["Cache-Control"]) == (404, "no-store")


@pytest.mark.parametrize(("rows", "cols"), [(1, 2), (1, 255), (255, 1), (16, 30), (255, 255)])
def test_a_board_of_any_size_fits_in_a_small_picture(rows, cols):
    rng = Random(1)
    marks = ".*" + "".join(rng.choices(".*", (4, 1), k=rows * cols - 2))
    layout = Layout.from_lines([marks[row * cols : (row + 1) * cols] for row in range(rows)])
    data = render_picture(Game(layout.grid, layout.mines.bit_count(), layout, layout.safe), 10**9)
    picture = Image.open(BytesIO(data))
    assert len(data) < 300_000
    inner_picture = Image.new("RGB", picture.size, picture.getpixel((0, 0)))
    inner_picture.paste(picture.crop((20, 20, 1180, 610)), (20, 20))
    assert picture.tobytes() == inner_picture.tobytes()


def test_every_share_text_starts_with_the_site_name(app, player, clock):
    app.config["SITE_NAME"] = "Hill School"
    player.post("/player", name="Ann")
    review_path = f"/games/{player.win_timed_game(30, clock)['id']}"
    for path in (review_path, "/players/Ann", "/daily", create_race(player)):
        names = re.findall(r'data-share="(.*?)(?: · |")', player.get_page(path))
        assert set(names) == {"Hill School"}, path
