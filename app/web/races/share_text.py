"""The one-line text for sharing a race or a result in it. It reveals nothing about the layout."""

from itertools import pairwise

from app.engine import GameState
from app.engine.metrics import compute_bbbv, compute_bbbv_solved
from app.services.races.standings import Standing
from app.storage.races.challenges import Challenge
from app.web.core import formatting
from app.web.core.i18n import _
from app.web.races import messages
from app.web.sharing.messages import format_share_text

_SQUARE_COUNT = 10
_EMOJI = {"quick": "🟩", "slow": "🟨", "stuck": "🟧", "mine": "💥", "unreached": "⬜"}


def format_invitation(challenge: Challenge) -> str:
    return format_share_text(messages.format_title(challenge), messages.format_rules(challenge))


def format_result(challenge: Challenge, standing: Standing, squares: list[str]) -> str:
    if standing.entry.outcome == "won":
        result = _(
            "cleared in %(time)s", time=formatting.format_duration(standing.entry.elapsed_ms)
        )
    else:
        result = _("%(share)s cleared", share=formatting.format_percent(standing.progress))
    return format_share_text(
        messages.format_title(challenge),
        "".join(_EMOJI[square] for square in squares),
        result,
        "" if standing.entry.ranked else _("Unranked"),
    )


def compute_share_squares(state: GameState) -> list[str]:
    """Return an `_EMOJI` key for each tenth of the 3BV, by its duration relative to the mean."""
    durations_ms = [end - start for start, end in pairwise(_list_tenth_times(state))]
    mean_ms = sum(durations_ms) / max(len(durations_ms), 1)
    squares = [
        "quick" if ms <= mean_ms else "slow" if ms <= 2 * mean_ms else "stuck"
        for ms in durations_ms
    ]
    if state.game.lost:
        squares = [*squares[: _SQUARE_COUNT - 1], "mine"]
    return squares + ["unreached"] * (_SQUARE_COUNT - len(squares))


def _list_tenth_times(state: GameState) -> list[int]:
    """List 0 and then the time in ms at which each tenth of the 3BV was solved.

    It uses the rounded percentage, so the squares agree with the value that is shown beside them.
    """
    game, total_bbbv, times_ms = (
        state.get_game_after(0),
        compute_bbbv(state.game.required_layout),
        [0],
    )
    for move, ms in state.history.iter_timed_moves():
        opened_before, game = game.opened, game.play(move)
        if game.opened != opened_before:
            percent = formatting.round_percent(
                compute_bbbv_solved(game.required_layout, game.opened) / total_bbbv
            )
            times_ms += [ms] * (percent * _SQUARE_COUNT // 100 + 1 - len(times_ms))
    return times_ms
