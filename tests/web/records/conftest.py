import pytest


@pytest.fixture
def win_in(clock):
    def win_game(player, seconds):
        clock.seconds += 1
        return player.win_timed_game(seconds, clock)["id"]

    return win_game
