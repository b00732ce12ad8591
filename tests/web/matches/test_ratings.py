import re

import pytest
from sqlalchemy import select

from app.engine.rating import LOSS, WIN, Rating
from app.storage.tables import matchmaking
from tests.game_client import GameClient
from tests.web.matches.helpers import PRESET, get_rating, get_result, play_match, start_match
from tests.web.races.helpers import create_race, start_race


def test_an_upset_moves_a_rating_further_and_experience_steadies_it():
    strong, weak = Rating(1700, 60, 50), Rating(1500, 60, 50)
    upset_gain = weak.add_result(strong, WIN).mean - weak.mean
    expected_loss = weak.mean - weak.add_result(strong, LOSS).mean
    assert upset_gain / (upset_gain + expected_loss) == pytest.approx(0.75, abs=0.01)
    assert Rating().add_result(strong, WIN).mean - 1500 > 5 * upset_gain


def test_a_rating_gets_a_place_once_it_is_not_provisional(player, other, third, clock):
    player.post("/player", name="Ann")
    code = play_match(player, other, clock)
    for match_count in range(1, 5):
        (row,) = third.get("/leaderboard/ratings")["players"]  # The opponent is anonymous.
        assert (row["place"], row["games"]) == (None, match_count)
        assert player.post(f"/matches/{code}/rematch")["provisional"]
        code = start_match(other.post(f"/matches/{code}/rematch")["rematch"], clock, player, other)
        other.post("/quit")
        player.lose_game()
    assert not player.get(f"/matches/{code}")["provisional"]
    assert third.get("/leaderboard/ratings")["players"][0]["place"] == 1
    assert "Ann" in third.get_page("/leaderboard/ratings")
    assert not third.get("/leaderboard/ratings", preset="expert")["players"]
    player.post("/player/bot", confirm="yes")
    assert not third.get("/leaderboard/ratings")["players"]
    assert third.get("/leaderboard/ratings", bots="yes")["players"]


def test_the_chart_is_private_unless_the_player_shows_their_games(player, other, clock):
    player.post("/player", name="Ann")
    play_match(player, other, clock)
    points = get_rating(player)["rating"]
    expected = [{"games": 0, "rating": 1500}, {"games": 1, "rating": points}]
    assert player.get("/players/Ann")["ratings"][PRESET]["history"] == expected
    public = other.get("/players/Ann")["ratings"][PRESET]
    assert (public["rating"], public["history"]) == (points, None)
    assert "<polyline" not in other.get_page("/players/Ann")
    assert "<polyline" in other.get_page("/player")
    player.post("/player/visibility", show_games="yes")
    assert "<polyline" in other.get_page("/players/Ann")


def test_a_merge_rates_both_histories_as_one(app, player, other, third, clock):
    play_match(player, third, clock)
    play_match(other, GameClient(app), clock)
    single = get_rating(player)
    assert get_rating(other) == single
    other.post("/recover", key=player.create_recovery_key())
    merged = get_rating(player)
    assert merged["games"] == 2
    assert merged["rating"] > single["rating"]
    first, second = player.get("/player/data")["matches"]["played"]
    assert first["rating_after"] == second["rating_before"]


@pytest.mark.parametrize("is_decided", [False, True])
def test_a_merge_cancels_a_match_against_oneself(code, player, other, is_decided):
    if is_decided:
        player.win_game()
        assert get_rating(player)
    other.post("/recover", key=player.create_recovery_key())
    assert get_result(player, code) == ("unrated", "aborted")
    assert get_rating(player) is None


def test_deletion_keeps_only_the_opponents_rows(player, other, clock, database):
    play_match(player, other, clock)
    player.post("/player/delete", confirm="yes")
    with database.read() as connection:
        assert connection.scalars(select(matchmaking.match_sides.c.score)).all() == [LOSS]
        assert len(connection.execute(select(matchmaking.ratings)).all()) == 1
    assert get_rating(other)["rating"] < 1500


def test_the_main_button_after_a_live_race_stays_with_the_race(player, other, clock):
    link = create_race(other)
    player.post(f"{link}/join", name="Ann")
    start_race(link, other, clock, player)
    player.lose_game()
    banner = player.get_page("/game").partition('id="banner"')[2].partition("</section>")[0]
    assert re.findall(r'class="button primary[^"]*" href="([^"]+)"', banner) == [link]
    assert ">Play again</a>" in banner
