"""The stored mistake count of a game whose flags the engine sets."""

from app.storage.games.review_queue import count_game_mistakes
from tests.web.game.test_lives import CORNER, start_game


def test_a_dig_on_an_automatic_flag_is_no_mistake(player, monkeypatch):
    start_game(player, monkeypatch, CORNER, auto_flag="yes")
    game = player.play_moves("dig/1/2 dig/0/2 dig/0/1")
    assert game["status"] == "won"
    assert count_game_mistakes(player.database, game["id"]) == 0
