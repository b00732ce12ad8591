"""Messages that explain the best guess and compare the alternatives."""

from app.solver.guess import Guess, GuessCandidate, Reason
from app.web.board.cell_references import OPTION_MARKS, CellFormatter
from app.web.core import formatting
from app.web.core.i18n import _, ngettext


def explain_guess(guess: Guess) -> str:
    if guess.reason is Reason.FIFTY_FIFTY:
        return formatting.join_sentences(
            _("A 50/50 that nothing can settle: take it now."), _format_win_chance(guess)
        )
    return _format_win_chance(guess) or _explain_safety(guess)


def format_alternatives(formatter: CellFormatter, guess: Guess) -> str:
    candidates = [
        _format_candidate(formatter.format_cells(mark, [candidate.cell]), candidate)
        for mark, candidate in zip(OPTION_MARKS, guess.next_best, strict=False)
    ]
    return _("Next best: %(cells)s.", cells=_("; ").join(candidates)) if candidates else ""


def _format_win_chance(guess: Guess) -> str:
    if guess.win_chance is None:
        return ""
    return _(
        "Perfect play wins %(chance)s from here.",
        chance=formatting.format_percent(guess.win_chance),
    )


def _explain_safety(guess: Guess) -> str:
    """Describe the trade-off between the safety of `guess` and its chance of progress."""
    safety = formatting.format_percent(1 - guess.risk)
    max_safety = formatting.format_percent(1 - guess.lowest_risk)
    frequency = _format_frequency(guess.progress or 0)
    if safety == max_safety:
        if not frequency:
            return _("One of the safest cells (%(safety)s).", safety=safety)
        return _(
            "One of the safest cells (%(safety)s), and if it holds, %(often)s it gives you a "
            "safe cell.",
            safety=safety,
            often=frequency,
        )
    if guess.reason is Reason.TOSS:
        benefit = _("it may be part of a 50/50 that you would have to take anyway")
    elif frequency:
        benefit = _("if it holds, %(often)s it gives you a safe cell", often=frequency)
    else:
        benefit = _("its number should help with your next guess")
    return _(
        "Not the safest (%(safety)s against %(safest)s), but %(gain)s.",
        safety=safety,
        safest=max_safety,
        gain=benefit,
    )


def _format_frequency(probability: float) -> str:
    """Format `probability` in tenths, or return an empty string if it rounds to 0."""
    tenths = round(10 * probability)
    if tenths == 10:
        return _("more than 9 times in 10")
    return ngettext("%(num)d time in 10", "%(num)d times in 10", tenths) if tenths else ""


def _format_candidate(cell: str, candidate: GuessCandidate) -> str:
    if candidate.win_chance is None:
        return _(
            "%(cell)s (%(safety)s safe)",
            cell=cell,
            safety=formatting.format_percent(1 - candidate.risk),
        )
    return _(
        "%(cell)s (wins %(chance)s)",
        cell=cell,
        chance=formatting.format_percent(candidate.win_chance),
    )
