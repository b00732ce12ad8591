"""Wrong passwords are throttled, and a stranger's cannot lock a player out."""

from functools import partial

import pytest
from werkzeug.security import generate_password_hash

from app.web.account import passwords
from tests.game_client import PASSWORD, GameClient

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def ann(clock, player, monkeypatch):
    cheap_hash = partial(generate_password_hash, method="pbkdf2:sha256:1")
    monkeypatch.setattr(passwords, "generate_password_hash", cheap_hash)
    monkeypatch.setattr(passwords, "_get_dummy_hash", lambda: cheap_hash("dummy"))
    player.create_account("Ann")
    player.post("/logout")
    return player


@pytest.fixture
def create_client(app):
    def create_at_address(address):
        client = GameClient(app)
        client.client.environ_base["REMOTE_ADDR"] = address
        return client

    return create_at_address


def count_allowed_guesses(client, get_name=lambda _index: "Ann"):
    statuses = (
        client.client.post("/login", data={"name": get_name(index), "password": "guess"})
        for index in range(200)
    )
    return next(index for index, response in enumerate(statuses) if response.status_code == 429)


def test_one_address_gets_ten_guesses_at_a_name_and_then_one_a_minute(create_client, clock):
    stranger = create_client("192.0.2.1")
    assert count_allowed_guesses(stranger, lambda index: "a" + " " * index + "NN") == 10
    assert "in 1 minute" in stranger.sign_in("Ann", PASSWORD, 429)["error"]
    page = stranger.client.post("/login", data={"name": "Ann", "password": "guess"})
    assert (page.headers["Retry-After"], 'value="Ann"' in page.text) == ("60", True)
    clock.seconds += 60
    assert count_allowed_guesses(stranger) == 1


def test_one_address_gets_a_hundred_guesses_over_all_names(create_client):
    assert count_allowed_guesses(create_client("192.0.2.1"), str) == 100


def test_many_addresses_get_fewer_guesses_each_and_the_player_still_signs_in(create_client):
    counts = [count_allowed_guesses(create_client(f"192.0.2.{host}")) for host in range(1, 7)]
    assert counts == [10, 10, 10, 3, 3, 3]
    assert create_client("198.51.100.1").sign_in("Ann") == {"name": "Ann"}


def test_a_browser_that_has_signed_in_before_passes_a_stranger_at_its_own_address(ann, other):
    count_allowed_guesses(other)
    count_allowed_guesses(other, str)
    assert ann.sign_in("Ann") == {"name": "Ann"}
    assert count_allowed_guesses(ann) == 10


def test_guesses_at_the_current_password_are_limited(ann):
    ann.sign_in("Ann")
    for expected_status in [403] * 10 + [429]:
        ann.post("/player/password", expected_status, password=PASSWORD, current_password="guess")
