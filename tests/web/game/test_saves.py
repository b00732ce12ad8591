import pytest

from app.services import saves
from tests.game_client import SMALL_BOARD


def list_saved_ids(player):
    return [game["id"] for game in player.get("/")["saved"]]


def test_a_saved_game_is_listed_and_resumes_with_its_state(player, clock):
    game = player.start_game()
    clock.seconds += 3
    player.post("/save")
    player.get("/game", 404)
    assert f"/games/{game['id']}/resume" in player.get_page("/")
    clock.seconds += 9000
    resumed = player.post(f"/games/{game['id']}/resume")
    assert (resumed["grid"], resumed["status"]) == (game["grid"], "playing")
    assert (resumed["elapsed_ms"], resumed["ranked"]) == (3000, False)


def test_a_lost_game_cannot_be_resumed_from_its_save(player):
    game = player.start_game()
    player.post("/save")
    player.post(f"/games/{game['id']}/resume")
    player.lose_game()
    player.post("/save", 409)
    player.post(f"/games/{game['id']}/resume", 404)


def test_resuming_saves_the_game_in_progress(player):
    first = player.start_game()
    player.post("/save")
    second = player.start_game()
    player.post(f"/games/{first['id']}/resume")
    assert list_saved_ids(player) == [second["id"]]


def test_only_the_owner_can_resume_or_delete_a_saved_game(player, other):
    game = player.start_game()
    player.post("/save")
    other.post(f"/games/{game['id']}/resume", 404)
    other.post(f"/games/{game['id']}/delete", 404)
    assert player.post(f"/games/{game['id']}/delete")["saved"] == []
    assert player.get("/history")["games"][0]["outcome"] == "abandoned"


def test_saving_over_the_limit_is_rejected_and_keeps_the_current_game(player, monkeypatch):
    monkeypatch.setattr(saves, "MAX_SAVED_GAMES", 1)
    player.start_game()
    player.post("/save")
    player.start_game()
    assert "You can keep 1" in player.post("/save", 409)["error"]
    assert player.get("/game")["ranked"]


def test_a_long_game_keeps_every_move_through_saving_and_retrying(player):
    flag_moves = [f"flag/{index % 3}/4" for index in range(600)]
    game = player.import_board(SMALL_BOARD, flag_moves)
    player.post("/save")
    player.import_board(SMALL_BOARD, ["flag/0/0"] * 600)
    player.post(f"/games/{game['id']}/resume")
    player.play_moves([*flag_moves, "dig/0/3"])
    retried = player.post(f"/games/{game['id']}/retry", at=1200)
    player.play_moves([*flag_moves, "dig/2/3"])
    log = player.get(f"/games/{retried['id']}")["log"]
    assert [f"{action}/{x}/{y}" for action, x, y, _ in log] == [*flag_moves * 3, "dig/2/3"]


@pytest.mark.parametrize("action", ["resume", "delete", "restore"])
def test_actions_on_a_finished_saved_game_report_that_it_ended(player, other, action):
    game_id = player.start_game()["id"]
    player.post("/save")
    player.post(f"/games/{game_id}/resume")
    player.lose_game()
    path = f"/games/{game_id}/{action}"
    assert player.post(path, 404)["error"] == "That game has ended. It is in your history."
    assert other.post(path, 404)["error"] == "That game is not among your saved games."


def test_the_home_page_reports_the_status_of_a_game_that_left_the_session(player, other):
    game_id = player.start_game()["id"]
    other.post("/recover", key=player.create_recovery_key())
    path = f"/?left={game_id}"
    player.post("/save")
    assert "That game has been saved for later." in player.get_page(path)
    other.post(f"/games/{game_id}/resume")
    assert "That game is now open on another device" in player.get_page(path)
    other.lose_game()
    assert "That game has ended." in player.get_page(path)


def test_a_game_saved_by_a_sign_out_is_reported_as_no_longer_open(player, other):
    other.post("/recover", key=player.create_recovery_key())
    game_id = other.start_game()["id"]
    player.post("/player/recovery")
    assert list_saved_ids(player) == [game_id]
    assert "That game is no longer open in this browser." in other.get_page(f"/?left={game_id}")
