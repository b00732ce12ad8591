"""Translated messages of rooms."""

from collections.abc import Collection

from app.engine import Action
from app.engine.shared_board import Outcome
from app.solver.review import MoveEvaluation, Verdict
from app.web.core import formatting
from app.web.core.i18n import _
from app.web.replays import messages as replay_messages


def describe_skipped_moves(outcomes: Collection[str]) -> str:
    """Explain each kind of `outcomes` that a player could not have foreseen."""
    reasons = {
        Outcome.CELL_FLAGGED: _("A teammate had just flagged that cell, so it was not dug."),
        Outcome.FLAGS_CHANGED: _(
            "A teammate had just changed a flag beside that number, so the chord was not made."
        ),
        Outcome.BOARD_ENDED: _("That board had ended, so the move was not made."),
    }
    return formatting.join_sentences(*(text for kind, text in reasons.items() if kind in outcomes))


def describe_hit(evaluation: MoveEvaluation, action: Action) -> str:
    """Give the verdict on a hit without addressing its player, since the whole room reads it."""
    if evaluation.verdict in (Verdict.NEEDLESS_GUESS, Verdict.FORCED_GUESS):
        return replay_messages.describe_move(evaluation)
    return replay_messages.describe_loss(evaluation, action)
