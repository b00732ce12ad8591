"""The tournament mode, in which only the cell of the first dig is safe."""

import io
from collections import Counter
from random import Random

from app.engine import Setup
from app.engine.layout import generate_tournament_layout
from tests.game_client import JSON_HEADERS


def test_every_layout_without_a_mine_on_the_first_dig_is_equally_likely():
    setup, rng = Setup(3, 3, 2), Random(1)
    counts = Counter(generate_tournament_layout(setup, rng, (1, 1)).mines for _ in range(5600))
    assert len(counts) == 28  # 2 of 8 cells
    assert not any(mines & setup.grid.get_mask(1, 1) for mines in counts)
    assert 150 < min(counts.values()) < max(counts.values()) < 250


def test_results_have_their_own_statistics_history_and_leaderboard(player, clock):
    player.post("/player", name="Ann")
    game_ids = {
        mode: player.win_timed_game(seconds, clock, mode)["id"]
        for mode, seconds in (("classic", 50), ("tournament", 60))
    }
    groups = player.get("/stats")["groups"]
    assert {group["mode"]: group["wins"] for group in groups} == {"classic": 1, "tournament": 1}
    for mode, game_id in game_ids.items():
        entries = player.get("/leaderboard", preset="intermediate", mode=mode)["all_time"]
        assert [entry["game_id"] for entry in entries] == [game_id]
        assert [game["id"] for game in player.get("/history", mode=mode)["games"]] == [game_id]
    assert {best["mode"] for best in player.get("/players/Ann")["best_times"]} == set(game_ids)
    for path in ("/", "/stats", "/history", "/leaderboard", "/players/Ann"):
        assert "Tournament" in player.get_page(path)


def test_the_mode_survives_a_save_a_retry_a_restart_and_an_export(player):
    game_id = player.start_game("expert", "tournament")["id"]
    player.post("/save")
    assert player.post(f"/games/{game_id}/resume")["mode"] == "tournament"
    player.lose_game()
    retry = player.post(f"/games/{game_id}/retry")
    assert (retry["mode"], retry["moves"]) == ("tournament", 1)
    restarted = player.post("/restart")
    assert (restarted["mode"], restarted["status"]) == ("tournament", "ready")
    file = io.BytesIO(player.client.get(f"/games/{game_id}.evf").data), "game.evf"
    imported = player.client.post("/import", data={"file": file}, headers=JSON_HEADERS).json
    assert imported["mode"] == "tournament"


def test_the_review_does_not_count_the_first_dig_as_a_guess(player):
    game_id = player.start_game("expert", "tournament")["id"]
    player.lose_game()
    assert [entry["move"] for entry in player.get(f"/games/{game_id}")["review"]] == [1]


def test_the_hint_for_the_first_dig_is_a_corner(player):
    player.post("/new", preset="expert", mode="tournament")
    assert player.post("/hint", step=3)["hint"]["steps"][0]["safe"] == [[0, 0]]


def test_a_race_and_a_room_start_from_an_opening(player):
    fields = {"rows": 9, "cols": 9, "mines": 26, "mode": "tournament"}
    attempt = player.post(f"/c/{player.post('/challenges', **fields)['code']}")
    room = player.get(f"/rooms/{player.post('/rooms', **fields)['code']}")
    for game in (attempt, room):
        assert (game["mode"], game["grid"][4][4]) == ("tournament", "0")
