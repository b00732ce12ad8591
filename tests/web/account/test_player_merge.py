"""Merging players through a recovery link, and signing out devices by replacing the link."""

from io import BytesIO

import pytest

from tests.boards import parse_layout
from tests.formats.recordings import build_avf
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient


def merge_player(device, into):
    device.post("/recover", key=into.create_recovery_key())


@pytest.fixture
def both_attempting(player, other, clock):
    for game_client in (player, other):
        clock.seconds += 1
        game_client.post("/daily")


@pytest.mark.usefixtures("both_attempting")
def test_a_merge_unranks_the_second_attempt(player, other, clock):
    player.lose_game()
    clock.seconds += 30
    won = other.win_game()
    merge_player(other, into=player)
    assert [(game["outcome"], game["ranked"]) for game in player.get("/history")["games"]] == [
        ("won", False),
        ("lost", True),
    ]
    assert not player.get(f"/games/{won['id']}")["ranked"]
    assert not other.get("/game")["ranked"]
    assert player.get("/stats")["groups"][0]["best_ms"] is None
    assert [row["outcome"] for row in player.get("/daily")["standings"]] == ["lost"]


@pytest.mark.usefixtures("both_attempting")
@pytest.mark.parametrize("merge_index", [0, 1, 2])
def test_a_merge_unranks_both_attempts_if_they_overlap(player, other, clock, merge_index):
    steps = [other.lose_game, player.win_game]
    steps.insert(merge_index, lambda: merge_player(other, into=player))
    for step in steps:
        clock.seconds += 5
        step()
    assert {game["unranked_because"] for game in player.get("/history")["games"]} == {
        "two-attempts"
    }


def test_a_recovery_link_warns_of_an_attempt_in_progress(player, other):
    key = player.create_recovery_key()
    assert "one attempt" not in other.get_page(f"/recover?key={key}")
    other.post("/daily")
    assert "Finish your one attempt first" in other.get_page(f"/recover?key={key}")


def test_a_merge_reports_which_nickname_is_replaced(player, other):
    player.post("/player", name="home")
    other.post("/player", name="away")
    key = player.create_recovery_key()
    assert "<bdi>away</bdi>, gives way to <bdi>home</bdi>" in other.get_page(f"/recover?key={key}")
    page = other.client.post("/recover", data={"key": key}, follow_redirects=True).text
    assert "replaces the one that this device had" in page


def test_replacing_a_link_signs_out_the_other_devices_and_saves_their_games(app, player):
    player.import_board(SMALL_BOARD, "dig/0/3")
    device = GameClient(app)
    merge_player(device, into=player)
    game = device.import_board(SMALL_BOARD, ["dig/0/0", *["flag/0/4"] * 300])
    player.post("/player/recovery")
    assert device.get("/history")["games"] == []
    assert "no longer signed in" in device.get_page("/")
    assert "no longer signed in" not in GameClient(app).get_page("/")
    assert player.post(f"/games/{game['id']}/resume")["moves"] == 301
    assert len(player.get(f"/games/{player.lose_game()['id']}")["log"]) == 302


def import_replay(client, board):
    upload = BytesIO(build_avf(parse_layout(board), "dig/0/0 dig/2/2")), "game.avf"
    return client.client.post("/import", data={"file": upload}, headers=JSON_HEADERS).json["id"]


def test_two_games_with_one_layout_time_and_result_are_both_stored(player):
    layout = parse_layout("*" + "." * 9)
    for column in (2, 3):
        upload = BytesIO(build_avf(layout, f"flag/0/0 dig/0/{column}")), "game.avf"
        player.client.post("/import", data={"file": upload})
    assert len(player.get("/history")["games"]) == 2


def test_a_replay_is_stored_once_across_a_merge(player, other):
    boards = [".....*. ....... ..*...*", "....*.. ....... ..*...*"]  # lost in the same time
    ids = [import_replay(player, boards[0]), import_replay(other, boards[1])]
    import_replay(other, boards[0])
    merge_player(other, into=player)
    assert [import_replay(other, board) for board in boards] == ids
    assert sorted(game["id"] for game in player.get("/history")["games"]) == sorted(ids)
