"""Translated messages for move reviews and for the summary of a player's losses."""

from app.engine import Action
from app.services.key_moments import AnalyzedPause
from app.services.loss_analysis import LossCause, LossSummary
from app.services.move_timing import WastedClickType
from app.solver.guess import GuessCandidate
from app.solver.puzzles import Technique
from app.solver.review import MoveEvaluation, Review, Verdict
from app.web.core import formatting
from app.web.core.i18n import _


def format_verdict_label(evaluation: MoveEvaluation) -> str:
    if evaluation.verdict is Verdict.UNKNOWN and evaluation.is_guess:
        return _("Unjudged guess")
    return _("Poor guess") if evaluation.better else formatting.format_verdict(evaluation.verdict)


def describe_loss(evaluation: MoveEvaluation, action: Action) -> str:
    """Describe the losing move as either bad luck or a mistake."""
    risk = formatting.format_percent(evaluation.risk)
    match evaluation.verdict:
        case Verdict.FORCED_GUESS if evaluation.better:
            comparison = _compare_guesses(evaluation, evaluation.better)
            return formatting.join_sentences(_("A mistake: this was a poor guess."), comparison)
        case Verdict.FORCED_GUESS:
            return _("Bad luck: you had to guess, and the risk was %(risk)s.", risk=risk)
        case Verdict.NEEDLESS_GUESS:
            return _(
                "A mistake: you took a risk of %(risk)s while another cell was safe.", risk=risk
            )
        case Verdict.BLUNDER if action is Action.CHORD:
            return _("A mistake: the numbers showed that this chord trusted a wrong flag.")
        case Verdict.BLUNDER:
            return _("A mistake: the numbers showed that this was a mine.")
        case Verdict.UNKNOWN if evaluation.is_guess:
            return describe_move(evaluation)
    return _("This position was too tangled to tell bad luck from a mistake.")


def describe_move(evaluation: MoveEvaluation) -> str:
    """Describe a guess or a blunder without addressing the player, as anyone may view it."""
    risk = formatting.format_percent(evaluation.risk)
    if evaluation.better:
        return _compare_guesses(evaluation, evaluation.better)
    if evaluation.verdict is Verdict.NEEDLESS_GUESS:
        return _("A risk of %(risk)s, while another cell was safe.", risk=risk)
    if evaluation.verdict is Verdict.BLUNDER:
        return _("The numbers showed that this would hit a mine.")
    if evaluation.verdict is Verdict.FORCED_GUESS:
        return _("This guess could not be avoided, and its risk was %(risk)s.", risk=risk)
    return _(
        "The risk was %(risk)s. The coach could not work out whether there was a better move.",
        risk=risk,
    )


def format_accuracy(review: Review) -> str:
    """Format the accuracy as a percentage, or as a range if unknown verdicts affect it."""
    if review.accuracy_bounds is None:
        return formatting.format_percent(None)
    lower, upper = map(formatting.round_percent, review.accuracy_bounds)
    return f"{upper}%" if lower == upper else f"{lower}\N{EN DASH}{upper}%"


def describe_luck(review: Review, *, lost_on_a_guess: bool) -> str:
    """Explain the survival probability of the guesses in `review`."""
    guess_count = sum(evaluation.is_guess for evaluation in review.evaluations)
    survival = formatting.format_percent(review.survival_probability)
    if guess_count == 1:
        chance = _(
            "There was one guess, and its chance of being safe was %(chance)s.", chance=survival
        )
        outcome = _("It hit a mine.")
    else:
        chance = _(
            "There were %(count)d guesses, and the chance of surviving them all was %(chance)s.",
            count=guess_count,
            chance=survival,
        )
        outcome = _("The last one hit a mine.")
    return formatting.join_sentences(chance, outcome) if lost_on_a_guess else chance


def _compare_guesses(evaluation: MoveEvaluation, better: GuessCandidate) -> str:
    risk, cell = formatting.format_percent(evaluation.risk), formatting.format_cell(better.cell)
    is_about_as_safe = (evaluation.risk or 0) - better.risk < 0.05
    if is_about_as_safe and better.win_chance is not None:
        return _(
            "The risk was %(risk)s, but %(cell)s wins more often: %(chance)s with perfect play.",
            risk=risk,
            cell=cell,
            chance=formatting.format_percent(better.win_chance),
        )
    return _(
        "The risk was %(risk)s, against %(lower)s at %(cell)s.",
        risk=risk,
        lower=formatting.format_percent(better.risk),
        cell=cell,
    )


def format_pause(duration_ms: int) -> str:
    return _("Pause of %(seconds).1f s", seconds=duration_ms / 1000)


def describe_pause(analyzed_pause: AnalyzedPause) -> str:
    if analyzed_pause.easiest_technique is None:
        return _("No cell was certainly safe.")
    return _(
        "A safe cell could be found with %(way)s.",
        way=_format_technique(analyzed_pause.easiest_technique),
    )


def _format_technique(technique: Technique) -> str:
    """Return the name of `technique` for use inside a sentence."""
    names = {
        Technique.ONE_NUMBER: _("a single number"),
        Technique.TWO_NUMBERS: _("a pair of numbers"),
        Technique.SEVERAL_NUMBERS: _("a group of numbers"),
        Technique.MINE_COUNT: _("the mine count"),
    }
    return names.get(technique) or _("the %(pattern)s pattern", pattern=technique)


def format_wasted_click_type(click_type: WastedClickType) -> str:
    return {
        WastedClickType.NO_EFFECT: _("Changed nothing"),
        WastedClickType.UNDONE: _("Flags taken back"),
        WastedClickType.UNUSED: _("Flags that no chord used"),
    }[click_type]


def format_loss_cause(cause: Technique | LossCause) -> str:
    if isinstance(cause, Technique):
        return _("Misreading %(what)s", what=_format_technique(cause))
    return {
        LossCause.NEEDLESS_GUESS: _("Needless guesses"),
        LossCause.POOR_GUESS: _("Poor guesses"),
        LossCause.WRONG_FLAG: _("Chords on a wrong flag"),
        LossCause.BLUNDER: _("Blunders in tangled positions"),
        LossCause.BAD_LUCK: _("Bad luck"),
        LossCause.UNKNOWN: _("Losses that could not be judged"),
    }[cause]


def describe_main_weakness(summary: LossSummary) -> tuple[str, str]:
    """Return a heading and an explanation for the main weakness in `summary`."""
    if summary.has_few_mistakes:
        return _("Speed"), _("Mistakes lose you few games, so there is most to gain in time.")
    if summary.worst_mistake is None:
        return _("Not clear yet"), _("The coach could not tell why some of your games were lost.")
    cause, loss_count = summary.worst_mistake
    if summary.games == 1:
        return format_loss_cause(cause), _("This lost your last game.")
    return format_loss_cause(cause), _(
        "This lost %(lost)d of your last %(games)d games.", lost=loss_count, games=summary.games
    )
