import pytest

from app.clock import now_ms
from app.storage import maintenance
from tests.game_client import GameClient

DAY_SECONDS = 24 * 3600


@pytest.fixture
def link(player, clock):
    return "/c/" + player.post("/challenges", preset="intermediate")["code"]


def list_replay_paths(game_id):
    return [f"/games/{game_id}{suffix}" for suffix in ("", "/frame", ".txt", ".mbf", ".evf")]


def test_every_participant_gets_the_same_board_and_one_attempt(player, other, link, clock):
    player_game, other_game = player.post(link), other.post(link)
    assert (player_game["status"], player_game["ranked"], player_game["grid"]) == (
        "playing",
        True,
        other_game["grid"],
    )
    assert player.post(link)["id"] == player_game["id"]
    clock.seconds += 5
    player.lose_game()
    player.post(link, 409)
    clock.seconds += 5
    other.win_game()
    standings = player.get(link)["standings"]
    assert [(row["outcome"], row["elapsed_ms"], row["you"]) for row in standings] == [
        ("won", 10_000, False),
        ("lost", 5000, True),
    ]
    assert "% of the digs needed to win" in player.get_page(link)


def test_replays_are_hidden_until_the_viewers_own_attempt_ends(player, other, link):
    player.post(link)
    finished_id = player.lose_game()["id"]
    player.post(f"/games/{finished_id}/retry")
    retried_id = player.lose_game()["id"]
    for advance_attempt in (lambda: None, lambda: other.post(link), lambda: other.post("/save")):
        advance_attempt()
        for game_id in (finished_id, retried_id):
            assert {other.client.get(path).status_code for path in list_replay_paths(game_id)} == {
                404
            }
            other.post(f"/games/{game_id}/retry", 404)
        assert finished_id not in other.get_page(link)
    other.post(f"/games/{other.get('/')['saved'][0]['id']}/delete")
    assert {other.client.get(path).status_code for path in list_replay_paths(finished_id)} == {200}


def test_closing_publishes_replays_and_unranks_unfinished_attempts(app, player, other, link, clock):
    player.post(link)
    finished_id = player.win_game()["id"]
    clock.seconds += DAY_SECONDS - 10
    other.post(link)
    clock.seconds += 10
    GameClient(app).get(f"/games/{finished_id}")
    GameClient(app).post(link, 409)
    assert not other.win_game()["ranked"]


@pytest.mark.parametrize("mode", ["classic", "original", "no-guess"])
def test_every_mode_starts_from_an_opening(player, mode):
    code = player.post("/challenges", rows=9, cols=9, mines=26, mode=mode)["code"]
    assert "0" in "".join(player.post(f"/c/{code}")["grid"])


def test_a_board_that_one_dig_clears_is_rejected(player):
    body = player.post("/challenges", 400, rows=1, cols=20, mines=5, mode="no-guess")
    assert "would clear" in body["error"]


def test_a_replay_outlives_the_challenge_that_its_board_came_from(app, player, other, link, clock):
    player.post(link)
    finished_id = player.lose_game()["id"]
    for _ in range(40):
        clock.seconds += DAY_SECONDS
        maintenance.run_cleanup(player.database, now_ms())
    other.post(f"/games/{finished_id}/retry")
    retried_id = other.lose_game()["id"]
    player.post("/player/delete", confirm="yes")
    maintenance.run_cleanup(player.database, now_ms())
    player.get(link, 404)
    assert GameClient(app).get(f"/games/{retried_id}")["status"] == "lost"
