"""Creating, joining, leaving and managing a room."""

import pytest

from app.clock import now_ms
from app.storage.rooms import listing
from tests.game_client import GameClient
from tests.web.rooms.helpers import create_room, get_player


def list_names(room):
    return [player["name"] for player in room["players"]]


def list_public_counts(database):
    with database.read() as connection:
        return [room.player_count for room in listing.list_public_rooms(connection, now_ms(), 10)]


def test_a_double_click_makes_one_room(app, player):
    fields = {"preset": "beginner", "token": "t" * 32}
    code = player.post("/rooms", **fields)["code"]
    assert GameClient(app).post("/rooms", **fields)["code"] == code
    assert [room["code"] for room in player.get("/rooms")["rooms"]] == [code]


@pytest.mark.parametrize("fields", [{"lives": 0}, {"lives": 10}, {"title": "x" * 61}])
def test_invalid_options_show_the_form_again(player, fields):
    response = player.client.post("/rooms", data={"preset": "beginner", "name": "Ann", **fields})
    assert response.status_code == 400
    assert 'value="Ann"' in response.text
    assert player.get("/rooms")["rooms"] == []


def test_a_visitor_watches_and_then_joins_late(room, player, visitor):
    grid = player.post(f"{room}/dig/0/0")["grid"]
    watched = visitor.get(room)
    assert (watched["grid"], watched["you"]) == (grid, None)
    for path in ("dig/2/0", "ping/1/1", "pointer", "close", "listing", "remove"):
        visitor.post(f"{room}/{path}", 403)
    visitor.post(f"{room}/join", 409, name=" b O")
    for _ in range(2):
        joined = visitor.post(f"{room}/join", name="<b>Cy</b>")
    assert (list_names(joined), joined["you"]) == (["Player 1", "Bo", "<b>Cy</b>"], 3)
    assert "<b>Cy" not in player.get_page(room)
    visitor.post("/rooms/missing/join", 404)


def test_a_full_room_gives_the_seat_of_an_absent_guest(clock, app, room, player, other, visitor):
    other.post(f"{room}/dig/0/0")
    clock.seconds += 1
    for _ in range(14):
        GameClient(app).post(f"{room}/join")
    assert "full" in visitor.post(f"{room}/join", 409)["error"]
    clock.seconds += 121
    players = visitor.post(f"{room}/join", name="Cy")
    assert (get_player(players, "Cy")["colour"], get_player(players, "Bo")["opened"]) == (2, 1)
    other.post(f"{room}/dig/2/0", 403)
    assert get_player(player.post(f"{room}/dig/2/0"), "Player 1")["opened"] == 1
    assert other.post(f"{room}/join")["you"] == 2


def test_a_guest_leaves_and_returns_but_a_removed_one_cannot(room, player, other):
    other.post(f"{room}/dig/0/0")
    assert other.post(f"{room}/leave")["you"] is None
    assert get_player(other.post(f"{room}/join"), "Bo")["opened"] == 1
    other.post(f"{room}/remove", 403, number=1)
    player.post(f"{room}/remove", 400, number=1)
    assert list_names(player.post(f"{room}/remove", number=2)) == ["Player 1", "Player 2"]
    other.post(f"{room}/leave")
    for path in ("join", "dig/2/0", "ping/1/1"):
        assert "removed" in other.post(f"{room}/{path}", 403)["error"]


def test_a_closed_room_takes_no_move_and_shows_its_replay(room, player, other, visitor):
    other.post(f"{room}/close", 403)
    assert player.post(f"{room}/close")["closed"]
    other.post(f"{room}/dig/0/0", 409)
    visitor.post(f"{room}/join", 409)
    assert "This room has closed." in other.get_page(room)
    assert "Abandoned" in other.get_page(f"{room}/replays/1")


def test_only_a_public_room_with_someone_in_it_is_listed(clock, database, player, monkeypatch):
    create_room(player, monkeypatch)
    path = create_room(player, monkeypatch, public="yes")
    assert list_public_counts(database) == [1]
    clock.seconds += 121
    assert list_public_counts(database) == []
    player.post(f"{path}/pointer")
    assert list_public_counts(database) == [1]
    player.post(f"{path}/listing", public="no")
    assert list_public_counts(database) == []


def test_a_room_has_a_qr_code_and_a_preview(room, visitor):
    assert visitor.client.get(f"{room}.svg").mimetype == "image/svg+xml"
    assert f'property="og:image" content="http://localhost{room}.png"' in visitor.get_page(room)
    assert visitor.client.get(f"{room}.png").mimetype == "image/png"
