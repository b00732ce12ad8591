"""The rules that decide a match, from what each side has done so far."""

from typing import NamedTuple

from app.engine.rating import DRAW, LOSS, WIN
from app.storage.matches.matches import EndReason


class Performance(NamedTuple):
    progress: float = 0.0  # the opened fraction of the safe cells
    finish_ms: int | None = None  # the time in which the board was cleared
    is_final: bool = False  # whether `progress` can no longer grow
    forfeit: EndReason | None = None
    has_started: bool = True


class Decision(NamedTuple):
    reason: EndReason
    score: float | None = None  # of the first side; None if the match is not rated


def decide_match(first: Performance, second: Performance) -> Decision | None:
    """Return the result once it is certain, or else None."""
    if first.forfeit and second.forfeit:
        return Decision(EndReason.ABORTED)
    for side, other, score in (first, second, LOSS), (second, first, WIN):
        if side.forfeit:
            # A side that never starts must not win, so wait for its start or its forfeit.
            return Decision(side.forfeit, score) if other.has_started else None
    if first.finish_ms is not None and second.finish_ms is not None:
        return Decision(EndReason.FINISH, _compute_score(second.finish_ms, first.finish_ms))
    if first.finish_ms is not None or second.finish_ms is not None:
        return Decision(EndReason.FINISH, LOSS if first.finish_ms is None else WIN)
    score = _compute_score(first.progress, second.progress)
    is_certain = {WIN: second.is_final, LOSS: first.is_final}.get(
        score, first.is_final and second.is_final
    )
    is_contested = first.has_started and second.has_started
    return Decision(EndReason.PROGRESS, score) if is_certain and is_contested else None


def _compute_score(first: float, second: float) -> float:
    return DRAW if first == second else WIN if first > second else LOSS
