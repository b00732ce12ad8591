"""A nickname belongs to one player."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.game_client import JSON_HEADERS, GameClient


@pytest.mark.parametrize("name", ["Ann Lee", "annlee", "ＡＮＮ　ＬＥＥ", "Ann\u200dLee"])
def test_a_taken_nickname_is_rejected_in_any_spelling(player, other, name):
    player.post("/player", name="Ann Lee")
    other.post("/player", name="Bob")
    assert "Another player has" in other.post("/player", 409, name=name)["error"]
    assert other.get("/player")["name"] == "Bob"
    assert player.post("/player", name=name)["name"]


@pytest.mark.parametrize("fields", [{"name": "Anna"}, {"anonymous": "yes"}])
def test_a_nickname_is_free_once_it_is_given_up(player, other, fields):
    player.post("/player", name="Ann")
    player.post("/player", **fields)
    assert other.post("/player", name="Ann") == {"name": "Ann"}


def test_a_merge_keeps_the_nickname_reserved(app, player, other):
    other.post("/player", name="Ann")
    other.post("/recover", key=player.create_recovery_key())
    GameClient(app).post("/player", 409, name="Ann")
    assert player.get("/players/Ann")["you"]


def test_of_concurrent_claims_exactly_one_succeeds(app):
    def claim_name(_index):
        response = app.test_client().post("/player", data={"name": "Ann"}, headers=JSON_HEADERS)
        return response.status_code

    with ThreadPoolExecutor(8) as executor:
        assert sorted(executor.map(claim_name, range(8))) == [200] + [409] * 7


def test_a_name_given_in_a_race_is_offered_while_it_is_free(player, other):
    code = other.post("/challenges", preset="beginner", live="yes")["code"]
    player.post(f"/c/{code}/join")
    assert 'name="name" value=""' in player.get_page("/player")
    player.post(f"/c/{code}/join", name="Ann")
    assert 'name="name" value="Ann"' in player.get_page("/player")
    other.post("/player", name="ann")
    assert 'name="name" value=""' in player.get_page("/player")
