"""What happens in rooms when a player is renamed, hidden, merged, exported or deleted."""

import pytest
from sqlalchemy import update

from app.clock import now_ms
from app.storage import maintenance, tables
from tests.web.rooms.helpers import create_room, get_player


def test_a_new_nickname_replaces_the_name_in_a_room(room, player, other):
    other.post("/player", name="Robert")
    assert get_player(player.get(room), "Robert")["number"] == 2
    other.post(f"{room}/join", name="Bob")
    assert get_player(player.get(room), "Bob")["number"] == 2
    other.post("/player", name="Rob")
    assert get_player(player.get(room), "Rob")["number"] == 2


def test_a_hidden_players_name_shows_only_to_them(room, database, player, other):
    with database.write() as connection:
        connection.execute(update(tables.players).values(unlisted=True))
    assert player.get(room)["players"][1]["name"] == "Player 2"
    assert other.get(room)["players"][1]["name"] == "Bo"


def test_a_merge_moves_the_room_and_leaves_one_membership(room, player, other):
    player.post("/recover", key=other.create_recovery_key(), merge="yes")
    [member] = player.get(room)["players"]
    assert (member["name"], member["maker"]) == ("Bo", True)
    assert player.post(f"{room}/dig/0/0")["you"] == 2


def test_the_export_has_each_board(room, player, other):
    other.post(f"{room}/moves", moves="dig/0/0 dig/2/1")
    player.post(f"{room}/next", game=player.get(room)["id"])
    other.post(f"{room}/flag/2/1")
    [membership] = other.get("/player/data")["rooms"]["joined"]
    assert membership["name"] == "Bo"
    assert membership["boards"] == [
        {"round": 1, "moves": 2, "opened": 1, "flags": 0, "mines_hit": 1},
        {"round": 2, "moves": 1, "opened": 0, "flags": 1, "mines_hit": 0},
    ]
    assert len(player.get("/player/data")["rooms"]["made"]) == 1


def test_a_deleted_maker_leaves_the_board_without_their_texts(player, other, visitor, monkeypatch):
    path = create_room(player, monkeypatch, title="Ann's", name="Ann", public="yes")
    other.post(f"{path}/join")
    player.post(f"{path}/dig/2/1")
    player.post("/player/delete", confirm="yes")
    room = other.post(f"{path}/dig/0/0")
    assert (room["title"], room["public"], room["lives"]) == (None, False, 2)
    assert "Ann" not in other.get_page(path)
    visitor.post(f"{path}/close", 403)
    assert visitor.post(f"{path}/join")["you"] == 3


def test_an_idle_room_closes_and_is_deleted_later(clock, room, database, player):
    def advance_days(day_count):
        for _ in range(day_count // 3):
            clock.seconds += 3 * 24 * 3600
            maintenance.run_cleanup(database, now_ms())

    advance_days(6)
    player.post(f"{room}/dig/0/0")
    advance_days(6)
    assert not player.get(room)["closed"]
    advance_days(30)
    assert player.get(room)["closed"]
    advance_days(6)
    player.get(room, 404)


@pytest.mark.parametrize("cause", ["deleted maker", "move limit"])
def test_a_guest_can_give_up_a_board_that_would_be_stuck(player, other, monkeypatch, cause):
    path = create_room(player, monkeypatch)
    game_id = other.post(f"{path}/join")["id"]
    other.post(f"{path}/next", 409, game=game_id)
    assert "Give up this board" not in other.get_page(path)
    if cause == "deleted maker":
        player.post("/player/delete", confirm="yes")
    else:
        monkeypatch.setattr("app.engine.GameState.move_limit", 1)
        other.post(f"{path}/dig/0/0", 409)
    assert "Give up this board" in other.get_page(path)
    assert other.post(f"{path}/next", game=game_id)["round"] == 2
