"""Hint messages, other than the steps of a proof."""

from collections.abc import Sequence

from app.engine import Cell
from app.solver.guess import Guess, GuessCandidate
from app.web.board import guess_messages
from app.web.board.cell_references import CellFormatter, HtmlCellFormatter, Mark
from app.web.core import formatting
from app.web.core.i18n import _, ngettext


def format_safe_cell_exists(wrong_flag_count: int) -> str:
    return formatting.join_sentences(
        _("There is a cell that is certainly safe."), _format_flag_warning(wrong_flag_count)
    )


def format_clue_hint(
    formatter: CellFormatter, clues: Sequence[Cell], uses_mine_count: bool, wrong_flag_count: int
) -> str:
    if isinstance(formatter, HtmlCellFormatter):
        clue_text = ngettext(
            "Look at the outlined number.", "Look at the outlined numbers.", len(clues)
        )
    else:
        clue_text = ngettext(
            "Look at the number at %(cells)s.",
            "Look at the numbers at %(cells)s.",
            len(clues),
            cells=formatting.format_cells(clues) if clues else "",
        )
    count_text = _("Count the mines that are left.")
    return formatting.join_sentences(
        clue_text if clues else "",
        count_text if uses_mine_count else "",
        _format_flag_warning(wrong_flag_count),
    )


def format_verdict(cell: Cell, *, is_mine: bool) -> str:
    if is_mine:
        return _("The cell at %(cell)s is a mine.", cell=formatting.format_cell(cell))
    return _("The cell at %(cell)s is safe.", cell=formatting.format_cell(cell))


def format_proof_goal(formatter: CellFormatter, cell: Cell, *, is_mine: bool) -> str:
    """State the conclusion that a proof of several steps will reach."""
    target = formatter.format_cells(Mark.TARGET, [cell])
    if is_mine:
        return _("Here is why %(cell)s is a mine.", cell=target)
    return _("Here is why %(cell)s is safe.", cell=target)


def format_wrong_flags(formatter: CellFormatter, flags: Sequence[Cell]) -> str:
    if not flags:
        return ""
    return ngettext(
        "The flag at %(cells)s is wrong.",
        "The flags at %(cells)s are wrong.",
        len(flags),
        cells=formatter.format_cells(Mark.WRONG, flags),
    )


def format_first_dig_hint(formatter: CellFormatter, cell: Cell | None, is_flagged: bool) -> str:
    intro = _("The first dig is always safe.")
    if cell is None:
        return intro
    target = formatter.format_cells(Mark.TARGET, [cell])
    if is_flagged:
        return formatting.join_sentences(
            intro, _("Remove the flag from %(cell)s, and dig there.", cell=target)
        )
    return formatting.join_sentences(intro, _("Try %(cell)s.", cell=target))


def format_proof_too_long(formatter: CellFormatter, cell: Cell) -> str:
    return _(
        "Every layout that fits leaves %(cell)s safe, but the proof is too long to show.",
        cell=formatter.format_cells(Mark.TARGET, [cell]),
    )


def format_guess_hint(
    formatter: CellFormatter, best_guess: Guess | None, *, reveal_cell: bool
) -> str:
    if best_guess is None:
        return _("Every covered cell is a mine. There is nothing left to dig.")
    if not reveal_cell:
        return _("No cell is certainly safe. You will have to guess.")
    summary = _(
        "No cell is certainly safe. The best guess is %(cell)s, with a risk of %(risk)s.",
        cell=formatter.format_cells(Mark.GUESS, [best_guess.cell]),
        risk=formatting.format_percent(best_guess.risk),
    )
    return formatting.join_sentences(
        summary,
        guess_messages.explain_guess(best_guess),
        guess_messages.format_alternatives(formatter, best_guess),
    )


def format_better_guess(formatter: CellFormatter, candidate: GuessCandidate) -> str:
    return _(
        "The better guess was %(cell)s, with a risk of %(risk)s.",
        cell=formatter.format_cells(Mark.GUESS, [candidate.cell]),
        risk=formatting.format_percent(candidate.risk),
    )


def _format_flag_warning(wrong_flag_count: int) -> str:
    if not wrong_flag_count:
        return ""
    return ngettext(
        "%(num)d of your flags is wrong.", "%(num)d of your flags are wrong.", wrong_flag_count
    )
