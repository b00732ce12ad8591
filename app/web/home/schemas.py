"""Request and response types of the home page."""

from typing import TypedDict

from app.storage.games import saved_games
from app.web.game.schemas import GameJson


class HomeJson(TypedDict):
    game: GameJson | None
    saved: list[saved_games.SavedGame]
