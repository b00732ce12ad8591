"""Fixtures for a match that both players have started."""

import pytest

from app.solver.computer import play
from tests.game_client import GameClient
from tests.web.matches.helpers import pair_players, start_match


@pytest.fixture
def third(app):
    return GameClient(app)


@pytest.fixture
def code(player, other, clock):
    return start_match(pair_players(player, other), clock, player, other)


@pytest.fixture
def flawless_computer(monkeypatch):
    monkeypatch.setattr(play, "_SLIP_CHANCES", dict.fromkeys(play._SLIP_CHANCES, 0))
