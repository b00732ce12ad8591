"""The sentences that go with a shared game. They say who did what, and name no cell."""

from app.engine import BoardSource, GameState
from app.storage.games.results import FinishedGame
from app.web.core import formatting
from app.web.core.assets import get_site_name
from app.web.core.i18n import _
from app.web.game import messages as game_messages


def describe_result(finished: FinishedGame) -> str:
    state, name = finished.state, finished.player_name or _("A player")
    time = formatting.format_duration(state.elapsed_ms)
    if state.options.source is BoardSource.IMPORTED_REPLAY and not state.options.is_retry:
        # The recording may be another person's.
        return _("%(name)s imported a replay of %(time)s on this board.", name=name, time=time)
    if state.game.lost:
        return _("%(name)s hit a mine after %(time)s.", name=name, time=time)
    return _("%(name)s cleared this board in %(time)s.", name=name, time=time)


def describe_conditions(state: GameState) -> str:
    """Say why the time of `state` is not an ordinary ranked one. Empty if it is."""
    reason = state.options.unranked_reason
    return formatting.join_sentences(
        game_messages.format_unranked_reason(reason) if reason else "",
        game_messages.format_hit_total(state) if state.mines_hit else "",
    )


def describe_game(finished: FinishedGame) -> str:
    return formatting.join_sentences(describe_result(finished), describe_conditions(finished.state))


def format_invitation(state: GameState) -> str:
    return _("Can you beat %(time)s?", time=formatting.format_duration(state.elapsed_ms))


def format_share_text(*parts: str) -> str:
    """Return the message for a shared link: the site's name, and then the non-empty `parts`."""
    return " · ".join(filter(None, (get_site_name(), *parts)))
