"""The game page's panel with the player's best time and the games of this sitting."""

from flask import current_app
from markupsafe import Markup

from app.engine import GameState
from app.services import sittings
from app.storage.games.results import Outcome
from app.storage.records import personal_bests
from app.web.core.request_context import get_database, session
from app.web.game.result_banner import ResultBanner

_MAX_LISTED_GAMES = 20


def render_sitting_panel(state: GameState, banner: ResultBanner | None) -> Markup:
    """Render the panel for `state`. `banner` is None unless the game is over."""
    games = sittings.list_sitting_games(get_database(), session.player_id, state)
    # Like an included template, and unlike `render_template`, this sends no signal of its own.
    template = current_app.jinja_env.get_template("game/sitting.html")
    return Markup(
        template.render(
            best_ms=_find_best_time(state, banner),
            game_count=len(games),
            win_count=sum(game.outcome == Outcome.WON for game in games),
            latest_games=games[:_MAX_LISTED_GAMES],
            max_listed_games=_MAX_LISTED_GAMES,
            max_gap_minutes=sittings.MAX_GAP_MS // 60_000,
        )
    )


def _find_best_time(state: GameState, banner: ResultBanner | None) -> int | None:
    if banner and banner.is_best:
        return state.elapsed_ms
    if banner and banner.other_best_ms:
        return banner.other_best_ms
    with get_database().read() as connection:
        return personal_bests.find_best_other_time(connection, session.player_id, state)
