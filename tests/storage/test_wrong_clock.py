"""A wrong system clock causes no data loss."""

import pytest

from app.clock import now_ms
from app.storage import maintenance
from tests.game_client import GameClient

YEAR_SECONDS = 365 * 24 * 3600


@pytest.mark.parametrize("has_earlier_cleanup", [True, False])
@pytest.mark.parametrize(
    "skew_seconds", [2 * YEAR_SECONDS, -2 * YEAR_SECONDS], ids=["ahead", "behind"]
)
def test_a_start_with_a_wrong_clock_keeps_everything(
    app, player, database, clock, skew_seconds, has_earlier_cleanup
):
    player.post("/player", name="first")
    player.win_timed_game(30, clock)
    code = player.post("/challenges", preset="expert")["code"]
    player.start_game()
    player.post("/save")
    game = player.start_game()
    if has_earlier_cleanup:
        maintenance.run_cleanup(database, now_ms())
    clock.seconds += skew_seconds
    new_player = GameClient(app)
    new_player.start_game()
    for _ in range(3):
        maintenance.run_cleanup(database, now_ms())
    assert player.post("/chord/4/4")["id"] == game["id"]
    clock.seconds -= skew_seconds
    maintenance.run_cleanup(database, now_ms())
    assert player.get("/game")["id"] == game["id"]
    assert len(player.get("/")["saved"]) == 1
    assert len(player.get("/leaderboard", preset="intermediate")["this_week"]) == 1
    player.get(f"/c/{code}")
    new_player.get("/game")
