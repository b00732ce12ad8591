"""The sentences of a proof. The `formatter` parameter renders their cell references."""

from collections.abc import Sequence

from app.engine import Cell
from app.solver.proofs.steps import (
    CitedNumber,
    ContradictionProof,
    FullNumbers,
    LinePattern,
    MineCountComparison,
    PairComparison,
    Step,
)
from app.web.board.cell_references import CellFormatter, Mark
from app.web.core.formatting import join_sentences
from app.web.core.i18n import _, ngettext


def format_step_title(step: Step) -> str:
    if step.pattern:
        return _("The %(pattern)s pattern", pattern=step.pattern)
    match step.justification:
        case MineCountComparison():
            return _("Count the mines")
        case ContradictionProof():
            return format_contradiction_title()
        case FullNumbers():
            return _("First, the obvious mines")
        case PairComparison():
            return (
                _("Compare two numbers") if len(step.cited_cells) == 2 else _("Add up and compare")
            )
    return _("One number")


def format_contradiction_title() -> str:
    return _("What if?")


def format_pattern_name(step: Step) -> str:
    """Name the pattern of `step` in a sentence, for output that has no title."""
    return _("This is the %(pattern)s pattern.", pattern=step.pattern) if step.pattern else ""


def explain_step(step: Step, formatter: CellFormatter, *, is_assumed: bool) -> str:
    """Explain `step`, which must not be a proof by contradiction.

    `is_assumed` is True if `step` is nested in one, and so depends on its assumption.
    """
    mines = _conclude_mines(formatter, Mark.MAYBE_MINE if is_assumed else Mark.MINE, step.mines)
    safe_mark = Mark.MAYBE_SAFE if is_assumed else Mark.SAFE
    safe = _conclude_safe(formatter, safe_mark, step.safe)
    match step.justification:
        case CitedNumber() as number:
            return join_sentences(_explain_single_number(number, formatter), mines, safe)
        case FullNumbers(numbers):
            full = _(
                "The %(numbers)s each have only as many cells left as they need mines.",
                numbers=formatter.format_numbers(numbers),
            )
            return join_sentences(full, mines)
        case PairComparison() as pair:
            return join_sentences(
                _explain_pair(pair, formatter),
                mines,
                _explain_shared_mines(pair, formatter, safe_mark, step.safe),
            )
        case LinePattern(numbers) as line:
            ends = formatter.format_numbers([numbers[0], numbers[-1]])
            filled = _("Those mines fill the %(numbers)s.", numbers=ends)
            return join_sentences(_explain_line_pattern(line, formatter), mines, filled, safe)
        case MineCountComparison() as count:
            if step.safe:
                return join_sentences(
                    _explain_mine_count(count, formatter),
                    _("No mine is left for any other cell."),
                    safe,
                )
            return join_sentences(
                _explain_mine_count(count, formatter),
                _("That leaves one for each other cell."),
                mines,
            )
    raise TypeError("step is a ContradictionProof, which needs several pages")


def format_assumption(
    case: ContradictionProof, formatter: CellFormatter, *, is_repeated: bool
) -> str:
    cell = formatter.format_cells(Mark.ASSUMED, [case.cell])
    if is_repeated and case.assumes_mine:
        return _("Keep supposing that %(cell)s is a mine.", cell=cell)
    if is_repeated:
        return _("Keep supposing that %(cell)s is safe.", cell=cell)
    if case.assumes_mine:
        return _("Suppose that %(cell)s is a mine.", cell=cell)
    return _("Suppose that %(cell)s is safe.", cell=cell)


def format_refutation(case: ContradictionProof, formatter: CellFormatter) -> str:
    cell = formatter.format_cells(Mark.ASSUMED, [case.cell])
    if case.assumes_mine:
        verdict = _("That cannot be, so %(cell)s is safe.", cell=cell)
    else:
        verdict = _("That cannot be, so %(cell)s is a mine.", cell=cell)
    return join_sentences(_explain_contradiction(case, formatter), verdict)


def _describe_mines_needed(numbers: Sequence[CitedNumber], formatter: CellFormatter) -> str:
    references, mines = (
        formatter.format_numbers(numbers),
        sum(number.mines_needed for number in numbers),
    )
    if len(numbers) > 1:
        return ngettext(
            "The %(numbers)s do not overlap. Together they still need %(num)d mine.",
            "The %(numbers)s do not overlap. Together they still need %(num)d mines.",
            mines,
            numbers=references,
        )
    if mines == numbers[0].value:
        return ngettext(
            "The %(number)s needs %(num)d mine.",
            "The %(number)s needs %(num)d mines.",
            mines,
            number=references,
        )
    return ngettext(
        "The %(number)s needs %(num)d more mine.",
        "The %(number)s needs %(num)d more mines.",
        mines,
        number=references,
    )


def _explain_single_number(number: CitedNumber, formatter: CellFormatter) -> str:
    if number.mines_needed:
        remaining_text = ngettext(
            "It has just %(num)d cell left.", "It has just %(num)d cells left.", number.mines_needed
        )
        return join_sentences(_describe_mines_needed([number], formatter), remaining_text)
    if not number.value:
        return _("The %(number)s touches no mine.", number=formatter.format_numbers([number]))
    return ngettext(
        "The %(number)s already has its mine.",
        "The %(number)s already has all its mines.",
        number.value,
        number=formatter.format_numbers([number]),
    )


def _describe_reduction(
    numbers: Sequence[CitedNumber], pattern: str | None, formatter: CellFormatter
) -> str:
    if not pattern or all(number.mines_needed == number.value for number in numbers):
        return ""
    return _(
        "Take off the known mines, and the %(numbers)s become %(pattern)s.",
        numbers=formatter.format_numbers(numbers),
        pattern=pattern,
    )


def _explain_pair(pair: PairComparison, formatter: CellFormatter) -> str:
    subtrahends = formatter.format_numbers(pair.subtrahends)
    max_shared_mines = sum(number.mines_needed for number in pair.subtrahends)
    if pair.minuend_only:
        limit = ngettext(
            "The %(numbers)s allows only %(room)d in the cells they share.",
            "Together, the %(numbers)s allow only %(room)d in the shared cells.",
            len(pair.subtrahends),
            numbers=subtrahends,
            room=max_shared_mines,
        )
    else:
        limit = ngettext(
            "It shares all its cells with the %(numbers)s.",
            "They share all their cells with the %(numbers)s.",
            len(pair.minuends),
            numbers=subtrahends,
        )
    reduced = _describe_reduction(pair.subtrahends + pair.minuends, pair.pattern, formatter)
    return join_sentences(reduced, _describe_mines_needed(pair.minuends, formatter), limit)


def _explain_line_pattern(line: LinePattern, formatter: CellFormatter) -> str:
    first, *middle, last = line.numbers
    limit = ngettext(
        "The %(middle)s needs 2 mines, but the %(ends)s each allow only 1 in the cells that they "
        "share with it.",
        "The %(middle)s need 2 mines each, but the %(ends)s each allow only 1 in the cells that "
        "they share with them.",
        len(middle),
        middle=formatter.format_numbers(middle),
        ends=formatter.format_numbers([first, last]),
    )
    return join_sentences(_describe_reduction(line.numbers, line.pattern, formatter), limit)


def _explain_shared_mines(
    pair: PairComparison, formatter: CellFormatter, mark: Mark, safe: Sequence[Cell]
) -> str:
    if not safe:
        return ""
    fill = ngettext(
        "The shared mine fills the %(numbers)s",
        "The shared mines fill the %(numbers)s",
        sum(number.mines_needed for number in pair.subtrahends),
        numbers=formatter.format_numbers(pair.subtrahends),
    )
    return ngettext(
        "%(reason)s, so %(cells)s is safe.",
        "%(reason)s, so %(cells)s are safe.",
        len(safe),
        reason=fill,
        cells=formatter.format_cells(mark, safe),
    )


def _explain_mine_count(count: MineCountComparison, formatter: CellFormatter) -> str:
    if not count.mines_left:
        remaining_text = _("Every mine on the board is accounted for.")
    else:
        remaining_text = ngettext(
            "The whole board has %(num)d mine still to be found.",
            "The whole board has %(num)d mines still to be found.",
            count.mines_left,
        )
    return join_sentences(
        remaining_text, _describe_mines_needed(count.numbers, formatter) if count.numbers else ""
    )


def _explain_contradiction(case: ContradictionProof, formatter: CellFormatter) -> str:
    match case.violated:
        case CitedNumber() as number if case.too_many_mines:
            return _(
                "Then the %(number)s touches too many mines.",
                number=formatter.format_numbers([number]),
            )
        case CitedNumber() as number:
            return _(
                "Then the %(number)s has too few cells left.",
                number=formatter.format_numbers([number]),
            )
        case PairComparison((minuend,), (subtrahend,)) as pair:
            overflow = _(
                "At least %(forced)d must lie in the cells that it shares with the %(number)s, "
                "which allows only %(room)d.",
                forced=minuend.mines_needed - len(pair.minuend_only),
                number=formatter.format_numbers([subtrahend]),
                room=subtrahend.mines_needed,
            )
            return join_sentences(_describe_mines_needed([minuend], formatter), overflow)
        case MineCountComparison() as count if not case.too_many_mines:
            remaining_mines = count.mines_left - count.cited_mine_count
            shortage = _(
                "That leaves %(mines)d for the other cells, which have room for %(cells)d.",
                mines=remaining_mines,
                cells=count.other_cell_count,
            )
            return join_sentences(_explain_mine_count(count, formatter), shortage)
        case MineCountComparison() as count if count.mines_left >= 0:
            return _explain_mine_count(count, formatter)
    return _("That takes more mines than the board has.")


def _conclude_mines(formatter: CellFormatter, mark: Mark, cells: Sequence[Cell]) -> str:
    if not cells:
        return ""
    return ngettext(
        "So %(cells)s is a mine.",
        "So %(cells)s are mines.",
        len(cells),
        cells=formatter.format_cells(mark, cells),
    )


def _conclude_safe(formatter: CellFormatter, mark: Mark, cells: Sequence[Cell]) -> str:
    if not cells:
        return ""
    return ngettext(
        "So %(cells)s is safe.",
        "So %(cells)s are safe.",
        len(cells),
        cells=formatter.format_cells(mark, cells),
    )
