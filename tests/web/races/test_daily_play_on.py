"""Playing on after losing the daily board."""

import re


def lose_daily(player):
    opening = player.post("/daily")
    return opening, player.lose_game()


def test_a_lost_daily_hides_the_other_mines_and_offers_to_play_on(player, clock):
    lose_daily(player)
    page = player.get_page("/game")
    assert 'class="exploded"' in page
    assert 'class="mine"' not in page
    assert 'class="primary" id="play-on"' in page
    assert "Your streak holds." in page


def test_playing_on_changes_neither_the_result_nor_the_streak(player, clock):
    opening, lost_game = lose_daily(player)
    before = player.get("/daily")
    move_count = re.search(r'id="play-on" name="at" value="(\d+)"', player.get_page("/daily"))[1]
    game = player.post(f"/games/{lost_game['id']}/retry", at=move_count)
    assert (game["grid"], game["ranked"]) == (opening["grid"], False)
    assert 'id="play-on"' not in player.get_page("/daily")
    assert player.win_game()["status"] == "won"
    after = player.get("/daily")
    assert (after["standings"], after["streak"]) == (before["standings"], 1)


def test_the_daily_page_plays_on_from_the_latest_loss(player, clock):
    _opening, lost_game = lose_daily(player)
    player.post(f"/games/{lost_game['id']}/retry", at=lost_game["moves"] - 1)
    retry_id = player.lose_game()["id"]
    assert f'action="/games/{retry_id}/retry"' in player.get_page("/daily")


def test_a_loss_after_the_day_has_ended_promises_no_streak(player, clock):
    player.post("/daily")
    clock.seconds += 24 * 3600
    player.lose_game()
    assert "Your streak holds." not in player.get_page("/game")


def test_the_streak_note_ends_with_the_streak(player, clock):
    lose_daily(player)
    clock.seconds += 24 * 3600
    assert "Your streak holds." in player.get_page("/game")
    clock.seconds += 24 * 3600
    assert player.get("/daily")["streak"] == 0
    assert "Your streak holds." not in player.get_page("/game")
