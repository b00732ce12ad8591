"""Template data for the home page."""

from contextlib import suppress

from flask import current_app, request

from app.clock import now_ms
from app.engine import PRESETS, GameState, Level, Mode
from app.engine.game_options import get_listed_level
from app.storage.accounts import player_sessions
from app.storage.errors import DatabaseUnavailableError
from app.storage.games import results, saved_games
from app.storage.records import personal_bests
from app.storage.records.filters import BoardCategory
from app.web.core import request_params
from app.web.core.i18n import _
from app.web.core.request_context import get_database, session
from app.web.game.params import get_default_assists, get_player_chosen_options, get_setup_defaults
from app.web.learning.presenters import Progress
from app.web.lobby.presenters import load_lobby
from app.web.lobby.schemas import LobbyJson
from app.web.races.daily_calendar import Calendar

_UNDO_WINDOW_MS = 10 * 60 * 1000


class HomeView:
    def __init__(self) -> None:
        now, player_id = now_ms(), session.player_id
        self.state: GameState | None = session.state
        self.saved: list[saved_games.SavedGame] = []
        self._best_times: dict[BoardCategory, int] = {}
        if player_id:
            with get_database().read() as connection:
                self.saved = saved_games.list_saved_games(
                    connection, player_id, deleted_since=now - _UNDO_WINDOW_MS
                )
                self._best_times = personal_bests.get_best_times(connection, player_id)
        self.progress = Progress(get_database(), player_id)
        self.calendar = Calendar()
        self.lobby: LobbyJson | None = None
        with suppress(DatabaseUnavailableError):  # A new visitor's page needs nothing else stored.
            self.lobby = load_lobby()
        self.setup_defaults = get_setup_defaults(
            tuple(Mode), previous_options=get_player_chosen_options(self.state)
        )
        self.assists = get_default_assists(self.state)

    def get_best_time(self, preset: str, mode: Mode, level: Level | None) -> int | None:
        setup = PRESETS[preset]
        category = BoardCategory(
            setup.rows, setup.cols, setup.mines, mode, get_listed_level(mode, level)
        )
        return self._best_times.get(category)

    @property
    def is_signed_out(self) -> bool:
        """Whether the request has a cookie for a session that no longer exists."""
        has_cookie = current_app.config["SESSION_COOKIE_NAME"] in request.cookies
        return has_cookie and not session.player_id

    @property
    def left_game_message(self) -> str:
        """The status of the game in the `left` parameter, whose page redirected here."""
        game_id, player_id = request_params.get_text("left"), session.player_id
        if not request_params.is_id(game_id) or (self.state and self.state.id == game_id):
            return ""
        if any(game["id"] == game_id and not game["deleted_at"] for game in self.saved):
            return _("That game has been saved for later. It is in the list below.")
        with get_database().read() as connection:
            outcome = results.find_outcome(connection, player_id, game_id)
            if (
                not outcome
                and player_id
                and player_sessions.find_session_game(connection, player_id, game_id)
            ):
                return _("That game is now open on another device, or in another browser.")
        if outcome == results.Outcome.ABANDONED:
            return _("That game has been given up, and counts as abandoned.")
        if outcome:
            return _("That game has ended. It is in your history.")
        return _("That game is no longer open in this browser.")
