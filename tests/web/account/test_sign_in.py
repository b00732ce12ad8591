"""Passwords, signing in and signing out."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.clock import DAY_MS, now_ms
from app.storage import maintenance
from app.storage.accounts import credentials, players
from tests.game_client import JSON_HEADERS, PASSWORD, SMALL_BOARD, GameClient
from tests.web.admin.helpers import create_admin

NEW_PASSWORD = "battery staple"
TOKEN = "t" * 32
sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def ann(player):
    player.create_account("Ann")
    return player


def count_games(client):
    return len(client.get("/history")["games"])


def finish_game(client):
    client.import_board(SMALL_BOARD, "dig/0/0 dig/2/3")


def copy_browser(app, client):
    copy = GameClient(app)
    copy.client.set_cookie(app.config["SESSION_COOKIE_NAME"], client.cookie)
    return copy


def test_signing_in_brings_the_history_and_merges_the_visitors_games(ann, other):
    finish_game(ann)
    finish_game(other)
    other.import_board(SMALL_BOARD, "dig/0/0")
    assert other.sign_in(" ＡNN ") == {"name": "Ann"}
    assert count_games(other) == count_games(ann) == 2
    assert other.get("/game")["status"] == "playing"


@sqlite_only
@pytest.mark.parametrize(
    ("name", "password"),
    [("Ann", "wrong password"), ("Ann", ""), ("Ann", f"{PASSWORD} "), ("Bob", ""), ("\0", "x")],
)
def test_wrong_credentials_get_one_message_and_create_no_player(ann, other, app, name, password):
    GameClient(app).post("/player", name="Bob")
    assert other.sign_in(name, password, 403) == {"error": "The nickname or the password is wrong."}
    assert other.client.get_cookie(app.config["SESSION_COOKIE_NAME"]) is None


@sqlite_only
def test_a_password_needs_a_nickname_and_eight_characters(player):
    assert "needs a nickname" in player.post("/player/password", 409, password=PASSWORD)["error"]
    player.post("/player", name="Ann")
    for password in ("", "1234567", "x" * 257):
        assert "8 to 256" in player.post("/player/password", 400, password=password)["error"]
    assert not player.get("/player")["has_password"]
    player.post("/player/password", password="12345678")
    assert player.get("/player")["has_password"]
    player.post("/player", 409, anonymous="yes")


@sqlite_only
def test_a_password_matches_however_its_accents_are_composed(player, other):
    player.create_account("Ann", "caf\u00e9 au lait")
    assert other.sign_in("Ann", "cafe\u0301 au lait") == {"name": "Ann"}


@pytest.mark.parametrize("route", ["/login", "/recover", "/player/password"])
def test_the_old_cookie_is_invalidated_and_a_long_game_survives(app, ann, route):
    key = ann.create_recovery_key()
    ann.start_game("expert")
    ann.play_moves([f"flag/{x}/{y}" for x, y in [find_covered_cell(ann)] * 300])
    copy = copy_browser(app, ann)
    ann.post(route, name="Ann", password=PASSWORD, current_password=PASSWORD, key=key)
    assert copy.get("/player")["name"] is None
    game_id = ann.lose_game()["id"]
    assert len(ann.get(f"/games/{game_id}")["log"]) == 302


def find_covered_cell(client):
    game = client.load_stored_game()
    return game.grid.list_cells(game.required_layout.mines)[0]


@pytest.mark.parametrize("route", ["/login", "/player/password"])
@pytest.mark.parametrize("is_concurrent", [False, True])
def test_a_double_click_keeps_the_game_whichever_response_arrives(
    app, ann, clock, route, is_concurrent
):
    ann.post("/player/password", password=PASSWORD, current_password=PASSWORD)
    game_id = ann.import_board(SMALL_BOARD, "dig/0/0")["id"]
    password = PASSWORD if route == "/login" else NEW_PASSWORD
    fields = {"name": "Ann", "password": password, "current_password": PASSWORD, "token": TOKEN}
    clients = [copy_browser(app, ann), copy_browser(app, ann)]
    with ThreadPoolExecutor(2 if is_concurrent else 1) as executor:
        list(executor.map(lambda client: client.post(route, **fields), clients))
    assert [client.get("/game")["id"] for client in clients] == [game_id, game_id]


def test_changing_the_password_needs_the_old_one_and_signs_out_other_devices(app, ann, other):
    other.sign_in("Ann")
    game_id = other.import_board(SMALL_BOARD, "dig/0/0")["id"]
    ann.post("/player/password", 403, password=NEW_PASSWORD)
    ann.post("/player/password", 403, password=NEW_PASSWORD, current_password="not the one")
    ann.post("/player/password", password=NEW_PASSWORD, current_password=PASSWORD)
    assert other.get("/player")["name"] is None
    other.sign_in("Ann", PASSWORD, 403)
    other.sign_in("Ann", NEW_PASSWORD)
    assert [game["id"] for game in other.get("/player/data")["saved_games"]] == [game_id]


@sqlite_only
def test_the_recovery_link_resets_the_password_once_and_only_just_after_its_use(clock, ann, other):
    key = ann.create_recovery_key()
    other.post("/recover", key=key)
    clock.seconds += 15 * 60
    other.post("/player/password", 403, password=NEW_PASSWORD)
    assert "Reset my password" in other.get_page(f"/recover?key={key}")
    other.post("/recover", key=key)
    other.post("/player/password", password=NEW_PASSWORD)
    other.post("/player/password", 403, password="a third password")
    ann.sign_in("Ann", NEW_PASSWORD)


@sqlite_only
@pytest.mark.parametrize("route", ["/player", "/player/recovery", "/player/delete", "/player/bot"])
def test_a_session_that_was_left_open_cannot_take_over_or_destroy_the_account(clock, ann, route):
    clock.seconds += 15 * 60
    assert ann.get_page("/player").count('name="current_password"') == 5
    fields = {"confirm": "yes", "name": "Anna"}
    ann.post(route, 403, **fields)
    ann.post(route, 403, **fields, current_password="not the one")
    ann.post(route, **fields, current_password=PASSWORD)


@pytest.mark.parametrize("route", ["/login", "/recover"])
def test_a_player_with_a_password_is_never_merged(ann, other, route):
    other.create_account("Bob")
    finish_game(other)
    game_id = other.import_board(SMALL_BOARD, "dig/0/0")["id"]
    other.post(route, name="Ann", password=PASSWORD, key=ann.create_recovery_key(), merge="yes")
    assert (other.get("/player")["name"], count_games(other)) == ("Ann", 0)
    other.sign_in("Bob")
    assert count_games(other) == 1
    assert [game["id"] for game in other.get("/player/data")["saved_games"]] == [game_id]


@sqlite_only
def test_merge_no_leaves_the_games_with_their_recovery_link(ann, other):
    finish_game(other)
    key = other.create_recovery_key()
    other.sign_in("Ann", merge="no")
    assert count_games(other) == 0
    other.post("/recover", key=key)
    assert count_games(other) == 1


@sqlite_only
@pytest.mark.parametrize("route", ["/login", "/recover"])
@pytest.mark.parametrize(
    ("action", "expected_warning"), [("hide", "is hidden too"), ("bot", "becomes one too")]
)
def test_a_hidden_or_bot_visitor_need_not_be_merged(
    app, ann, other, route, action, expected_warning
):
    key = ann.create_recovery_key()
    other.post("/player", name="Rude")
    create_admin(app, "Host").post(f"/admin/players/Rude/{action}")
    page = other.get_page(f"{route}?key={key}")
    assert expected_warning in page
    assert 'name="merge" value="no"' in page
    other.post(route, name="Ann", password=PASSWORD, key=key, merge="no")
    assert other.get("/player")["name"] == "Ann"
    assert not GameClient(app).get("/players/Ann")["bot"]


@sqlite_only
def test_a_mandatory_merge_reports_the_replaced_nickname(ann, other):
    other.post("/player", name="Bob")
    fields = {"key": ann.create_recovery_key(), "merge": "no"}
    assert other.client.post("/recover", data=fields).location == "/player?done=renamed"


def test_a_visitors_earlier_attempt_does_not_replace_the_accounts_result(clock, ann, other):
    other.post("/daily")
    other.lose_game()
    clock.seconds += 60
    ann.post("/daily")
    clock.seconds += 60
    ann.win_game()
    other.sign_in("Ann")
    assert [(row["place"], row["outcome"]) for row in ann.get("/daily")["standings"]] == [
        (1, "won")
    ]
    assert count_games(ann) == 2


def test_the_link_and_devices_of_a_merged_visitor_do_not_lead_into_the_account(app, ann, other):
    key = other.create_recovery_key()
    second_device = GameClient(app)
    second_device.post("/recover", key=key)
    other.sign_in("Ann")
    assert second_device.get("/player")["name"] is None
    second_device.post("/recover", 404, key=key)


def test_signing_out_saves_the_game_and_invalidates_the_cookie(app, ann):
    game_id = ann.start_game()["id"]
    copy = copy_browser(app, ann)
    assert "Save it and sign out" in ann.client.post("/logout", data={"abandon": ""}).text
    assert ann.post("/logout") == ann.post("/logout") == {"name": None}
    assert copy.get("/player")["name"] is ann.get("/player")["name"] is None
    ann.sign_in("Ann")
    assert [game["id"] for game in ann.get("/player/data")["saved_games"]] == [game_id]


@sqlite_only
def test_signing_out_needs_a_password_or_a_recovery_key(player):
    player.post("/player", name="Ann")
    assert "Set a password" in player.post("/logout", 409)["error"]
    player.create_recovery_key()
    assert player.post("/logout") == {"name": None}


def test_the_cleanup_keeps_an_account_that_has_no_session_and_no_game(ann, database):
    ann.post("/logout")
    maintenance.run_cleanup(database, now_ms() + DAY_MS)
    assert ann.sign_in("Ann") == {"name": "Ann"}


@sqlite_only
def test_no_response_has_the_hash_or_the_password_or_may_be_stored(ann, database):
    with database.read() as connection:
        player_id = players.find_name_owner(connection, "Ann")
        password_hash = credentials.find_password_hash(connection, player_id)
    assert password_hash.startswith("scrypt:")
    fields = {"name": "Ann", "password": NEW_PASSWORD, "current_password": NEW_PASSWORD}
    responses = [ann.client.post(path, data=fields) for path in ("/login", "/player/password")]
    for path in ("/player", "/player/data", "/players/Ann"):
        responses += [ann.client.get(path), ann.client.get(path, headers=JSON_HEADERS)]
    for response in responses:
        assert password_hash.rpartition("$")[2] not in response.text
        assert NEW_PASSWORD not in response.text
        assert response.headers["Cache-Control"] == "no-store"


def test_deleting_an_account_frees_its_name_and_ends_its_password(ann, other):
    ann.post("/player/delete", confirm="yes")
    other.post("/player", name="Ann")
    ann.sign_in("Ann", expected_status=403)
