"""What the front page shows of other players, and joining by a short code."""

import pytest

from app.storage.records import leaderboard
from tests.game_client import GameClient
from tests.web.admin.helpers import get_player_id

sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def create_race(client, **fields):
    return client.post("/challenges", **{"preset": "expert", "live": "yes", **fields})


def list_titles(client):
    return [listing["title"] for listing in client.get("/lobby")["open"]]


def hide_player(client):
    player_id = get_player_id(client)
    with client.database.write() as connection:
        leaderboard.set_listed(connection, player_id, None, listed=False)


@sqlite_only
def test_an_empty_server_invites_a_visitor(player):
    expected = {"active": 0, "waiting": 0, "waiting_presets": [], "open": [], "leaders": []}
    assert player.get("/lobby") == expected
    page = player.get_page("/")
    assert all(text in page for text in ("Find an opponent", "First place is still free"))


def test_a_visitor_is_offered_the_preset_on_which_somebody_waits(player, other, clock):
    player.post("/matchmaking", preset="expert")
    assert other.get("/lobby")["waiting_presets"] == ["expert"]
    assert '<option value="expert" selected>' in other.get_page("/")
    other.start_game("beginner")
    assert '<option value="beginner" selected>' in other.get_page("/")


def test_only_what_its_maker_has_listed_is_shown(player, other):
    code = create_race(player, title="<b>Friday")["code"]
    player.post("/rooms", preset="expert", title="Private")
    assert list_titles(other) == []
    other.post(f"/c/{code}/listing", 403, public="yes")
    player.post(f"/c/{code}/listing", public="yes")
    player.post("/rooms", preset="expert", title="Together", public="yes")
    assert list_titles(other) == ["<b>Friday", "Together"]
    assert "&lt;b&gt;Friday" in other.get_page("/")
    assert "Together" in other.client.get("/lobby/events").text
    hide_player(player)
    assert list_titles(other) == []


def test_a_maker_has_one_listing_which_ends_once_nobody_could_catch_up(player, other, clock):
    create_race(other, title="In your own time", live="no", public="yes")
    for title in ("Older", "Newer"):
        clock.seconds += 1
        code = create_race(player, title=title, public="yes")["code"]
    assert list_titles(other) == ["Newer", "In your own time"]
    player.post(f"/c/{code}/start")
    clock.seconds += 180
    assert list_titles(other) == ["Older", "In your own time"]


def test_each_recent_player_counts_once(player, other, clock):
    player.start_game()
    player.post("/rooms", preset="expert")
    clock.seconds += 200
    other.start_game()
    assert other.get("/lobby")["active"] == 2
    clock.seconds += 200
    assert other.get("/lobby")["active"] == 1


def test_the_leaders_are_those_of_the_daily_standings(app, clock):
    for name, seconds in [("Slow", 90), ("Fast", 60), ("Too fast", 0.1), ("Bot", 9), ("Hidden", 9)]:
        client = GameClient(app)
        client.post("/player", name=name)
        client.post("/daily")
        clock.seconds += seconds
        client.win_game()
        if name == "Bot":
            client.post("/player/bot", confirm="yes")
    hide_player(client)
    assert [leader["name"] for leader in client.get("/lobby")["leaders"]] == ["Fast", "Slow"]


@sqlite_only
def test_a_short_code_is_found_however_it_is_typed(player, other):
    race = create_race(player)
    code, short_code = race["code"], race["short_code"]
    assert short_code in player.get_page(f"/c/{code}")
    full_width = "".join(chr(ord(character) + 0xFEE0) for character in code[:6])
    link = f"https://example.com/mines/c/{code}/?following"
    for typed in (short_code, f" {code[:3]}-{code[3:6]} ", full_width, code, link):
        assert other.get("/join", code=typed)["url"] == f"/c/{code}"


def test_a_short_code_leads_to_the_open_round_or_room_and_ends_with_it(player, other):
    race = create_race(player)
    rematch_code = player.post(f"/c/{race['code']}/rematch")["code"]
    assert other.client.get("/join", query_string={"code": race["short_code"]}).location == (
        f"/c/{rematch_code}"
    )
    player.post(f"/c/{rematch_code}/close")
    other.get("/join", 404, code=race["short_code"])
    room_code = player.post("/rooms", preset="expert")["code"]
    assert other.get("/join", code=room_code[:6])["url"] == f"/rooms/{room_code}"


@sqlite_only
def test_guessing_is_throttled_for_each_address(player, other, clock):
    short_code = create_race(player)["short_code"]
    assert "6 letters" in other.get("/join", 400, code="a%_\0")["error"]
    assert 'value="aaaaaa"' in other.get_page("/join?code=aaaaaa", 404)
    for _ in range(59):
        other.get("/join", 404, code="aaaaaa")
    other.get("/join", 429, code=short_code)
    player.client.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    assert player.get("/join", code=short_code)["kind"] == "race"
