import pytest

from tests.web.matches.helpers import get_rating, get_result, pair_players, play_match, start_match


@pytest.fixture
def link(player, other, clock):
    return f"/matches/{play_match(player, other, clock)}"


def test_a_rematch_starts_once_both_agree(link, player, other, clock):
    for _ in range(2):
        assert other.post(f"{link}/rematch")["rematch_status"] == "offered"
    assert player.get(link)["rematch_status"] == "received"
    assert "Your opponent offers a rematch." in player.get_page("/game")
    code = player.post(f"{link}/rematch")["rematch"]
    assert other.post(f"{link}/rematch")["rematch"] == other.get("/matchmaking")["code"] == code
    start_match(code, clock, player, other)
    player.win_game()
    assert get_rating(other)["games"] == 2
    assert "Score: 2 to 0." in player.get_page("/game")


def test_only_the_player_who_declined_can_offer_again(link, player, other):
    player.post(f"{link}/rematch")
    other.post(f"{link}/decline")
    assert player.get(link)["rematch_status"] == "declined"
    player.post(f"{link}/rematch", 409)
    assert other.post(f"{link}/rematch")["rematch"] is None
    assert player.post(f"{link}/rematch")["rematch"]


@pytest.mark.parametrize("ending", ["withdrawal", "expiry", "queue"])
def test_an_offer_ends(link, player, other, clock, ending):
    player.post(f"{link}/rematch")
    if ending == "expiry":
        clock.seconds += 60
    else:
        player.post("/matchmaking" if ending == "queue" else f"{link}/decline")
    answer = other.post(f"{link}/rematch")
    assert (answer["rematch_status"], answer["rematch"]) == ("offered", None)


def test_nobody_gets_two_matches_at_once(link, player, other, third):
    other.post(f"{link}/rematch")
    pair_players(player, third)
    assert "another match" in player.post(f"{link}/rematch", 409)["error"]
    assert other.get(link)["rematch_status"] == "unavailable"


def test_an_undecided_match_has_no_rematch(code, player):
    assert "not been decided" in player.post(f"/matches/{code}/rematch", 409)["error"]


def test_missing_a_rematch_is_not_rated(link, player, other, clock):
    other.post(f"{link}/rematch")
    code = start_match(player.post(f"{link}/rematch")["rematch"], clock, player)
    player.win_game()
    clock.seconds += 30
    assert get_result(other, code) == ("unrated", "aborted")


def test_the_unfinished_game_of_a_decided_match_is_saved(code, player, other, third, clock):
    game_id = other.get("/game")["id"]
    player.win_game()
    start_match(pair_players(other, third), clock, other)
    assert [game["id"] for game in other.get("/player/data")["saved_games"]] == [game_id]
