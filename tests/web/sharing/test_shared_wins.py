import pytest
from sqlalchemy import update

from app.services.shared_wins import build_win_code
from app.storage import tables
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient, list_winning_moves
from tests.markup import extract_text
from tests.web.races.helpers import create_race, start_race
from tests.web.sharing.helpers import (
    extract_preview,
    extract_shared_urls,
    get_invitation_url,
    has_open_cell,
    load_picture,
)


def finish_in(client, clock, seconds):
    """Make one move at once, and the other winning moves `seconds` later."""
    client.play_moves(list_winning_moves(client.load_stored_game())[:1])
    clock.seconds += seconds
    return client.win_game()


@pytest.fixture
def win(player, clock):
    """Ann's ranked win in 30 s, of which 10 s passed before her second move."""
    player.post("/player", name="Ann")
    player.start_game()
    clock.seconds += 10
    return finish_in(player, clock, 20)


@pytest.fixture
def url(player, win):
    return get_invitation_url(player, win)


def assert_not_found(client, url, win):
    for path in (url, f"{url}.png", f"/games/{win['id']}.png", f"/games/{win['id']}/beat"):
        client.get(path, 404)
    client.post(url, 404)


def test_the_link_shows_the_name_and_time_but_not_the_board(player, other, win, url):
    assert extract_shared_urls(player.get_page("/game")) == [url]
    assert extract_shared_urls(player.get_page(f"/games/{win['id']}"))[1] == url
    assert player.client.get(f"/games/{win['id']}/beat").location == url
    for client in (player, other):
        page = client.get_page(url)
        assert "Ann cleared this board in 30.000 s." in page
        assert "gridcell" not in page
        assert win["id"] not in page + str(client.get(url))
        assert not has_open_cell(load_picture(client, extract_preview(page)["image"]))
    other.get(url.replace("/beat/", "/games/"), 404)


def test_the_invitation_starts_with_the_site_name(app, player, win):
    app.config["SITE_NAME"] = "Hill School"
    expected = "Hill School · Ann cleared this board in 30.000 s. Can you beat 30.000 s?"
    assert player.get(f"/games/{win['id']}/beat")["text"] == expected
    assert f'data-share="{expected}"' in player.get_page("/game")


def test_a_changed_or_truncated_code_is_not_found(other, win, url):
    for wrong_url in (url[:-1], url[:-1] + "g", f"/beat/{win['id']}"):
        assert "no such time to beat" in other.get(wrong_url, 404)["error"]


def test_games_with_one_id_prefix_keep_their_own_links(player, clock, monkeypatch):
    urls = {}
    for seconds, suffix in enumerate(("0000000000", "ZZZZZZZZZZ", "zzzzzzzzzz", "-_-_-_-_-_"), 1):
        game_id = f"aBcDeF{suffix}"
        monkeypatch.setattr("app.services.game_factory.generate_id", lambda value=game_id: value)
        player.import_board(SMALL_BOARD, "dig/0/0")
        assert finish_in(player, clock, seconds)["id"] == game_id
        urls[seconds] = f"/beat/{build_win_code(game_id)}"
    assert [player.get(url)["elapsed_ms"] for url in urls.values()] == [1000, 2000, 3000, 4000]


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (15, "You beat Ann by 5.000 s."),
        (20, "You tied with Ann."),
        (25, "You were 5.000 s slower than Ann."),
    ],
)
def test_the_result_says_who_was_faster(player, other, clock, url, seconds, expected):
    game = other.post(url)
    assert (game["moves"], game["ranked"]) == (1, False)
    assert other.load_stored_game().layout == player.load_stored_game().layout
    finish_in(other, clock, seconds)
    other.show_speed_figures()
    result = extract_text(other.get_page("/game"), "ghost-result", "p")
    assert result.replace(" .", ".") == expected


def test_a_loss_beats_nobody(other, url):
    other.post(url)
    other.lose_game()
    result = extract_text(other.get_page("/game"), "ghost-result", "p")
    assert result == "The time to beat was 30 s."


def test_the_button_asks_before_it_abandons_a_game(other, url):
    game = other.start_game()
    page = other.client.post(url, data={"abandon": ""}).text
    assert "Give up the game in progress?" in page
    assert other.get("/game")["id"] == game["id"]
    assert other.post(url, abandon=game["id"])["id"] != game["id"]


def test_a_win_that_was_helped_retried_or_imported_says_so(player, other, clock):
    def describe_win():
        url = get_invitation_url(player, player.win_game())
        description = extract_preview(other.get_page(url))["description"]
        assert description.partition("s. ")[2] in other.get_page(url).partition("<main")[2]
        return description

    game = player.start_game()
    player.post("/hint")
    assert describe_win().endswith("Unranked: a hint was used.")
    player.post(f"/games/{game['id']}/retry")
    assert describe_win().endswith("Unranked: this board had been played before.")
    player.import_board(SMALL_BOARD, "dig/0/0")
    assert describe_win().endswith("Unranked: it was imported.")


def test_a_win_with_penalties_says_so(player, other, clock):
    path = start_race(create_race(player, penalty=10), player, clock, other)
    other.lose_game()
    game = other.win_game()
    player.post(f"{path}/close")
    assert "includes 10 s for hitting 1 mine" in player.get_page(get_invitation_url(other, game))


@pytest.mark.parametrize(("board", "script"), [("...\n..*\n", "dig/1/2"), ("....*\n", "dig/0/0")])
def test_a_loss_or_a_win_at_the_first_dig_has_no_time_to_beat(player, board, script):
    game = player.import_board(board, script)
    assert extract_shared_urls(player.get_page("/game")) == []
    review_path = f"/games/{game['id']}"
    assert extract_shared_urls(player.get_page(review_path)) == [f"http://localhost{review_path}"]
    player.get(f"{review_path}/beat", 404)
    player.post(f"/beat/{build_win_code(game['id'])}", 404)


def test_a_code_does_not_open_the_board_of_an_open_race(player, other):
    player.post("/daily")
    url = f"/beat/{build_win_code(player.win_game()['id'])}"
    for client in (player, other):
        client.get(url, 404)
        client.post(url, 404)


@pytest.mark.parametrize("table", [tables.players, tables.games], ids=["player", "game"])
def test_hiding_ends_the_link_for_everybody(player, other, database, clock, win, url, table):
    other.post(url)
    with database.write() as connection:
        connection.execute(update(table).values(unlisted=True))
    for client in (player, other):
        assert_not_found(client, url, win)
    assert extract_shared_urls(player.get_page("/game")) == []
    finish_in(other, clock, 1)
    assert "Ann" not in other.get_page("/game")


def test_deleting_the_player_ends_the_link(player, other, win, url):
    player.post("/player/delete", confirm="yes")
    assert_not_found(other, url, win)


def test_a_signed_out_session_is_a_stranger(app, player, clock):
    player.create_account("Ann")
    player.post("/daily")
    path = f"/games/{player.win_game()['id']}/beat"
    player.get(path)
    stale_client = GameClient(app)
    stale_client.client.set_cookie(*player.cookie_header.split("=", 1))
    player.post("/logout")
    for client in (player, stale_client):
        client.get(path, 404)


def test_a_private_site_shows_no_preview(make_app, win, url):
    client = make_app(SITE_PASSWORD="open sesame").test_client()
    for path in (url, f"{url}.png", f"/games/{win['id']}.png", "/preview.png"):
        response = client.get(path)
        assert (response.status_code, "Ann" in response.text) == (401, False)
    assert client.post(url, headers=JSON_HEADERS).status_code == 401


@pytest.mark.parametrize("is_admin", [True, False], ids=["admin", "former-admin"])
def test_an_admin_gets_no_picture_of_an_open_race(player, other, database, is_admin):
    other.create_account("Host")
    with database.write() as connection:
        connection.execute(update(tables.accounts).values(is_admin=is_admin))
    player.post("/daily")
    game_id = player.win_game()["id"]
    other.get(f"/games/{game_id}.png", 404)
    other.post(f"/beat/{build_win_code(game_id)}", 404)
