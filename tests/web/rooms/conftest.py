import pytest

from tests.game_client import GameClient
from tests.web.rooms.helpers import create_room


@pytest.fixture
def room(player, other, monkeypatch):
    """The path of a room on `BOARD`, which `player` made and `other` joined as Bo."""
    path = create_room(player, monkeypatch)
    other.post(f"{path}/join", name="Bo")
    return path


@pytest.fixture
def visitor(app):
    return GameClient(app)
