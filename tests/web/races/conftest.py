"""Fixtures for a live race, before and after its start."""

import pytest

from tests.game_client import GameClient
from tests.web.races.helpers import create_race, start_race


@pytest.fixture
def owner(app):
    return GameClient(app)


@pytest.fixture
def lobby(owner, player, other, clock):
    link = create_race(owner)
    for participant, name in ((player, "Ann"), (other, "Bo")):
        participant.post(f"{link}/join", name=name)
        clock.seconds += 1
    return link


@pytest.fixture
def race(lobby, owner, player, other, clock):
    return start_race(lobby, owner, clock, player, other)
