"""Translated messages about quick matches."""

from app.storage.matches.matches import EndReason
from app.web.core.i18n import _


def format_rating(points: int, is_provisional: bool) -> str:
    return f"{points}?" if is_provisional else str(points)


def format_change(change: int) -> str:
    return f"{change:+d}".replace("-", "\N{MINUS SIGN}")


def format_result(result: str) -> str:
    return {
        "won": _("You won the match"),
        "drawn": _("The match is a draw"),
        "lost": _("You lost the match"),
        "unrated": _("The match is not rated"),
    }[result]


def explain_result(result: str, reason: EndReason) -> str:
    if result == "unrated":
        return _("It was not played from both sides.")
    if result == "drawn":
        return _("You both got equally far.")
    if_won, if_lost = {
        EndReason.FINISH: (
            _("You cleared the board first."),
            _("Your opponent cleared the board first."),
        ),
        EndReason.PROGRESS: (
            _("You got further than your opponent."),
            _("Your opponent got further."),
        ),
        EndReason.LEFT: (_("Your opponent left the game."), _("You left the game.")),
        EndReason.HELP: (
            _("Your opponent used a hint, the odds or a pause."),
            _("You used a hint, the odds or a pause."),
        ),
        EndReason.ABSENT: (
            _("Your opponent did not start in time."),
            _("You did not start in time."),
        ),
    }[reason]
    return if_won if result == "won" else if_lost
