"""Template data for the game page."""

from threading import Lock
from typing import NamedTuple

from cachetools import TTLCache, cached
from flask import request
from markupsafe import Markup

from app.clock import now_ms
from app.engine import GameState, Status
from app.engine.game_state import MAX_BREAK_MS
from app.services import games
from app.services.races import daily
from app.storage.races.challenges import Phase
from app.web.board import cell_display
from app.web.board.hint_presenter import HintView
from app.web.board.renderer import BoardRenderer
from app.web.core.formatting import join_sentences
from app.web.core.i18n import _, get_language
from app.web.core.preferences import get_preference
from app.web.core.request_context import get_database, session
from app.web.game.result_banner import build_result_banner
from app.web.game.sitting_panel import render_sitting_panel
from app.web.races.opponents import build_opponents_json
from app.web.races.snapshot_cache import get_recent_snapshot
from app.web.replays.presenters import mark_revealed_mines

_PANEL_CACHE_CAPACITY = 512  # in sitting panels, of about 10 kB each
_PANEL_CACHE_TTL_SECONDS = 60


class StatusMessage(NamedTuple):
    """The status line's message about a request."""

    text: str = ""
    important: bool = False  # With JavaScript, other messages are only for screen readers.
    is_accepted: bool = True  # False if the request was rejected


EMPTY_MESSAGE = StatusMessage()


class GameView:
    def __init__(
        self,
        stored_state: GameState,
        status_message: StatusMessage,
        hint_view: HintView | None,
        proof_page: int,
    ) -> None:
        code = stored_state.options.challenge
        self._race = get_recent_snapshot(code) if code and stored_state.is_live else None
        if self._race and self._race.phase is Phase.OPEN and request.method == "POST":
            # The race was open a moment ago, so a move skips the query for its closing time.
            self.state = state = stored_state.advance_clock(now_ms())
        else:
            self.state = state = games.refresh_game_state(get_database(), stored_state)
        rows, is_exact = build_display_rows(state)
        self.board = BoardRenderer(rows, playable=True)
        odds_warning = (
            "" if is_exact else _("Too tangled for exact odds: only certain cells are marked.")
        )
        self.status_message = status_message._replace(
            text=join_sentences(status_message.text, odds_warning),
            important=status_message.important or not is_exact,
        )
        self.result_banner = build_result_banner(state, proof_page) if state.game.over else None
        self.hint_view = self.result_banner.hint_view if self.result_banner else hint_view
        self._clock_limit_ms = stored_state.elapsed_ms + MAX_BREAK_MS

    def render_sitting_panel(self) -> Markup:
        """Render the best time and the sitting, or reuse the markup during a game.

        Without JavaScript every move renders the whole page. The panel's queries would cost more
        than the rest of such a move, which does not change their result.
        """
        if request.method == "POST" and self.state.status is Status.PLAYING:
            return _render_cached_sitting_panel(self.state)
        return render_sitting_panel(self.state, self.result_banner)

    @property
    def client_state(self) -> dict[str, object]:
        """The game state that the JS client needs."""
        state = self.state
        return {
            "seen": "/".join(
                (format_board_token(state), format_controls_token(state), format_lives_token(state))
            ),
            "game": state.id,
            "size": f"{self.board.height}x{self.board.width}",
            "moves": state.moves,
            "opened": state.game.opened.bit_count(),
            "status": state.status.value,
            "playable": not (state.paused or state.game.over),
            "ranked": state.options.ranked,
            "isAttempt": state.is_attempt,
            "elapsed": state.elapsed_ms,
            "ticking": state.is_clock_running,
            "stopsAt": self._clock_limit_ms,
            "maxBreak": MAX_BREAK_MS,
            "autoFlag": state.game.auto_flag,
            "minesLeft": state.game.mines_left,
            "ghost": state.ghost and state.ghost.game_id,
        }

    @property
    def opponents(self) -> dict[str, object] | None:
        """What a live race's panel shows until its event stream has connected."""
        return build_opponents_json(self._race) if self._race else None


@cached(
    TTLCache(_PANEL_CACHE_CAPACITY, _PANEL_CACHE_TTL_SECONDS),
    key=lambda state: (
        session.player_id,
        state.id,
        get_language(),
        get_preference("speed_figures"),
        request.script_root,
    ),
    lock=Lock(),
)
def _render_cached_sitting_panel(state: GameState) -> Markup:
    return render_sitting_panel(state, None)


def build_display_rows(state: GameState) -> tuple[list[cell_display.DisplayRow], bool]:
    """Return the rows to display, and False if their odds are incomplete."""
    if state.shows_odds and state.status is Status.PLAYING:
        rows, is_exact = cell_display.build_odds_rows(state.game.position)
        return mark_revealed_mines(rows, state.game), is_exact
    lines = state.to_lines()
    if state.game.lost and daily.is_daily_game(state):
        lines = [line.replace("*", ".") for line in lines]  # The player may still play on.
    return cell_display.build_plain_rows(lines), True


def format_board_token(state: GameState) -> str:
    """Return a version token that changes whenever the board's cells may have changed."""
    return f"{state.id}.{state.moves}.{state.paused:d}{state.shows_odds:d}"


def format_controls_token(state: GameState) -> str:
    """Return a version token that changes whenever the controls beside the board change."""
    flags = state.game.over, state.paused, state.shows_odds, state.options.ranked
    return f"{state.id}." + "".join(f"{flag:d}" for flag in flags)


def format_lives_token(state: GameState) -> str:
    """Return a version token of the gauge of lives. It is empty if the game has no such gauge."""
    return str(state.lives_left) if state.lives > 1 else ""
